package bloomline.flink;

import bloomline.Figure;
import bloomline.StoreBudgets;
import java.util.Properties;
import org.apache.flink.metrics.CharacterFilter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.LogicalScopeProvider;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/**
 * Adds each {@link Figure} to a TaskManager's metrics, beside those of its managed memory. Name it
 * in {@code metrics.reporter.bloomline.factory.class}.
 *
 * <p>Flink gives an options factory no metric group, but shows every group to a reporter. So this
 * one reports nothing itself, and your other reporters get the gauges.
 */
public final class BloomlineMetrics implements MetricReporterFactory, MetricReporter {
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
