package bloomline;

import java.nio.charset.StandardCharsets;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** One file of the even numbers, so that only a filter can rule out an odd one. */
final class Rows {
  static final int COUNT = 20_000;

  private Rows() {}

  static byte[] key(int number) {
    return Integer.toString(1_000_000 + number).getBytes(StandardCharsets.US_ASCII);
  }

  static void write(RocksDB db, ColumnFamilyHandle family) throws RocksDBException {
    for (int i = 0; i < COUNT; ++i) {
      db.put(family, key(2 * i), key(i));
    }
    try (FlushOptions flush = new FlushOptions()) {
      db.flush(flush.setWaitForFlush(true), family);
    }
  }

  static void readAll(RocksDB db, ColumnFamilyHandle family) throws RocksDBException {
    for (int i = 0; i < 2 * COUNT; ++i) {
      if (db.get(family, key(i)) == null == (i % 2 == 0)) {
        throw new AssertionError("a wrong answer for key " + i);
      }
    }
  }

  static double bitsPerKey(RocksDB db, ColumnFamilyHandle family) throws RocksDBException {
    final var files = db.getPropertiesOfAllTables(family).values();
    return 8.0 * files.stream().mapToLong(file -> file.getFilterSize()).sum()
        / files.stream().mapToLong(file -> file.getNumEntries()).sum();
  }
}
