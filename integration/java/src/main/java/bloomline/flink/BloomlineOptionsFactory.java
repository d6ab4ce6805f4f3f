package bloomline.flink;

import bloomline.BloomlineBudget;
import bloomline.StoreBudgets;
import java.util.Collection;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.state.rocksdb.ConfigurableRocksDBOptionsFactory;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.IndexType;

/**
 * Puts Flink's RocksDB state under a budget. Name it in {@code
 * state.backend.rocksdb.options-factory}. A subclass sets its own options in the {@code adjust}
 * methods, which run before the budget is applied and so cannot undo it.
 */
public class BloomlineOptionsFactory implements ConfigurableRocksDBOptionsFactory {
  /** The budget's spec. */
  public static final ConfigOption<String> SPEC =
      ConfigOptions.key(StoreBudgets.SPEC_KEY).stringType().defaultValue(BloomlineBudget.AUTOMATIC);

  private static final long serialVersionUID = 1L;

  private String spec = SPEC.defaultValue();
  private boolean cachesIndexes = true;

  @Override
  public final RocksDBOptionsFactory configure(ReadableConfig configuration) {
    spec = configuration.getOptional(SPEC).orElse(spec);
    cachesIndexes = configuration.get(RocksDBOptions.USE_MANAGED_MEMORY)
        || configuration.getOptional(RocksDBOptions.FIX_PER_SLOT_MEMORY_SIZE).isPresent()
        || configuration.getOptional(RocksDBOptions.FIX_PER_TM_MEMORY_SIZE).isPresent();
    readConfiguration(configuration);
    return this;
  }

  @Override
  public final DBOptions createDBOptions(DBOptions current, Collection<AutoCloseable> handles) {
    final DBOptions options = adjustDBOptions(current, handles);
    final StoreBudgets.Lease lease = StoreBudgets.lease(spec);
    handles.add(lease);
    lease.budget().apply(options);
    return options;
  }

  @Override
  public final ColumnFamilyOptions createColumnOptions(
      ColumnFamilyOptions current, Collection<AutoCloseable> handles) {
    // Flink's cache has 64 shards, and a file's whole filter may not fit in one. After a roll-back,
    // stock RocksDB would then read our filter again for every lookup.
    if (cachesIndexes) {
      tableOf(current).setIndexType(IndexType.kTwoLevelIndexSearch).setPartitionFilters(true);
    }
    final ColumnFamilyOptions options = adjustColumnOptions(current, handles);
    BloomlineBudget.shared(spec).apply(options, tableOf(options));
    return options;
  }

  /**
   * Takes the place of {@link #configure} in a subclass.
   *
   * @param configuration Flink's
   */
  protected void readConfiguration(ReadableConfig configuration) {
    // This class has no other settings.
  }

  /**
   * Takes the place of {@link #createDBOptions} in a subclass.
   *
   * @param options Flink's
   * @param handles what Flink closes with the state backend
   * @return the options to use
   */
  protected DBOptions adjustDBOptions(DBOptions options, Collection<AutoCloseable> handles) {
    return options;
  }

  /**
   * Takes the place of {@link #createColumnOptions} in a subclass.
   *
   * @param options Flink's
   * @param handles what Flink closes with the state backend
   * @return the options to use
   */
  protected ColumnFamilyOptions adjustColumnOptions(
      ColumnFamilyOptions options, Collection<AutoCloseable> handles) {
    return options;
  }

  private static BlockBasedTableConfig tableOf(ColumnFamilyOptions options) {
    if (options.tableFormatConfig() == null) {
      return new BlockBasedTableConfig();
    }
    if (options.tableFormatConfig() instanceof BlockBasedTableConfig) {
      return (BlockBasedTableConfig) options.tableFormatConfig();
    }
    throw new IllegalArgumentException("Bloomline needs the block-based table format");
  }

  @Override
  public String toString() {
    return getClass().getName() + " with " + spec;
  }
}
