package example;

import bloomline.BloomlineBudget;
import bloomline.BloomlineFilter;
import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Options;

public class BloomlineSetter implements RocksDBConfigSetter {
  private static final String SPEC = "bloomline.budget:7";
  // Static, so that all stores and partitions of this process share it.
  static final BloomlineBudget BUDGET = new BloomlineBudget(SPEC);

  @Override
  public void setConfig(String store, Options options, Map<String, Object> configs) {
    BUDGET.apply(options, (BlockBasedTableConfig) options.tableFormatConfig());
    BloomlineFilter.verify(options, SPEC);
  }

  @Override
  public void close(String store, Options options) {}
}
