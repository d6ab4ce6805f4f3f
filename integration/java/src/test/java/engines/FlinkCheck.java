package engines;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import bloomline.flink.BloomlineMetrics;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** pom.xml runs this on Flink's RocksDB. */
class FlinkCheck {
  private static final int EVENTS = 150_000;

  @TempDir private Path folder;

  /** In place of a user's reporter. */
  public static final class Reporter implements MetricReporterFactory, MetricReporter {
    static final Map<String, Gauge<?>> GAUGES = new ConcurrentHashMap<>();

    static double read(String name) {
      return (Double) GAUGES.get(name).getValue();
    }

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
      return this;
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
      if (group.getMetricIdentifier(name).endsWith("Memory.Managed.bloomline." + name)) {
        GAUGES.put(name, (Gauge<?>) metric);
      }
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}
  }

  private Flink newCluster(Map<String, String> further) throws Exception {
    final Map<String, String> settings = new HashMap<>(Flink.BLOOMLINE);
    settings.put("metrics.reporter.mine.factory.class", Reporter.class.getName());
    settings.put("taskmanager.memory.managed.size", "16m");
    settings.putAll(further);
    return new Flink(folder, 2, settings);
  }

  private static void assertExactAndFiltered(Meter meter, long first, long end) throws Exception {
    assertTrue(meter.awaitRows(end - first, 120), "the job has stalled");
    assertEquals(Query.DEDUPE.newKeysIn(first, end), meter.newKeys.get());
    Thread.sleep(1100); // The figures may be a second old.
    assertTrue(Reporter.read("files") > 0);
    assertEquals(Reporter.read("files"), Reporter.read("resized-files"));
    assertTrue(Reporter.read("lookups") > 10_000);
    assertTrue(Reporter.read("used-bytes") < 8 << 20);
    // Without filters, each new key would read a block of each sorted run.
    final long reads = meter.blockReads.get();
    assertTrue(reads > 100 && reads < (end - first) / 4, reads + " reads");
  }

  @ParameterizedTest
  @CsvSource({"rocksdb,false", "rocksdb,true", Flink.BACKEND + ",false"})
  void resultsAreExactThroughACheckpointAndARescale(String backend, boolean hasBloom)
      throws Exception {
    final Map<String, String> settings =
        new HashMap<>(hasBloom ? Flink.PARTITIONED_BLOOM : Map.of());
    settings.put("state.backend.type", backend);
    final Flink flink = newCluster(settings);
    try {
      assertExactAndFiltered(flink.start(Query.DEDUPE, 0, EVENTS, 1, null), 0, EVENTS);
      final String checkpoint = flink.checkpoint();
      flink.cancel();
      final Meter rescaled = flink.start(Query.DEDUPE, EVENTS, 2 * EVENTS, 2, checkpoint);
      assertExactAndFiltered(rescaled, EVENTS, 2 * EVENTS);
      flink.cancel();
    } finally {
      flink.stop();
    }
  }

  @Test
  void stockRocksDbDoesNotThrashOnOurCheckpoint() throws Exception {
    final int events = 4 * EVENTS;
    final Flink ours = newCluster(Map.of());
    final String checkpoint;
    try {
      assertTrue(ours.start(Query.DEDUPE, 0, events, 1, null).awaitRows(events, 120));
      checkpoint = ours.checkpoint();
      ours.cancel();
    } finally {
      ours.stop();
    }
    final Map<String, String> settings = new HashMap<>(Flink.PARTITIONED_BLOOM);
    settings.put("taskmanager.memory.managed.size", "16m");
    final Flink stock = new Flink(folder, 2, settings);
    try {
      final int rows = 25_000;
      final Meter meter = stock.start(Query.DEDUPE, events, events + rows, 1, checkpoint);
      assertTrue(meter.awaitRows(rows, 120), "the job has stalled");
      // It cannot use our filters, so it reads a few blocks for each row, but no large one.
      assertTrue(meter.blockBytes.get() / rows < 32 << 10, meter.blockBytes + " bytes");
      stock.cancel();
    } finally {
      stock.stop();
    }
  }

  @Test
  void theLogSaysThatForStGetsNothing() throws Exception {
    final BlockingQueue<String> warnings = new LinkedBlockingQueue<>();
    final Logger log = Logger.getLogger(BloomlineMetrics.class.getName());
    log.setFilter(line -> warnings.add(line.getMessage()));
    final Flink flink = newCluster(
        Map.of("state.backend.type", "forst", "metrics.reporter.bloomline.interval", "100 ms"));
    try {
      assertTrue(flink.start(Query.DEDUPE, 0, 100, 1, null).awaitRows(100, 120));
      assertTrue(warnings.poll(60, TimeUnit.SECONDS).contains("ForSt"));
      flink.cancel();
    } finally {
      flink.stop();
      log.setFilter(null);
    }
  }

  @Test
  void aFaultySpecFailsTheJobWithItsCause() throws Exception {
    final Flink flink = newCluster(Map.of("bloomline.spec", "bloomline.budget:1GB"));
    try {
      flink.start(Query.DEDUPE, 0, EVENTS, 1, null);
      final Exception failure = assertThrows(Exception.class, flink::awaitEnd);
      assertTrue(ExceptionUtils.stringifyException(failure).contains("budget:512MiB"));
    } finally {
      flink.stop();
    }
  }
}
