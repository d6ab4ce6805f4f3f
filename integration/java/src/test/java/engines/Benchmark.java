package engines;

import bloomline.kafka.BloomlineConfigSetter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.IndexType;
import org.rocksdb.Options;

/**
 * Runs each query under each filter. docs/harness.md has the command, and the system properties.
 */
class Benchmark {
  /** A job that is too slow is stopped after this long, and shows the rows that it got to. */
  private static final long SECONDS = Long.getLong("seconds", 600);

  /** Without a first run of these, the JIT compiler would slow whichever filter came first. */
  private static final long WARM_UP_ROWS = 200_000;
  private static final String WARM_UP = "warm-up";

  /** Flink's managed memory. */
  private static final long MEBIBYTES = Long.getLong("mebibytes", 128);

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

  /** Prints one line of the results. */
  private static void finish(Object query, String filter, long rows) throws InterruptedException {
    final Meter meter = Meter.current;
    meter.awaitRows(rows, SECONDS);
    final double done = meter.rows.get();
    System.out.printf("%-11s %-12s %9.0f rows, %9d new, digest %16x; %9.4f reads per 1,000;"
            + " per row %6.2f KiB, %5.2f us of the task's CPU%n",
        query, filter, done, meter.newKeys.get(), meter.digest.get(),
        1000 * meter.blockReads.get() / done, meter.blockBytes.get() / done / 1024,
        meter.taskNanos.get() / done / 1000);
  }

  /** Those of `all` that the property names, in its order. */
  private static <T extends Enum<T>> List<T> chosen(T[] all) {
    final String names =
        System.getProperty("queries", "DEDUPE,Q3,Q9,Q18,JOIN,TOP_N,WINDOW,PREFIX_SCAN");
    return Arrays.stream(names.split(","))
        .flatMap(name -> Arrays.stream(all).filter(query -> query.name().equals(name)))
        .collect(Collectors.toList());
  }

  private static long eventsOf(Query query) {
    return query == Query.DEDUPE ? Long.getLong("uuids", 20_000_000)
                                 : Long.getLong("nexmark", 10_000_000);
  }

  private Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "run");
  }

  private Flink newFlink(Map<String, String> filter) throws Exception {
    final Map<String, String> settings = new HashMap<>(filter);
    settings.put("taskmanager.memory.managed.size", MEBIBYTES + "m");
    return new Flink(newFolder(), 1, settings);
  }

  /** The first only warms the JVM up. */
  private static Map<String, Map<String, String>> flinkFilters() {
    final Map<String, Map<String, String>> filters = new LinkedHashMap<>();
    filters.put(WARM_UP, Flink.PARTITIONED_BLOOM);
    filters.put("Bloomline", Map.of("state.backend.type", Flink.BACKEND));
    filters.put("default", Map.of());
    filters.put("partitioned", Flink.PARTITIONED_BLOOM);
    return filters;
  }

  private static long rowsUnder(String filter, long rows) {
    return WARM_UP.equals(filter) ? Math.min(rows, WARM_UP_ROWS) : rows;
  }

  @Test
  void flink() throws Exception {
    for (final Query query : chosen(Query.values())) {
      final long rows = LongStream.range(0, eventsOf(query))
                            .parallel()
                            .filter(i -> query.rowAt(i) != null)
                            .count();
      for (final var filter : flinkFilters().entrySet()) {
        final Flink flink = newFlink(filter.getValue());
        flink.start(query, 0, eventsOf(query), 1, null);
        finish(query, filter.getKey(), rowsUnder(filter.getKey(), rows));
        flink.cancel();
        flink.stop();
      }
    }
    for (final Sql query : chosen(Sql.values())) {
      for (final var filter : flinkFilters().entrySet()) {
        // The state then takes three times the memory.
        final long rows = rowsUnder(filter.getKey(), 3 * (MEBIBYTES << 20) / Orders.TEXT_LENGTH);
        final Flink flink = newFlink(filter.getValue());
        flink.start(query, rows);
        finish(query, filter.getKey(), rows);
        flink.cancel();
        flink.stop();
      }
    }
  }

  /** `start` takes an application's name and its settings. */
  private static void runKafka(Object query, long rows,
      BiFunction<String, Map<String, Object>, KafkaStreams> start) throws InterruptedException {
    final Map<String, Class<?>> setters = new LinkedHashMap<>();
    setters.put(WARM_UP, null);
    setters.put("Bloomline", BloomlineConfigSetter.class);
    setters.put("default", null);
    setters.put("Bloom", EveryFile.class);
    setters.put("partitioned", Partitioned.class);
    for (final var setter : setters.entrySet()) {
      final KafkaStreams streams = start.apply(query + setter.getKey(),
          setter.getValue() == null ? Map.of()
                                    : Map.of("rocksdb.config.setter", setter.getValue()));
      finish(query, setter.getKey(), rowsUnder(setter.getKey(), rows));
      streams.close();
      streams.cleanUp();
    }
  }

  @Test
  void kafka() throws Exception {
    final Kafka kafka = new Kafka(newFolder());
    final Path state = newFolder();
    for (final Query query : chosen(Query.values())) {
      kafka.createTopic(query.name(), 1);
      runKafka(query, kafka.produce(query.name(), query::rowAt, 0, eventsOf(query)),
          (name, settings) -> kafka.start(query, name, state, settings));
    }
    for (final KafkaScan scan : chosen(KafkaScan.values())) {
      kafka.createTopic(scan.name(), 1);
      runKafka(scan,
          kafka.produce(scan.name(), KafkaScan::rowAt, 0, Long.getLong("orders", 2_000_000)),
          (name, settings)
              -> kafka.start(scan.name(), scan.store(), scan::newStep, name, state, settings));
    }
    kafka.stop();
  }
}
