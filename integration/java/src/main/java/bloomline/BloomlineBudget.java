package bloomline;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.rocksdb.AbstractEventListener;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.Options;

/**
 * One budget of filter memory for any number of databases, spent where lookups miss. It is
 * thread-safe, needs no closing, and keeps working for the databases that use it after it has been
 * collected.
 */
public final class BloomlineBudget {
  /** Options.listeners() would give null for a listener whose Java object has been collected. */
  private static final Map<Object, List<AbstractEventListener>> LISTENERS_OF_OPTIONS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final long handle;
  private final AbstractEventListener listener;

  /**
   * Makes the budget.
   *
   * @param spec such as {@code bloomline.budget:6}, for average bits per key, or {@code
   *     bloomline.budget:512MiB}
   * @throws IllegalArgumentException if the spec is faulty
   * @throws UnsupportedOperationException on another release of RocksDB, or another platform
   */
  public BloomlineBudget(String spec) {
    NativeLibrary.load();
    handle = Native.newBudget(Objects.requireNonNull(spec));
    Native.freeWhenUnreachable(this, handle, Native::freeBudget);
    listener = newListener(handle);
  }

  /** The superclass asks for its handle while it is made, when only captured values are set. */
  private static AbstractEventListener newListener(long budget) {
    return new AbstractEventListener() {
      @Override
      protected long initializeNative(long... unused) {
        final long made = Native.newListener(budget, this);
        Native.freeWhenUnreachable(this, made, Native::freeListener);
        return made;
      }

      @Override
      public void close() {
        // The handle is freed when this is unreachable.
      }
    };
  }

  /**
   * Puts a database under the budget, in place of {@code options.setTableFormatConfig(table)}. It
   * turns {@code optimizeFiltersForHits} off, and adds a listener. Call it after setting the
   * comparator and your own listeners.
   *
   * @param options of the database
   * @param table your other table options
   * @throws IllegalArgumentException if the comparator needs a key transform
   */
  public void apply(Options options, BlockBasedTableConfig table) {
    Native.requireOpen(options, "options");
    addListener(options, options.listeners(), options::setListeners);
    // Kafka Streams needs to get back the very object that it gave out.
    options.setTableFormatConfig(table);
    final ColumnFamilyOptions inner = BloomlineFilter.innerOptions(options);
    Native.useBudget(handle, (inner == null ? options : inner).getNativeHandle(), inner == null);
    Reference.reachabilityFence(this);
  }

  /**
   * One half of {@link #apply(Options, BlockBasedTableConfig)}: adds the listener.
   *
   * @param options of the database
   */
  public void apply(DBOptions options) {
    Native.requireOpen(options, "options");
    addListener(options, options.listeners(), options::setListeners);
  }

  /**
   * The other half. Call it for each column family.
   *
   * @param options of the column family
   * @param table your other table options
   */
  public void apply(ColumnFamilyOptions options, BlockBasedTableConfig table) {
    Native.requireOpen(options, "options");
    options.setTableFormatConfig(new BudgetTableConfig(this, table));
    // The factory alone knows nothing of the comparator or the other options.
    Native.useBudget(handle, options.getNativeHandle(), false);
    Reference.reachabilityFence(this);
  }

  /**
   * What the filters may take, for the keys that there are now.
   *
   * @return bytes
   */
  public long budgetBytes() {
    try {
      return Native.budgetBytes(handle);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /**
   * What the filters of all open files take in memory.
   *
   * @return bytes
   */
  public long usedBytes() {
    try {
      return Native.usedBytes(handle);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void addListener(Object options, List<AbstractEventListener> earlier,
      Consumer<List<AbstractEventListener>> set) {
    if (earlier.contains(listener)) {
      return;
    }
    // They are set again, which reads their handles.
    earlier.forEach(other -> Native.requireOpen(other, "a listener of the options"));
    final List<AbstractEventListener> all = new ArrayList<>(earlier);
    all.add(listener);
    set.accept(all);
    LISTENERS_OF_OPTIONS.put(options, all);
  }

  long handle() {
    return handle;
  }
}
