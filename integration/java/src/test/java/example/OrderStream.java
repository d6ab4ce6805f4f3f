package example;

import java.util.SplittableRandom;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.TimestampedKeyValueStore;
import org.apache.kafka.streams.state.ValueAndTimestamp;

/**
 * Drops repeated orders, and keeps the others. An input record stands for a batch of new orders,
 * as the test driver commits after each. The output is the number of orders that were lost.
 */
final class OrderStream implements Processor<String, Long, String, Long> {
  static final int BATCH = 4000;

  private ProcessorContext<String, Long> context;
  private TimestampedKeyValueStore<Long, Long> seen; // Asked about each order, so nearly all miss.
  private TimestampedKeyValueStore<Long, Long> lines; // Three for each order, and seldom read.

  static Topology topology() {
    final StreamsBuilder builder = new StreamsBuilder();
    for (final String name : new String[] {"seen", "lines"}) {
      final var files = Stores.persistentTimestampedKeyValueStore(name);
      builder.addStateStore(
          Stores.timestampedKeyValueStoreBuilder(files, Serdes.Long(), Serdes.Long())
              .withLoggingDisabled());
    }
    builder.stream("batches", Consumed.with(Serdes.String(), Serdes.Long()))
        .process(OrderStream::new, "seen", "lines")
        .to("lost", Produced.with(Serdes.String(), Serdes.Long()));
    return builder.build();
  }

  @Override
  public void init(ProcessorContext<String, Long> given) {
    context = given;
    seen = given.getStateStore("seen");
    lines = given.getStateStore("lines");
  }

  /** The key "write" takes a batch's orders, and "check" looks for them again. */
  @Override
  public void process(Record<String, Long> batch) {
    final SplittableRandom orders = new SplittableRandom(batch.value());
    final var value = ValueAndTimestamp.make(batch.value(), batch.timestamp());
    long lost = 0;
    for (int i = 0; i < BATCH; ++i) {
      final long order = orders.nextLong();
      if ("check".equals(batch.key())) {
        lost += seen.get(order) == null || lines.get(order + 2) == null ? 1 : 0;
      } else if (seen.get(order) == null) {
        seen.put(order, value);
        for (int line = 0; line < 3; ++line) {
          lines.put(order + line, value);
        }
      }
    }
    context.forward(batch.withValue(lost));
  }
}
