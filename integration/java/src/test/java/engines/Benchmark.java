package engines;

import bloomline.kafka.BloomlineConfigSetter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.IndexType;
import org.rocksdb.Options;

/**
 * Runs each query under each filter, in an engine's default memory. docs/harness.md has the
 * command. The system properties are `queries`, `uuids`, `nexmark` and `seconds`.
 */
class Benchmark {
  /** A job that is too slow is stopped after this long, and shows the rows that it got to. */
  private static final long SECONDS = Long.getLong("seconds", 600);

  /** Without a first run of these, the JIT compiler would slow whichever filter came first. */
  private static final long WARM_UP_ROWS = 800_000;

  @TempDir private Path folder;

  /** Kafka's Bloom filter, but in every file. */
  public static class EveryFile implements RocksDBConfigSetter {
    @Override
    public void setConfig(String store, Options options, Map<String, Object> configs) {
      options.setOptimizeFiltersForHits(false);
    }

    @Override
    public void close(String store, Options options) {}
  }

  /** The same in partitions, which are in the block cache. */
  public static class Partitioned extends EveryFile {
    @Override
    public void setConfig(String store, Options options, Map<String, Object> configs) {
      super.setConfig(store, options, configs);
      options.setTableFormatConfig(((BlockBasedTableConfig) options.tableFormatConfig())
                                       .setIndexType(IndexType.kTwoLevelIndexSearch)
                                       .setPartitionFilters(true));
    }
  }

  /** One line of the results. The budget's reloads count as reads. */
  private static final class Trial {
    private final long reloads = Meter.ioOfThreads("bloomline", "syscr");
    private final long reloaded = Meter.ioOfThreads("bloomline", "rchar");
    private final long compacted = Meter.ioOfThreads("rocksdb:low", "wchar");

    Trial() throws IOException {}

    void finish(Query query, String filter, long rows) throws Exception {
      final Meter meter = Meter.current;
      meter.awaitRows(rows, SECONDS);
      final double done = meter.rows.get();
      final long bytes = Math.max(Meter.ioOfThreads("bloomline", "rchar") - reloaded, 0);
      final long reads = Math.max(Meter.ioOfThreads("bloomline", "syscr") - reloads, 0);
      System.out.printf(
          "%-7s %-12s %9.0f rows, %9d new; %9.4f reads per 1,000; per row %6.2f KiB, %5.2f us"
              + " of the task's CPU; %4d MiB reloaded, %5d MiB compacted%n",
          query, filter, done, meter.newKeys.get(), 1000 * (meter.blockReads.get() + reads) / done,
          (meter.blockBytes.get() + bytes) / done / 1024, meter.taskNanos.get() / done / 1000,
          bytes >> 20, (Meter.ioOfThreads("rocksdb:low", "wchar") - compacted) >> 20);
    }
  }

  private static Query[] queries() {
    final String[] names = System.getProperty("queries", "DEDUPE,Q3,Q9,Q18").split(",");
    return Arrays.stream(names).map(Query::valueOf).toArray(Query[] ::new);
  }

  private static long eventsOf(Query query) {
    return query == Query.DEDUPE ? Long.getLong("uuids", 20_000_000)
                                 : Long.getLong("nexmark", 10_000_000);
  }

  private Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "run");
  }

  private void runFlink(Query query, long rows, String filter, Map<String, String> settings)
      throws Exception {
    final Flink flink = new Flink(newFolder(), 1, settings);
    final Trial trial = new Trial();
    flink.start(query, 0, eventsOf(query), 1, null);
    trial.finish(query, filter, rows);
    flink.cancel();
    flink.stop();
  }

  @Test
  void flink() throws Exception {
    final String bloom = "state.backend.rocksdb.use-bloom-filter";
    final String partitions = "state.backend.rocksdb.memory.partitioned-index-filters";
    for (final Query query : queries()) {
      final long rows = LongStream.range(0, eventsOf(query))
                            .parallel()
                            .filter(i -> query.rowAt(i) != null)
                            .count();
      runFlink(query, Math.min(rows, WARM_UP_ROWS), "warm-up", Map.of());
      runFlink(query, rows, "Bloomline", Flink.BLOOMLINE);
      runFlink(query, rows, "default", Map.of());
      runFlink(query, rows, "Bloom", Map.of(bloom, "true"));
      runFlink(query, rows, "partitioned", Map.of(bloom, "true", partitions, "true"));
    }
  }

  private void runKafka(Kafka kafka, Query query, long rows, String filter, Class<?> setter)
      throws Exception {
    final Trial trial = new Trial();
    final KafkaStreams streams = kafka.start(query, query + filter, newFolder(),
        setter == null ? Map.of() : Map.of("rocksdb.config.setter", setter));
    trial.finish(query, filter, rows);
    streams.close();
    streams.cleanUp();
  }

  @Test
  void kafka() throws Exception {
    for (final Query query : queries()) {
      final Kafka kafka = new Kafka(newFolder());
      kafka.createTopic(query, 1);
      final long rows = kafka.produce(query, 0, eventsOf(query));
      runKafka(kafka, query, Math.min(rows, WARM_UP_ROWS), "warm-up", null);
      runKafka(kafka, query, rows, "Bloomline", BloomlineConfigSetter.class);
      runKafka(kafka, query, rows, "default", null);
      runKafka(kafka, query, rows, "Bloom", EveryFile.class);
      runKafka(kafka, query, rows, "partitioned", Partitioned.class);
      kafka.stop();
    }
  }
}
