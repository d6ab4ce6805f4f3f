package engines;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;

/** A Flink cluster on loopback, with RocksDB state and incremental checkpoints. */
final class Flink {
  private static final String LOOPBACK = InetAddress.getLoopbackAddress().getHostAddress();
  static final Map<String, String> BLOOMLINE =
      Map.of("state.backend.rocksdb.options-factory", "bloomline.flink.BloomlineOptionsFactory",
          "metrics.reporter.bloomline.factory.class", "bloomline.flink.BloomlineMetrics");
  static final String BACKEND = "bloomline.flink.BloomlineStateBackend";
  static final Map<String, String> PARTITIONED_BLOOM =
      Map.of("state.backend.rocksdb.use-bloom-filter", "true",
          "state.backend.rocksdb.memory.partitioned-index-filters", "true");

  private final Path folder;
  private final Map<String, String> settings = new HashMap<>();
  private final MiniCluster cluster;
  private JobID job;

  Flink(Path folder, int slots, Map<String, String> further) throws Exception {
    this.folder = folder;
    for (final String host : new String[] {"rest.bind-address", "rest.address",
             "jobmanager.bind-host", "taskmanager.bind-host", "taskmanager.host"}) {
      settings.put(host, LOOPBACK);
    }
    settings.putAll(Map.of("rest.bind-port", "0", "io.tmp.dirs", folder.toString(),
        "restart-strategy.type", "none", "state.backend.type", "rocksdb",
        "execution.checkpointing.dir", folder.resolve("checkpoints").toUri().toString(),
        "execution.checkpointing.incremental", "true", "execution.checkpointing.interval", "1 h",
        "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION"));
    settings.putAll(further);
    cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                                  .setConfiguration(Configuration.fromMap(settings))
                                  .setCommonBindAddress(LOOPBACK)
                                  .setNumSlotsPerTaskManager(slots)
                                  .build());
    cluster.start();
  }

  /** Gives the rows of some events, and then nothing, so that the job can be checkpointed. */
  private static final class Rows implements FlatMapFunction<Long, Tuple2<String, byte[]>> {
    private static final long serialVersionUID = 1L;

    private final Query query;
    private final long end;

    Rows(Query query, long end) {
      this.query = query;
      this.end = end;
    }

    @Override
    public void flatMap(Long index, Collector<Tuple2<String, byte[]>> out)
        throws InterruptedException {
      if (index >= end) {
        Thread.sleep(10);
        return;
      }
      final Query.Row row = query.rowAt(index);
      if (row != null) {
        out.collect(Tuple2.of(row.key, row.value));
      }
    }
  }

  private static final class Step extends RichFlatMapFunction<Tuple2<String, byte[]>, String> {
    private static final long serialVersionUID = 1L;

    private final Query query;
    private transient ValueState<byte[]> state;
    private transient Meter.Task meter;

    Step(Query query) {
      this.query = query;
    }

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("state", byte[].class));
      meter = new Meter.Task();
    }

    @Override
    public void flatMap(Tuple2<String, byte[]> row, Collector<String> out) throws Exception {
      final byte[] earlier = state.value();
      final byte[] next = query.nextState(earlier, row.f1);
      if (next != null) {
        state.update(next);
        out.collect(row.f0);
      }
      meter.count(earlier == null);
    }
  }

  /** `checkpoint` is null for a new state. `further` settings are for this job alone. */
  StreamExecutionEnvironment newEnvironment(String checkpoint, Map<String, String> further) {
    final Configuration config = Configuration.fromMap(settings);
    further.forEach(config::setString);
    if (checkpoint != null) {
      config.setString("execution.state-recovery.path", checkpoint);
      config.setString("execution.state-recovery.ignore-unclaimed-state", "true");
    }
    return new StreamExecutionEnvironment(config);
  }

  Meter submit(StreamExecutionEnvironment env) throws Exception {
    final Meter meter = new Meter();
    Meter.current = meter;
    job = cluster.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID();
    cluster.requestJobResult(job).thenRun(() -> meter.hasEnded = true);
    return meter;
  }

  Meter start(Sql query, long rows) throws Exception {
    final var env = newEnvironment(null, Map.of()).setParallelism(1);
    query.addTo(env, rows);
    return submit(env);
  }

  /** Runs the events from `first` up to `end`. */
  Meter start(Query query, long first, long end, int parallelism, String checkpoint)
      throws Exception {
    final var env = newEnvironment(checkpoint, Map.of()).setParallelism(parallelism);
    env.fromSequence(first, Long.MAX_VALUE)
        .uid("events from " + first)
        .setParallelism(1)
        .flatMap(new Rows(query, end))
        .setParallelism(1)
        .keyBy(row -> row.f0, Types.STRING)
        .flatMap(new Step(query))
        .uid("step")
        .sinkTo(new DiscardingSink<>());
    return submit(env);
  }

  /** Returns its path. */
  String checkpoint() throws Exception {
    return cluster.triggerCheckpoint(job).get();
  }

  /** Returns its path. */
  String savepoint() throws Exception {
    final String parent = folder.resolve("savepoints").toUri().toString();
    return cluster.triggerSavepoint(job, parent, false, SavepointFormatType.CANONICAL).get();
  }

  void cancel() throws Exception {
    if (!cluster.getJobStatus(job).get().isGloballyTerminalState()) {
      cluster.cancelJob(job).get();
    }
    awaitEnd();
  }

  /** Throws the job's failure, if it has had one. */
  void awaitEnd() throws Exception {
    final var failure = cluster.requestJobResult(job).get().getSerializedThrowable();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  void stop() throws Exception {
    cluster.close();
  }
}
