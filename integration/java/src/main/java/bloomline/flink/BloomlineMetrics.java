package bloomline.flink;

import bloomline.Figure;
import bloomline.StoreBudgets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.flink.metrics.CharacterFilter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.LogicalScopeProvider;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;
import org.apache.flink.metrics.reporter.Scheduled;
import org.slf4j.LoggerFactory;

/**
 * Adds each {@link Figure} to a TaskManager's metrics, beside those of its managed memory. Name it
 * in {@code metrics.reporter.bloomline.factory.class}.
 *
 * <p>Flink gives an options factory no metric group, but shows every group to a reporter. So this
 * one reports nothing itself, and your other reporters get the gauges.
 */
public final class BloomlineMetrics implements MetricReporterFactory, MetricReporter, Scheduled {
  private boolean hasWarned;

  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    return this;
  }

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    final String scope =
        LogicalScopeProvider.castFrom(group).getLogicalScope(CharacterFilter.NO_OP_FILTER, '.');
    if (!"taskmanager.Status.Flink.Memory.Managed.Used".equals(scope + "." + name)) {
      return;
    }
    final MetricGroup own = group.addGroup("bloomline");
    for (final Figure figure : Figure.values()) {
      own.gauge(figure.metricName(), (Gauge<Double>) () -> StoreBudgets.read(figure));
    }
  }

  /**
   * ForSt calls no options factory of RocksDB's, so this reporter is all of Bloomline that runs.
   * Any job may choose that backend, and only its native library shows that one has.
   */
  @Override
  public void report() {
    try {
      if (!hasWarned
          && Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
                 .contains("libforstjni")) {
        hasWarned = true;
        LoggerFactory.getLogger(BloomlineMetrics.class)
            .warn("A job uses the ForSt state backend, where Bloomline does nothing and counts"
                    + " nothing. To use Bloomline, set state.backend.type to {}",
                "bloomline.flink.BloomlineStateBackend");
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
    // The gauges go with their group.
  }

  @Override
  public void open(MetricConfig config) {
    // It has no settings.
  }

  @Override
  public void close() {
    // It holds nothing.
  }
}
