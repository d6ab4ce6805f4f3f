package bloomline;

import java.lang.reflect.Field;
import java.util.Objects;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.Filter;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;

/**
 * One of Bloomline's fixed filter policies, for {@code BlockBasedTableConfig.setFilterPolicy}. It
 * need not be closed, and closing it does no harm. See also {@link BloomlineBudget}.
 */
public final class BloomlineFilter extends Filter {
  /**
   * Makes the policy.
   *
   * @param spec such as {@code bloomline.auto:10}
   * @throws IllegalArgumentException if the spec is faulty
   * @throws UnsupportedOperationException on another release of RocksDB, or another platform
   */
  public BloomlineFilter(String spec) {
    this(newHandle(spec));
  }

  private BloomlineFilter(long handle) {
    super(handle);
    Native.freeWhenUnreachable(this, handle, Native::freeFilter);
  }

  private static long newHandle(String spec) {
    if (spec.startsWith("bloomline.budget")) {
      throw new IllegalArgumentException("'" + spec + "' is a budget: use BloomlineBudget");
    }
    NativeLibrary.load();
    return Native.newFilter(spec);
  }

  @Override
  protected void disposeInternal() {
    // The handle is freed when this is unreachable.
  }

  /**
   * Checks that the options hold the policy or budget with exactly this spec. They do not if {@code
   * setFilterPolicy} came after {@code setTableFormatConfig}.
   *
   * @param options RocksDB's own, or those that Kafka Streams gives to a config setter
   * @param spec the one that you set
   * @throws IllegalStateException with the cause, if they do not
   */
  public static void verify(Options options, String spec) {
    NativeLibrary.load();
    Native.requireOpen(options, "options");
    final ColumnFamilyOptions inner = innerOptions(options);
    try (ColumnFamilyOptions copy =
             inner == null ? new ColumnFamilyOptions(options) : new ColumnFamilyOptions(inner)) {
      Native.verifyOptions(copy.getNativeHandle(), Objects.requireNonNull(spec));
    }
  }

  /**
   * Checks that an open column family writes its files under exactly this spec.
   *
   * @param db the database
   * @param family one of its column families, or null for the default one
   * @param spec the one that you set
   * @throws IllegalStateException with the cause, if it does not
   */
  public static void verify(RocksDB db, ColumnFamilyHandle family, String spec) {
    NativeLibrary.load();
    Native.requireOpen(db, "db");
    Native.verifyDatabase(db.getNativeHandle(), handleOf(db, family), Objects.requireNonNull(spec));
  }

  /** Zero for the default family, whose Java object does not show whether it is closed. */
  private static long handleOf(RocksDB db, ColumnFamilyHandle family) {
    final ColumnFamilyHandle standard = db.getDefaultColumnFamily();
    if (family == null
        || standard != null && standard.getNativeHandle() == family.getNativeHandle()) {
      return 0;
    }
    Native.requireOpen(family, "family");
    return family.getNativeHandle();
  }

  /** Kafka Streams' subclass of Options passes every setting on to a field. Otherwise null. */
  static ColumnFamilyOptions innerOptions(Options options) {
    for (final Field field : options.getClass().getDeclaredFields()) {
      if (field.getType() == ColumnFamilyOptions.class) {
        try {
          field.setAccessible(true);
          final ColumnFamilyOptions inner = (ColumnFamilyOptions) field.get(options);
          Native.requireOpen(inner, "options");
          return inner;
        } catch (IllegalAccessException error) {
          throw new IllegalStateException("cannot read " + field, error);
        }
      }
    }
    return null;
  }
}
