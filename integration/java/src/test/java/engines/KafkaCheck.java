package engines;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import bloomline.kafka.BloomlineConfigSetter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.SstFileReader;

/** pom.xml runs this on Kafka's RocksDB. */
class KafkaCheck {
  private static final int EVENTS = 100_000;
  private static final String METRICS = "kafka.streams:type=bloomline-metrics";
  private static final String KAFKAS_COUNT = "kafka.streams:type=kafka-metrics-count";

  private static final MBeanServer BEANS = ManagementFactory.getPlatformMBeanServer();

  @TempDir private Path folder;

  /** Has many flushes in a short run. */
  public static class Setter extends BloomlineConfigSetter {
    @Override
    protected void adjustConfig(String store, Options options, Map<String, Object> configs) {
      final BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
      options.setWriteBufferSize(1 << 20).setTableFormatConfig(table.setBlockSize(1024));
    }
  }

  private static double metric(String name) throws Exception {
    return (Double) BEANS.getAttribute(new ObjectName(METRICS), name);
  }

  /** In place of a user's reporter. */
  public static final class Reporter extends JmxReporter {
    static final Set<Object> CLIENTS = ConcurrentHashMap.newKeySet();

    @Override
    public void configure(Map<String, ?> configs) {
      super.configure(configs);
      CLIENTS.add(String.valueOf(configs.get("client.id")));
    }
  }

  private void runUpTo(long end, Kafka kafka, String state, int threads) throws Exception {
    final long first = end - EVENTS;
    kafka.produce(Query.DEDUPE.name(), Query.DEDUPE::rowAt, first, end);
    final Map<String, Object> settings =
        Map.of("rocksdb.config.setter", Setter.class.getName(), "num.stream.threads", threads,
            "heartbeat.interval.ms", 500, "metric.reporters", Reporter.class.getName());
    try (KafkaStreams streams = kafka.start(Query.DEDUPE, "job", folder.resolve(state), settings)) {
      assertTrue(Meter.current.awaitRows(EVENTS, 120), "it has stalled in " + streams.state());
      assertEquals(Query.DEDUPE.newKeysIn(first, end), Meter.current.newKeys.get());
      Thread.sleep(1100); // The figures may be a second old.
      assertTrue(metric("files") > 0);
      assertEquals(metric("files"), metric("resized-files"));
      assertTrue(metric("lookups") > 10_000);
      assertTrue(metric("wasted-reads") < 0.05);
      assertTrue(8 * metric("used-bytes") < 8.0 * end);
      assertTrue(Reporter.CLIENTS.contains("job-bloomline"));
      assertFalse(Reporter.CLIENTS.contains("") || Reporter.CLIENTS.contains("null"));
      // Kafka Streams has far more metrics than we do, so this count is its own.
      assertTrue((Double) BEANS.getAttribute(new ObjectName(KAFKAS_COUNT), "count") > 50);
      streams.close(
          CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }
    assertFalse(BEANS.isRegistered(new ObjectName(METRICS)));
  }

  @Test
  void resultsAreExactThroughARestartARescaleAndARestore() throws Exception {
    final Kafka kafka = new Kafka(folder);
    try {
      kafka.createTopic(Query.DEDUPE.name(), 2);
      runUpTo(EVENTS, kafka, "state", 1);
      runUpTo(2 * EVENTS, kafka, "state", 2);
      runUpTo(3 * EVENTS, kafka, "restored from the changelog", 2);
    } finally {
      kafka.stop();
    }
  }

  /** Has the indexes in a bounded cache, as Kafka's manual advises. */
  public static class Bounded extends Setter {
    @Override
    protected void adjustConfig(String store, Options options, Map<String, Object> configs) {
      ((BlockBasedTableConfig) options.tableFormatConfig()).setCacheIndexAndFilterBlocks(true);
      super.adjustConfig(store, options, configs);
    }
  }

  private long digestOf(KafkaScan scan, Kafka kafka, String name, Map<String, Object> settings)
      throws Exception {
    try (KafkaStreams streams = kafka.start(
             "orders", scan.store(), scan::newStep, scan + name, folder.resolve(name), settings)) {
      assertTrue(Meter.current.awaitRows(EVENTS, 120), "it has stalled in " + streams.state());
      return Meter.current.digest.get();
    }
  }

  @Test
  void scansAreExactAndCachedIndexesArePartitioned() throws Exception {
    final Kafka kafka = new Kafka(folder);
    try {
      kafka.createTopic("orders", 1);
      kafka.produce("orders", KafkaScan::rowAt, 0, EVENTS);
      for (final KafkaScan scan : KafkaScan.values()) {
        assertEquals(digestOf(scan, kafka, "stock", Map.of()),
            digestOf(scan, kafka, "ours", Map.of("rocksdb.config.setter", Bounded.class)));
      }
    } finally {
      kafka.stop();
    }
    try (Stream<Path> files = Files.walk(folder.resolve("ours")); Options options = new Options();
         SstFileReader reader = new SstFileReader(options)) {
      reader.open(files.map(Path::toString).filter(name -> name.endsWith(".sst")).findAny().get());
      assertTrue(reader.getTableProperties().getIndexPartitions() > 0);
    }
  }

  /** Kafka drops the setter of such a store, and never calls its close(). */
  @Test
  @SuppressWarnings("PMD.DoNotCallGarbageCollectionExplicitly")
  void aStoreThatFailsToOpenLeavesNothingBehind() throws Exception {
    RocksDB.loadLibrary();
    try (Options options = new Options()) {
      new BloomlineConfigSetter().setConfig("store", options, Map.of("application.id", "job"));
    }
    for (int tries = 0; tries < 600 && BEANS.isRegistered(new ObjectName(METRICS)); ++tries) {
      System.gc();
      Thread.sleep(100);
    }
    assertFalse(BEANS.isRegistered(new ObjectName(METRICS)));
  }
}
