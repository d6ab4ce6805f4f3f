package engines;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.LongFunction;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** A Kafka broker on loopback, and Kafka Streams applications that read from it. */
final class Kafka {
  private static final String LOOPBACK = InetAddress.getLoopbackAddress().getHostAddress();
  static final String STORE = "state";

  private final String address = LOOPBACK + ":" + freePort();
  private final KafkaRaftServer broker;

  Kafka(Path folder) throws IOException {
    final String controller = LOOPBACK + ":" + freePort();
    final Properties config = new Properties();
    config.putAll(Map.of("process.roles", "broker,controller", "node.id", "1", "listeners",
        "PLAINTEXT://" + address + ",CONTROLLER://" + controller, "controller.listener.names",
        "CONTROLLER", "controller.quorum.voters", "1@" + controller, "log.dirs",
        folder.resolve("broker").toString(), "offsets.topic.replication.factor", "1",
        "offsets.topic.num.partitions", "1", "group.initial.rebalance.delay.ms", "0",
        "log.cleaner.backoff.ms", "3600000"));
    final Path file = folder.resolve("broker.properties");
    try (OutputStream out = Files.newOutputStream(file)) {
      config.store(out, null);
    }
    final String[] format = {"format", "-t", Uuid.randomUuid().toString(), "-c", file.toString()};
    StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream()));
    broker = new KafkaRaftServer(KafkaConfig.fromProps(config), Time.SYSTEM);
    broker.startup();
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  void createTopic(String topic, int partitions) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
      admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
    }
  }

  /** Writes the rows of the events from `first` up to `end`, and returns their number. */
  long produce(String topic, LongFunction<Query.Row> rowAt, long first, long end) {
    final Map<String, Object> config = Map.of("bootstrap.servers", address, "batch.size", 1 << 18);
    long rows = 0;
    try (KafkaProducer<String, byte[]> producer =
             new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer())) {
      for (long index = first; index < end; ++index) {
        final Query.Row row = rowAt.apply(index);
        if (row != null) {
          producer.send(new ProducerRecord<>(topic, row.key, row.value));
          ++rows;
        }
      }
    }
    return rows;
  }

  private static final class Step implements Processor<String, byte[], Void, Void> {
    private final Query query;
    private KeyValueStore<String, byte[]> store;
    private Meter.Task meter;

    Step(Query query) {
      this.query = query;
    }

    @Override
    public void init(ProcessorContext<Void, Void> context) {
      store = context.getStateStore(STORE);
    }

    @Override
    public void process(Record<String, byte[]> row) {
      if (meter == null) {
        meter = new Meter.Task(); // Another thread may have called init().
      }
      final byte[] earlier = store.get(row.key());
      final byte[] next = query.nextState(earlier, row.value());
      if (next != null) {
        store.put(row.key(), next);
      }
      meter.count(earlier == null);
    }
  }

  static StoreBuilder<?> keyValueStore() {
    return Stores.keyValueStoreBuilder(
        Stores.persistentKeyValueStore(STORE), Serdes.String(), Serdes.ByteArray());
  }

  /** Goes on where the application of that name has stopped, and counts in Meter.current. */
  KafkaStreams start(Query query, String name, Path state, Map<String, Object> further) {
    return start(query.name(), keyValueStore(), () -> new Step(query), name, state, further);
  }

  KafkaStreams start(String topic, StoreBuilder<?> store,
      ProcessorSupplier<String, byte[], Void, Void> step, String name, Path state,
      Map<String, Object> further) {
    Meter.current = new Meter();
    final StreamsBuilder builder = new StreamsBuilder();
    builder.addStateStore(store);
    builder.stream(topic, Consumed.with(Serdes.String(), Serdes.ByteArray())).process(step, STORE);
    final Properties config = new Properties();
    config.putAll(further);
    config.putAll(Map.of(
        "bootstrap.servers", address, "application.id", name, "state.dir", state.toString()));
    final KafkaStreams streams = new KafkaStreams(builder.build(), config);
    streams.start();
    return streams;
  }

  void stop() {
    broker.shutdown();
    broker.awaitShutdown();
  }
}
