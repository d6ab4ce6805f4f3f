package engines;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.VarCharType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.ReadOptions;

/** Our state backend beside Flink's own. pom.xml runs this on Flink's RocksDB. */
class FlinkMapsCheck {
  private static final int EVENTS = 1500;

  /** Many small files, at several levels. */
  private static final Map<String, String> SMALL = Map.of("state.backend.rocksdb.writebuffer.size",
      "256k", "state.backend.rocksdb.compaction.level.target-file-size-base", "64k",
      "state.backend.rocksdb.compaction.level.max-size-level-base", "128k",
      "state.backend.rocksdb.metadata.blocksize", "256b", "state.backend.rocksdb.options-factory",
      UsersFactory.class.getName());

  private static final boolean MIGRATES_TTL =
      EnvironmentInformation.getVersion().compareTo("2.2") > 0;

  @TempDir private Path folder;

  /** Its read option does nothing in Flink's backend, but would hide rows beside an extractor. */
  public static final class UsersFactory implements RocksDBOptionsFactory {
    private static final long serialVersionUID = 1L;

    @Override
    public DBOptions createDBOptions(DBOptions current, Collection<AutoCloseable> handles) {
      return current;
    }

    @Override
    public ColumnFamilyOptions createColumnOptions(
        ColumnFamilyOptions current, Collection<AutoCloseable> handles) {
      return current;
    }

    @Override
    public ReadOptions createReadOptions(ReadOptions current, Collection<AutoCloseable> handles) {
      return current.setPrefixSameAsStart(true);
    }
  }

  /** The stream's keys. A tuple with a string has no prefix. */
  enum Keys implements KeySelector<Long, Object> {
    STRING,
    LONG,
    ROW,
    TUPLE;

    @Override
    public Object getKey(Long event) {
      final int number = new SplittableRandom(event).nextInt(400);
      // Lengths and characters of one byte and of more.
      final String text = "aé€".substring(number % 3).repeat(number % 70) + number;
      final Object row = new RowDataSerializer(VarCharType.STRING_TYPE)
                             .toBinaryRow(GenericRowData.of(StringData.fromString(text)));
      final Object[] keys = {text, (long) number, row, Tuple2.of(text, 1)};
      return keys[ordinal()];
    }

    @SuppressWarnings("unchecked")
    TypeInformation<Object> type() {
      final Object[] types = {Types.STRING, Types.LONG,
          InternalTypeInfo.ofFields(VarCharType.STRING_TYPE), Types.TUPLE(Types.STRING, Types.INT)};
      return (TypeInformation<Object>) types[ordinal()];
    }
  }

  /** Passes some events, and then nothing, so that the job can be checkpointed. */
  private static final class Before implements FilterFunction<Long> {
    private static final long serialVersionUID = 1L;

    private final long end;

    Before(long end) {
      this.end = end;
    }

    @Override
    public boolean filter(Long event) throws InterruptedException {
      if (event >= end) {
        Thread.sleep(10);
      }
      return event < end;
    }
  }

  /**
   * Runs one job after another, each from the state of the last: a start, a rescale to two tasks
   * and back, Flink's backend, a migration, and a restore from a canonical savepoint.
   */
  private static List<Long> digestsOfALife(Flink flink, Keys keys, int keyGroups, String backend)
      throws Exception {
    final List<Long> digests = new ArrayList<>();
    String state = null;
    for (int stage = 0; stage < 6; ++stage) {
      final var env = flink.newEnvironment(
          state, Map.of("state.backend.type", stage == 3 ? "rocksdb" : backend));
      env.setMaxParallelism(keyGroups).setParallelism(stage == 1 ? 2 : 1);
      final long first = (long) stage * EVENTS;
      env.fromSequence(first, Long.MAX_VALUE)
          .uid("events from " + first)
          .setParallelism(1)
          .filter(new Before(first + EVENTS))
          .setParallelism(1)
          .keyBy(keys, keys.type())
          .transform("maps", Types.LONG, new MapUser(stage >= 4 || !MIGRATES_TTL))
          .uid("maps")
          .sinkTo(new DiscardingSink<>());
      final Meter meter = flink.submit(env);
      final boolean hasEnded = meter.awaitRows(EVENTS, 60);
      if (hasEnded) {
        state = stage == 4 ? flink.savepoint() : flink.checkpoint();
      }
      flink.cancel();
      assertTrue(hasEnded, "stage " + stage + " has stalled");
      digests.add(meter.digest.get());
    }
    return digests;
  }

  @ParameterizedTest
  @CsvSource({"STRING,128", "LONG,256", "ROW,256", "TUPLE,128"})
  void everyIteratorSeesWhatItSeesInFlinksBackend(Keys keys, int keyGroups) throws Exception {
    final Flink flink = new Flink(folder, 2, SMALL);
    try {
      assertEquals(digestsOfALife(flink, keys, keyGroups, "rocksdb"),
          digestsOfALife(flink, keys, keyGroups, Flink.BACKEND));
    } finally {
      flink.stop();
    }
  }

  private Meter run(Sql query, Map<String, String> further) throws Exception {
    final int rows = 60_000;
    final Map<String, String> settings = new HashMap<>(further);
    settings.put("taskmanager.memory.managed.size", "16m");
    final Flink flink = new Flink(folder, 1, settings);
    try {
      final Meter meter = flink.start(query, rows);
      final boolean hasEnded = meter.awaitRows(rows, 120);
      flink.cancel();
      assertTrue(hasEnded, "the job has stalled");
      return meter;
    } finally {
      flink.stop();
    }
  }

  @ParameterizedTest
  @EnumSource(Sql.class)
  void sqlHasTheSameResultInFewerReads(Sql query) throws Exception {
    final Meter stock = run(query, Flink.PARTITIONED_BLOOM);
    final Meter ours = run(query, Map.of("state.backend.type", Flink.BACKEND));
    assertEquals(stock.digest.get(), ours.digest.get());
    assertTrue(ours.blockReads.get() < 0.6 * stock.blockReads.get(),
        ours.blockReads + " reads against " + stock.blockReads);
  }
}
