package bloomline.kafka;

import bloomline.Figure;
import bloomline.StoreBudgets;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.Measurable;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Gives each {@link Figure} to the application's metric reporters, for as long as any store is
 * open. A config setter cannot reach the registry of Kafka Streams, so this has one of its own, as
 * each Kafka client does.
 */
final class BudgetMetrics {
  private static final String REPORTERS = StreamsConfig.METRIC_REPORTER_CLASSES_CONFIG;

  private static int stores;
  private static Metrics metrics;

  private BudgetMetrics() {}

  static synchronized void addStore(Map<String, Object> configs) {
    if (stores == 0) {
      metrics = newMetrics(configs);
    }
    ++stores;
  }

  static synchronized void removeStore() {
    if (--stores == 0) {
      metrics.close();
      metrics = null;
    }
  }

  private static Metrics newMetrics(Map<String, Object> configs) {
    final ConfigDef definition = new ConfigDef().define(
        REPORTERS, ConfigDef.Type.LIST, JmxReporter.class.getName(), ConfigDef.Importance.LOW, "");
    final var reporters = new AbstractConfig(definition, configs, false)
                              .getConfiguredInstances(REPORTERS, MetricsReporter.class);
    final Metrics made = new Metrics(
        new MetricConfig(), reporters, Time.SYSTEM, new KafkaMetricsContext("kafka.streams"));
    for (final Figure figure : Figure.values()) {
      made.addMetric(made.metricName(figure.metricName(), "bloomline-metrics"),
          (Measurable) (config, now) -> StoreBudgets.read(figure));
    }
    return made;
  }
}
