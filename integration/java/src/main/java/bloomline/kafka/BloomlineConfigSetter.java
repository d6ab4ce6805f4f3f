package bloomline.kafka;

import bloomline.BloomlineBudget;
import bloomline.StoreBudgets;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.Options;

/**
 * Puts the state stores of Kafka Streams under a budget. Name it in {@code rocksdb.config.setter}.
 * A subclass sets its own options in {@link #adjustConfig}, which runs before the budget is applied
 * and so cannot undo it.
 */
public class BloomlineConfigSetter implements RocksDBConfigSetter {
  // Kafka makes one setter for each store that it opens.
  private StoreBudgets.Lease lease;

  @Override
  public final void setConfig(String store, Options options, Map<String, Object> configs) {
    adjustConfig(store, options, configs);
    final String spec =
        Objects.toString(configs.get(StoreBudgets.SPEC_KEY), BloomlineBudget.AUTOMATIC).strip();
    BloomlineBudget.shared(spec).apply(options);
    BudgetMetrics.addStore(configs);
    lease = StoreBudgets.lease(spec);
  }

  @Override
  public final void close(String store, Options options) {
    if (lease != null) {
      lease.close();
      lease = null;
      BudgetMetrics.removeStore();
    }
    closeConfig(store, options);
  }

  /**
   * Takes the place of {@link #setConfig} in a subclass.
   *
   * @param store its name
   * @param options Kafka's
   * @param configs the application's
   */
  protected void adjustConfig(String store, Options options, Map<String, Object> configs) {
    // This class changes no other option.
  }

  /**
   * Takes the place of {@link #close} in a subclass.
   *
   * @param store its name
   * @param options Kafka's
   */
  protected void closeConfig(String store, Options options) {
    // This class has nothing else to close.
  }
}
