package engines;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.rocksdb.PerfContext;
import org.rocksdb.PerfLevel;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** What a job's rows have cost. The engines run in this process, one job at a time. */
final class Meter {
  /** The job that is running. */
  static volatile Meter current = new Meter();

  private static final long MOST_BYTES = 200L << 30;

  private static final int ROWS_PER_READING = 25_000;

  /** RocksDB counts blocks for each thread, but gives out the counters only through a database. */
  private static RocksDB anyDatabase;

  final AtomicLong rows = new AtomicLong();
  final AtomicLong newKeys = new AtomicLong();
  /** Equal if two jobs had the same results. */
  final AtomicLong digest = new AtomicLong();
  final AtomicLong blockReads = new AtomicLong();
  final AtomicLong blockBytes = new AtomicLong();
  final AtomicLong taskNanos = new AtomicLong();

  volatile boolean hasEnded;

  /** Reads the counters of the thread that makes it. */
  static final class Task {
    /** Flink's RocksDB counts no blocks, but its tasks read nothing else. Kafka's read sockets. */
    private static final boolean COUNTS_SYSTEM_CALLS =
        RocksDB.class.getResource("FlinkCompactionFilter.class") != null;

    private final Meter meter = current;
    private final PerfContext blocks = COUNTS_SYSTEM_CALLS ? null : countBlocks();
    private final long[] first = read();
    private long[] earlier = read();
    /** A reading of /proc takes system calls itself, which are no block reads. */
    private final long readsPerReading = earlier[0] - first[0];
    private long rows;

    void count(boolean isNewKey) {
      if (++rows % ROWS_PER_READING == 0) {
        addCosts();
      }
      meter.newKeys.addAndGet(isNewKey ? 1 : 0);
      meter.rows.incrementAndGet();
    }

    /** These two are for a task that does not see each row. */
    void advanceTo(long row) {
      if (row >= rows + ROWS_PER_READING) {
        addCosts();
        rows = row;
        meter.rows.set(row);
      }
    }

    void finish(long allRows, long digest) {
      addCosts();
      meter.digest.set(digest);
      meter.rows.set(allRows);
    }

    private void addCosts() {
      final long[] now = read();
      meter.blockReads.addAndGet(now[0] - earlier[0] - readsPerReading);
      meter.blockBytes.addAndGet(now[1] - earlier[1]);
      meter.taskNanos.addAndGet(now[2] - earlier[2]);
      earlier = now;
    }

    private long[] read() {
      final long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      return blocks == null
          ? new long[] {ioOfThisThread("syscr"), ioOfThisThread("rchar"), nanos}
          : new long[] {blocks.getBlockReadCount(), blocks.getBlockReadByte(), nanos};
    }
  }

  private static synchronized PerfContext countBlocks() {
    try {
      if (anyDatabase == null) {
        final Path folder = Path.of(System.getProperty("java.io.tmpdir"));
        anyDatabase = RocksDB.open(Files.createTempDirectory(folder, "counters").toString());
      }
    } catch (RocksDBException | IOException error) {
      throw new IllegalStateException(error);
    }
    anyDatabase.setPerfLevel(PerfLevel.ENABLE_COUNT);
    return anyDatabase.getPerfContext();
  }

  /** False if the time runs out first, or the job thrashes or ends. */
  boolean awaitRows(long count, long seconds) throws InterruptedException {
    final long start = System.nanoTime();
    while (rows.get() < count && !hasEnded && blockBytes.get() < MOST_BYTES
        && System.nanoTime() - start < seconds * 1e9) {
      Thread.sleep(20);
    }
    return rows.get() >= count;
  }

  /** A counter that Linux keeps of this thread's reads. */
  private static long ioOfThisThread(String counter) {
    try {
      return Files.readAllLines(Path.of("/proc/thread-self/io"))
          .stream()
          .filter(line -> line.startsWith(counter + ":"))
          .mapToLong(line -> Long.parseLong(line.split(" ")[1]))
          .sum();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
