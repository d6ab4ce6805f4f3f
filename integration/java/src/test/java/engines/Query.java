package engines;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import org.apache.beam.sdk.nexmark.NexmarkConfiguration;
import org.apache.beam.sdk.nexmark.model.Event;
import org.apache.beam.sdk.nexmark.model.Person;
import org.apache.beam.sdk.nexmark.sources.generator.Generator;
import org.apache.beam.sdk.nexmark.sources.generator.GeneratorConfig;

/**
 * A stream of keyed rows, and what a job does with each key's state. It knows no engine. The
 * Nexmark queries have that benchmark's events, from Apache Beam's generator.
 */
enum Query {
  /** Passes the first of each UUID. One in twenty repeats any earlier one. */
  DEDUPE {
    @Override
    Row rowAt(long index) {
      final long number = index % 20 == 19 ? Math.floorMod(mixed(index), index) : index;
      return new Row(new UUID(mixed(number), mixed(~number)).toString(), new byte[] {1});
    }

    @Override
    byte[] nextState(byte[] state, byte[] value) {
      return state == null ? value : null;
    }
  },

  /** Joins each auction with its seller. */
  Q3 {
    @Override
    Row rowAt(long index) {
      final Event event = nexmarkAt(index);
      final Person person = event.newPerson;
      if (person != null) {
        final String fields = String.join(",", person.name, person.emailAddress, person.creditCard,
            person.city, person.state, person.extra);
        return new Row("" + person.id, amountAndText(1, fields));
      }
      return event.newAuction == null ? null : new Row("" + event.newAuction.seller, new byte[0]);
    }

    @Override
    byte[] nextState(byte[] state, byte[] value) {
      return value.length > 0 ? value : null;
    }
  },

  /** Keeps each auction's highest bid. */
  Q9 {
    @Override
    Row rowAt(long index) {
      final Event event = nexmarkAt(index);
      return event.bid == null
          ? null
          : new Row("" + event.bid.auction, amountAndText(event.bid.price, event.bid.extra));
    }

    @Override
    byte[] nextState(byte[] state, byte[] value) {
      final boolean wins =
          state == null || ByteBuffer.wrap(value).getLong() > ByteBuffer.wrap(state).getLong();
      return wins ? value : null;
    }
  },

  /** Keeps each bidder's last bid in each auction. */
  Q18 {
    @Override
    Row rowAt(long index) {
      final Event event = nexmarkAt(index);
      return event.bid == null ? null
                               : new Row(event.bid.bidder + "/" + event.bid.auction,
                                   amountAndText(event.bid.price, event.bid.extra));
    }

    @Override
    byte[] nextState(byte[] state, byte[] value) {
      return value;
    }
  };

  private static final GeneratorConfig NEXMARK =
      new GeneratorConfig(NexmarkConfiguration.DEFAULT, 0, 0, 0, 0);

  private static final ThreadLocal<Generator> GENERATOR = new ThreadLocal<>();

  /** One input. */
  static final class Row {
    final String key;
    final byte[] value;

    Row(String key, byte[] value) {
      this.key = key;
      this.value = value;
    }
  }

  /** Null if the query has no use for that event. */
  abstract Row rowAt(long index);

  /** Null leaves the state as it is. `state` is null for a new key. */
  abstract byte[] nextState(byte[] state, byte[] value);

  /** How many rows of the events from `first` up to `end` find no state, without any engine. */
  long newKeysIn(long first, long end) {
    final Map<String, byte[]> states = new HashMap<>();
    long count = 0;
    for (long index = 0; index < end; ++index) {
      final Row row = rowAt(index);
      if (row != null) {
        final byte[] state = states.get(row.key);
        count += state == null && index >= first ? 1 : 0;
        final byte[] next = nextState(state, row.value);
        if (next != null) {
          states.put(row.key, next);
        }
      }
    }
    return count;
  }

  private static Event nexmarkAt(long index) {
    if (GENERATOR.get() == null || GENERATOR.get().getNextEventId() != index) {
      GENERATOR.set(new Generator(NEXMARK.copyWith(0, NEXMARK.maxEvents, index)));
    }
    return GENERATOR.get().nextEvent().event;
  }

  private static byte[] amountAndText(long amount, String text) {
    final byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return ByteBuffer.allocate(Long.BYTES + bytes.length).putLong(amount).put(bytes).array();
  }

  private static long mixed(long number) {
    return new SplittableRandom(number).nextLong();
  }
}
