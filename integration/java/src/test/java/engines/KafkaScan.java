package engines;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowStore;

/** Jobs for Kafka Streams that scan a key's earlier rows of {@link Orders}, and add one. */
enum KafkaScan {
  WINDOW {
    @Override
    StoreBuilder<?> store() {
      return Stores.windowStoreBuilder(
          Stores.persistentWindowStore(Kafka.STORE, Duration.ofDays(1), Duration.ofHours(1), false),
          Serdes.String(), Serdes.ByteArray());
    }

    @Override
    @SuppressWarnings("unchecked")
    int scanAndAdd(StateStore store, Record<String, byte[]> row, long number) {
      final var windows = (WindowStore<String, byte[]>) store;
      // A row each millisecond, from the start of one segment.
      final int found = count(windows.fetch(row.key(), 0L, number));
      windows.put(row.key(), row.value(), number);
      return found;
    }
  },

  PREFIX_SCAN {
    @Override
    StoreBuilder<?> store() {
      return Kafka.keyValueStore();
    }

    @Override
    @SuppressWarnings("unchecked")
    int scanAndAdd(StateStore store, Record<String, byte[]> row, long number) {
      final var rows = (KeyValueStore<String, byte[]>) store;
      final int found = count(rows.prefixScan(row.key() + "/", new StringSerializer()));
      rows.put(row.key() + "/" + number, row.value());
      return found;
    }
  };

  static Query.Row rowAt(long index) {
    return new Query.Row(Orders.keyAt(index),
        Orders.textAt(index).substring(0, 100).getBytes(StandardCharsets.UTF_8));
  }

  abstract StoreBuilder<?> store();

  /** Returns the rows that it has found. */
  abstract int scanAndAdd(StateStore store, Record<String, byte[]> row, long number);

  static int count(KeyValueIterator<?, ?> rows) {
    try (rows) {
      int count = 0;
      for (; rows.hasNext(); rows.next()) {
        ++count;
      }
      return count;
    }
  }

  Processor<String, byte[], Void, Void> newStep() {
    return new Processor<>() {
      private StateStore store;
      private Meter.Task meter;
      private long rows;

      @Override
      public void init(ProcessorContext<Void, Void> context) {
        store = context.getStateStore(Kafka.STORE);
      }

      @Override
      public void process(Record<String, byte[]> row) {
        if (meter == null) {
          meter = new Meter.Task(); // Another thread may have called init().
        }
        final int found = scanAndAdd(store, row, ++rows);
        Meter.current.digest.addAndGet(found * rows);
        meter.count(found == 0);
      }
    };
  }
}
