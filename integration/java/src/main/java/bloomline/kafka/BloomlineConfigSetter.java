package bloomline.kafka;

import bloomline.BloomlineBudget;
import bloomline.StoreBudgets;
import java.lang.ref.Cleaner;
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
  private static final Cleaner CLEANER = Cleaner.create();

  // Kafka makes one setter for each store that it opens.
  private Cleaner.Cleanable ending;

  @Override
  public final void setConfig(String store, Options options, Map<String, Object> configs) {
    adjustConfig(store, options, configs);
    final String spec =
        Objects.toString(configs.get(StoreBudgets.SPEC_KEY), BloomlineBudget.AUTOMATIC).strip();
    BloomlineBudget.shared(spec).apply(options);
    BudgetMetrics.addStore(configs);
    final StoreBudgets.Lease lease = StoreBudgets.lease(spec);
    // If the store fails to open, Kafka drops this object without closing it.
    ending = CLEANER.register(this, () -> {
      lease.close();
      BudgetMetrics.removeStore();
    });
  }

  @Override
  public final void close(String store, Options options) {
    if (ending != null) {
      ending.clean();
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
