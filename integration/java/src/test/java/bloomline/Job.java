package bloomline;

import java.util.Properties;
import java.util.function.ToDoubleFunction;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** What {@link LoadingTest} runs in each class loader. Returns the filter's bits per key. */
public final class Job implements ToDoubleFunction<String> {
  @Override
  public double applyAsDouble(String folder) {
    final BloomlineBudget budget = new BloomlineBudget("bloomline.budget:6");
    requireRegistered();
    try (Options options = new Options().setCreateIfMissing(true)) {
      budget.apply(options, new BlockBasedTableConfig().setOptimizeFiltersForMemory(false));
      try (RocksDB db = RocksDB.open(options, folder)) {
        Rows.write(db, db.getDefaultColumnFamily());
        Rows.readAll(db, db.getDefaultColumnFamily());
        return 8.0 * budget.usedBytes() / Rows.COUNT;
      }
    } catch (RocksDBException error) {
      throw new IllegalStateException(error);
    }
  }

  /** Each copy of RocksDB has its own registry, so this fails if Bloomline is bound to another. */
  private static void requireRegistered() {
    final Properties text = new Properties();
    text.put("block_based_table_factory", "{filter_policy=bloomline.auto:10}");
    try (DBOptions db = new DBOptions();
         ColumnFamilyOptions family = ColumnFamilyOptions.getColumnFamilyOptionsFromProps(text);
         Options options = new Options(db, family)) {
      BloomlineFilter.verify(options, "bloomline.auto:10");
    }
  }
}
