package bloomline;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  /** The spec of the budget that needs no number. */
  public static final String AUTOMATIC = "bloomline.budget";

  private final long handle;

  /**
   * Makes a budget that only the options which it is applied to share.
   *
   * @param spec such as {@code bloomline.budget}, {@code bloomline.budget:6} for average bits per
   *     key, or {@code bloomline.budget:512MiB}
   * @throws IllegalArgumentException if the spec is faulty
   * @throws UnsupportedOperationException on another release of RocksDB, or another platform
   */
  public BloomlineBudget(String spec) {
    this(spec, false);
  }

  private BloomlineBudget(String spec, boolean isShared) {
    NativeLibrary.load();
    handle = Native.newBudget(Objects.requireNonNull(spec), isShared);
    Native.freeWhenUnreachable(this, handle, Native::freeBudget);
  }

  /**
   * The budget that all in this process share who ask for this spec.
   *
   * @param spec as for the constructor
   * @return the budget
   */
  public static BloomlineBudget shared(String spec) {
    return new BloomlineBudget(spec, true);
  }

  /**
   * Puts a database under the budget. It keeps the other table options, turns {@code
   * optimizeFiltersForHits} off, and adds a listener. Call it after setting the table options, the
   * comparator and your own listeners.
   *
   * @param options of the database
   * @throws IllegalArgumentException if the comparator needs a key transform
   */
  public void apply(Options options) {
    Native.requireOpen(options, "options");
    addListener(options, options.listeners(), options::setListeners);
    final ColumnFamilyOptions inner = BloomlineFilter.innerOptions(options);
    Native.useBudget(handle, (inner == null ? options : inner).getNativeHandle(), inner == null);
    Reference.reachabilityFence(this);
  }

  /**
   * The same, after {@code options.setTableFormatConfig(table)}.
   *
   * @param options of the database
   * @param table your other table options
   */
  public void apply(Options options, BlockBasedTableConfig table) {
    Native.requireOpen(options, "options");
    options.setTableFormatConfig(table);
    apply(options);
  }

  /**
   * One half of {@link #apply(Options)}: adds the listener.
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
   * Reports on the whole budget. It reads no file, and changes nothing.
   *
   * @return each figure
   */
  public Map<Figure, Double> report() {
    final double[] values = Native.report(handle);
    Reference.reachabilityFence(this);
    final Map<Figure, Double> report = new EnumMap<>(Figure.class);
    for (final Figure figure : Figure.values()) {
      report.put(figure, values[figure.ordinal()]);
    }
    return report;
  }

  /**
   * What the filters may take, for the keys that there are now.
   *
   * @return bytes
   */
  public long budgetBytes() {
    return report().get(Figure.BUDGET_BYTES).longValue();
  }

  /**
   * What the filters of all open files take in memory.
   *
   * @return bytes
   */
  public long usedBytes() {
    return report().get(Figure.USED_BYTES).longValue();
  }

  /** The superclass asks for its handle while it is made. */
  private static final class Listener extends AbstractEventListener {
    @Override
    protected long initializeNative(long... unused) {
      final long made = Native.newListener(this);
      Native.freeWhenUnreachable(this, made, Native::freeListener);
      return made;
    }

    @Override
    public void close() {
      // The handle is freed when this is unreachable.
    }
  }

  private static void addListener(Object options, List<AbstractEventListener> earlier,
      Consumer<List<AbstractEventListener>> set) {
    final List<AbstractEventListener> all = new ArrayList<>(earlier);
    // Ours is listed as null if it was loaded by name, or its Java object has been collected.
    all.removeIf(other -> other == null || other instanceof Listener);
    // They are set again, which reads their handles.
    all.forEach(other -> Native.requireOpen(other, "a listener of the options"));
    all.add(new Listener());
    set.accept(all);
    Native.keepWhileReachable(options, all);
  }

  long handle() {
    return handle;
  }
}
