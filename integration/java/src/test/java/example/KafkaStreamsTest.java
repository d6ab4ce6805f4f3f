package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.Options;
import org.rocksdb.PerfContext;
import org.rocksdb.PerfLevel;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileReader;

/** Filter memory and wasted reads in a topology. These are counts, not times. */
class KafkaStreamsTest {
  private static final int BATCHES = 100;
  private static final String FILTER = "filter";

  @TempDir private Path folder;

  /** Scales the memtables down, so that a short run has many flushes and compactions. */
  public static class Setter implements RocksDBConfigSetter {
    @Override
    public void setConfig(String store, Options options, Map<String, Object> configs) {
      options.setWriteBufferSize(1 << 20);
      if ("Bloom in every file".equals(configs.get(FILTER))) {
        options.setOptimizeFiltersForHits(false);
      } else if ("Bloomline".equals(configs.get(FILTER))) {
        new BloomlineSetter().setConfig(store, options, configs);
      }
    }

    @Override
    public void close(String store, Options options) {}
  }

  /** Means over the second half of the stream. */
  private static final class Costs {
    private double bitsPerKey;
    private double wastedReads;
  }

  private static void awaitCompactions(TopologyTestDriver driver) throws InterruptedException {
    final var jobs =
        Set.of("mem-table-flush-pending", "num-running-flushes", "num-running-compactions");
    for (int idlePolls = 0; idlePolls < 3; Thread.sleep(2)) {
      final boolean isBusy = driver.metrics().values().stream().anyMatch(metric
          -> jobs.contains(metric.metricName().name())
              && ((Number) metric.metricValue()).longValue() > 0);
      idlePolls = isBusy ? 0 : idlePolls + 1;
    }
  }

  private static double bitsPerKey(Path state) throws Exception {
    double bits = 0;
    double keys = 0;
    try (Stream<Path> files = Files.walk(state); Options options = new Options()) {
      for (final Object file : files.filter(it -> it.toString().endsWith(".sst")).toArray()) {
        try (SstFileReader reader = new SstFileReader(options)) {
          reader.open(file.toString());
          bits += 8.0 * reader.getTableProperties().getFilterSize();
          keys += reader.getTableProperties().getNumEntries();
        }
      }
    }
    // The budget holds in memory only a part of what the files store.
    final long budgeted = BloomlineSetter.BUDGET.usedBytes();
    return (budgeted > 0 ? 8.0 * budgeted : bits) / keys;
  }

  /** The metrics miss a job that is scheduled but has not started, so a file may yet change. */
  private static double settledBitsPerKey(TopologyTestDriver driver, Path state) throws Exception {
    for (int retries = 100;; --retries) {
      awaitCompactions(driver);
      try {
        return bitsPerKey(state);
      } catch (RocksDBException | UncheckedIOException error) {
        if (retries == 0) {
          throw error;
        }
      }
    }
  }

  private Costs run(String filter, PerfContext blocks) throws Exception {
    final Path state = Files.createTempDirectory(folder, "state");
    final Properties config = new Properties();
    config.put(StreamsConfig.STATE_DIR_CONFIG, state.toString());
    config.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, Setter.class);
    config.put(FILTER, filter);

    final Costs costs = new Costs();
    try (TopologyTestDriver driver = new TopologyTestDriver(OrderStream.topology(), config)) {
      final var batches = driver.createInputTopic(
          "batches", Serdes.String().serializer(), Serdes.Long().serializer());
      for (long batch = 0; batch < BATCHES; ++batch) {
        blocks.reset();
        batches.pipeInput("write", batch);
        final double touched = blocks.getBlockCacheHitCount() + blocks.getBlockReadCount();
        final double bits = settledBitsPerKey(driver, state);
        if (batch >= BATCHES / 2) {
          costs.wastedReads += touched / OrderStream.BATCH / (BATCHES / 2);
          costs.bitsPerKey += bits / (BATCHES / 2);
        }
      }
      for (long batch = 0; batch < BATCHES; batch += 5) {
        batches.pipeInput("check", batch);
      }
      final var lost = driver.createOutputTopic(
          "lost", Serdes.String().deserializer(), Serdes.Long().deserializer());
      assertEquals(Set.of(0L), Set.copyOf(lost.readValuesToList()));
    }
    System.out.printf("%s: %.2f bits per key, %.5f wasted reads per order%n", filter,
        costs.bitsPerKey, costs.wastedReads);
    return costs;
  }

  @Test
  void aBudgetWastesFewerReadsThanBloom() throws Exception {
    // RocksDB counts blocks for each thread, but gives out the counters only through a database.
    try (RocksDB any = RocksDB.open(folder.resolve("any").toString())) {
      any.setPerfLevel(PerfLevel.ENABLE_COUNT);
      final Costs stock = run("Kafka's default", any.getPerfContext());
      final Costs bloom = run("Bloom in every file", any.getPerfContext());
      final Costs ours = run("Bloomline", any.getPerfContext());
      assertTrue(ours.bitsPerKey < 0.75 * bloom.bitsPerKey);
      assertTrue(ours.wastedReads < Math.min(bloom.wastedReads, stock.wastedReads) / 2);
    }
  }

  @Test
  void theManualShowsThisSetter() throws Exception {
    final String source = Files.readString(Path.of("src/test/java/example/BloomlineSetter.java"));
    final String manual = Files.readString(Path.of("../../docs/java.md"));
    assertTrue(manual.contains(source.substring(source.indexOf("import"))));
  }
}
