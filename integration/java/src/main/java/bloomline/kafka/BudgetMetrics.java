package bloomline.kafka;

import bloomline.Figure;
import bloomline.StoreBudgets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.Measurable;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Gives each {@link Figure} to the application's metric reporters, for as long as any store is
 * open. A config setter cannot reach the registry of Kafka Streams, so this makes reporters of its
 * own, as each Kafka client does. It has no registry, as each adds a metric "kafka-metrics-count",
 * whose MBean would replace that of Kafka Streams.
 */
final class BudgetMetrics {
  private static final String REPORTERS = StreamsConfig.METRIC_REPORTER_CLASSES_CONFIG;

  private static int stores;
  private static List<MetricsReporter> reporters = List.of();

  private BudgetMetrics() {}

  static synchronized void addStore(Map<String, Object> configs) {
    if (stores == 0) {
      reporters = startReporters(configs);
    }
    ++stores;
  }

  static synchronized void removeStore() {
    if (--stores == 0) {
      reporters.forEach(MetricsReporter::close);
      reporters = List.of();
    }
  }

  private static List<MetricsReporter> startReporters(Map<String, Object> configs) {
    final List<KafkaMetric> metrics = new ArrayList<>();
    for (final Figure figure : Figure.values()) {
      metrics.add(new KafkaMetric(new Object(),
          new MetricName(figure.metricName(), "bloomline-metrics", "", Map.of()),
          (Measurable) (config, now)
              -> StoreBudgets.read(figure),
          new MetricConfig(), Time.SYSTEM));
    }
    final ConfigDef definition = new ConfigDef().define(
        REPORTERS, ConfigDef.Type.LIST, JmxReporter.class.getName(), ConfigDef.Importance.LOW, "");
    final List<MetricsReporter> made =
        new AbstractConfig(definition, configs, false)
            .getConfiguredInstances(REPORTERS, MetricsReporter.class,
                Map.of(StreamsConfig.CLIENT_ID_CONFIG, clientIdIn(configs)));
    for (final MetricsReporter reporter : made) {
      reporter.contextChange(new KafkaMetricsContext("kafka.streams"));
      reporter.init(metrics);
    }
    return made;
  }

  /** Kafka Streams names its own clients in this way. */
  private static String clientIdIn(Map<String, Object> configs) {
    final String id = Objects.toString(configs.get(StreamsConfig.CLIENT_ID_CONFIG), "");
    return (id.isEmpty() ? configs.get(StreamsConfig.APPLICATION_ID_CONFIG) : id) + "-bloomline";
  }
}
