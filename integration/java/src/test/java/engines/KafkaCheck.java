package engines;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import bloomline.kafka.BloomlineConfigSetter;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import javax.management.ObjectName;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Options;

/** pom.xml runs this on Kafka's RocksDB. */
class KafkaCheck {
  private static final int EVENTS = 100_000;
  private static final String METRICS = "kafka.streams:type=bloomline-metrics";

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
    return (Double) ManagementFactory.getPlatformMBeanServer().getAttribute(
        new ObjectName(METRICS), name);
  }

  private void runUpTo(long end, Kafka kafka, String state, int threads) throws Exception {
    final long first = end - EVENTS;
    kafka.produce(Query.DEDUPE, first, end);
    final Map<String, Object> settings = Map.of("rocksdb.config.setter", Setter.class.getName(),
        "num.stream.threads", threads, "heartbeat.interval.ms", 500);
    try (KafkaStreams streams = kafka.start(Query.DEDUPE, "job", folder.resolve(state), settings)) {
      assertTrue(Meter.current.awaitRows(EVENTS, 120), "it has stalled in " + streams.state());
      assertEquals(Query.DEDUPE.newKeysIn(first, end), Meter.current.newKeys.get());
      Thread.sleep(1100); // The figures may be a second old.
      assertTrue(metric("files") > 0);
      assertEquals(metric("files"), metric("resized-files"));
      assertTrue(metric("lookups") > 10_000);
      assertTrue(metric("wasted-reads") < 0.05);
      assertTrue(8 * metric("used-bytes") < 8.0 * end);
      streams.close(
          CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }
    assertFalse(ManagementFactory.getPlatformMBeanServer().isRegistered(new ObjectName(METRICS)));
  }

  @Test
  void resultsAreExactThroughARestartARescaleAndARestore() throws Exception {
    final Kafka kafka = new Kafka(folder);
    try {
      kafka.createTopic(Query.DEDUPE, 2);
      runUpTo(EVENTS, kafka, "state", 1);
      runUpTo(2 * EVENTS, kafka, "state", 2);
      runUpTo(3 * EVENTS, kafka, "restored from the changelog", 2);
    } finally {
      kafka.stop();
    }
  }
}
