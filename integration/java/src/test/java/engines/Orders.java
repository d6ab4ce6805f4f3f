package engines;

import java.util.SplittableRandom;
import java.util.UUID;

/**
 * A stream in which every second row is a new order, and the others are events of earlier orders.
 * Nine in ten of those are among the last 5,000, and the rest of any age.
 */
final class Orders {
  static final int TEXT_LENGTH = 500;

  private Orders() {}

  static boolean isNew(long index) {
    return index % 2 == 0;
  }

  static String keyAt(long index) {
    final SplittableRandom random = new SplittableRandom(~index);
    final long latest = index / 2;
    final long ages = random.nextInt(10) > 0 ? Math.min(latest, 5000) : latest;
    final SplittableRandom order =
        new SplittableRandom(isNew(index) ? latest : latest - random.nextLong(ages + 1));
    return new UUID(order.nextLong(), order.nextLong()).toString();
  }

  /** Random letters, which Snappy and LZ4 cannot shrink. */
  static String textAt(long index) {
    final SplittableRandom random = new SplittableRandom(index);
    final char[] text = new char[TEXT_LENGTH];
    long bits = 0;
    for (int i = 0; i<text.length; ++i, bits>>>= 6) {
      bits = i % 10 == 0 ? random.nextLong() : bits;
      text[i] = (char) ('0' + (bits & 63));
    }
    return new String(text);
  }
}
