package bloomline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.AbstractEventListener;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.ComparatorOptions;
import org.rocksdb.ConfigOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.Filter;
import org.rocksdb.FlushJobInfo;
import org.rocksdb.FlushOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.OptionsUtil;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Statistics;
import org.rocksdb.TickerType;
import org.rocksdb.util.IntComparator;

/** pom.xml runs this on each supported jar. */
class PolicyTest {
  private static final String COMPACT = "bloomline.compact:10";
  private static final String BUDGET = "bloomline.budget:6";

  @TempDir private Path folder;

  @BeforeAll
  static void loadRocksDb() {
    RocksDB.loadLibrary();
  }

  private static Options newOptions() {
    return new Options().setCreateIfMissing(true);
  }

  private static BlockBasedTableConfig newTable() {
    return new BlockBasedTableConfig().setOptimizeFiltersForMemory(false);
  }

  private static Options optionsWith(Filter filter) {
    return newOptions().setTableFormatConfig(newTable().setFilterPolicy(filter));
  }

  private RocksDB open(Options options, String name) throws RocksDBException {
    return RocksDB.open(options, folder.resolve(name).toString());
  }

  private static void assertRefused(
      Class<? extends Exception> type, String cause, Executable call) {
    final String message = assertThrows(type, call).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void keepsEveryKeyInLessMemoryAndRollsBack() throws RocksDBException {
    try (Statistics counts = new Statistics();
         Options options = optionsWith(new BloomlineFilter(COMPACT)).setStatistics(counts);
         RocksDB db = open(options, "db")) {
      final ColumnFamilyHandle family = db.getDefaultColumnFamily();
      BloomlineFilter.verify(options, COMPACT);
      BloomlineFilter.verify(db, family, COMPACT);
      Rows.write(db, family);
      Rows.readAll(db, family);
      assertEquals(7.07, Rows.bitsPerKey(db, family), 0.1);
      assertEquals(0.99 * Rows.COUNT, counts.getTickerCount(TickerType.BLOOM_FILTER_USEFUL), 70);
    }
    try (Filter bloom = new BloomFilter(); Options options = optionsWith(bloom);
         RocksDB db = open(options, "db")) {
      Rows.readAll(db, db.getDefaultColumnFamily());
      assertRefused(IllegalStateException.class, "bloomfilter",
          () -> BloomlineFilter.verify(db, db.getDefaultColumnFamily(), COMPACT));
    }
  }

  @Test
  void refusesMistakesWithTheirCause() {
    final var bad = IllegalArgumentException.class;
    assertRefused(bad, "from 1 to 64", () -> new BloomlineFilter("bloomline.auto:99"));
    assertRefused(bad, "\u00e9", () -> new BloomlineFilter("bloomline.\u00e9"));
    assertRefused(bad, "use BloomlineBudget", () -> new BloomlineFilter(BUDGET));
    assertRefused(bad, "512MiB", () -> new BloomlineBudget("bloomline.budget:1GB"));
    assertThrows(NullPointerException.class, () -> new BloomlineBudget(null));

    final BlockBasedTableConfig table = newTable();
    try (Options options = newOptions().setTableFormatConfig(table)) {
      table.setFilterPolicy(new BloomlineFilter(COMPACT));
      assertRefused(IllegalStateException.class, "no filter policy",
          () -> BloomlineFilter.verify(options, COMPACT));
    }
  }

  @Test
  void oneBudgetGoesToTheDatabaseThatMisses() throws RocksDBException {
    final BloomlineBudget budget = new BloomlineBudget(BUDGET);
    try (Statistics counts = new Statistics(); Options hotOptions = newOptions();
         Options coldOptions = newOptions()) {
      budget.apply(hotOptions.setStatistics(counts).setOptimizeFiltersForHits(true), newTable());
      budget.apply(coldOptions, newTable());
      assertFalse(hotOptions.optimizeFiltersForHits());
      try (RocksDB hot = open(hotOptions, "hot"); RocksDB cold = open(coldOptions, "cold")) {
        Rows.write(hot, hot.getDefaultColumnFamily());
        Rows.write(cold, cold.getDefaultColumnFamily());
        BloomlineFilter.verify(hot, hot.getDefaultColumnFamily(), BUDGET);
        long saved = 0;
        for (int round = 0; round < 3; ++round) {
          assertTrue(budget.usedBytes() <= budget.budgetBytes());
          Rows.readAll(hot, hot.getDefaultColumnFamily());
          saved = counts.getAndResetTickerCount(TickerType.BLOOM_FILTER_USEFUL);
        }
        // At the average of 6 bits per key, it would save 98% of the reads.
        assertTrue(saved > 0.995 * Rows.COUNT, "saved " + saved);
        assertEquals(2 * Rows.COUNT * 6 / 8, budget.budgetBytes());
      }
    }
    assertEquals(0, budget.usedBytes());
  }

  @Test
  void budgetServesNewFamiliesAndNeedsNoListener() throws RocksDBException {
    final BloomlineBudget budget = new BloomlineBudget(BUDGET);
    try (DBOptions options = new DBOptions().setCreateIfMissing(true);
         ColumnFamilyOptions family = new ColumnFamilyOptions()) {
      budget.apply(family, newTable());
      final var families =
          List.of(new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, family));
      try (RocksDB db = RocksDB.open(options, folder.toString(), families, new ArrayList<>())) {
        BloomlineFilter.verify(db, db.getDefaultColumnFamily(), BUDGET);
      }
      budget.apply(options);
      final List<ColumnFamilyHandle> handles = new ArrayList<>();
      try (RocksDB db = RocksDB.open(options, folder.toString(), families, handles)) {
        final var other = db.createColumnFamily(new ColumnFamilyDescriptor(Rows.key(0), family));
        BloomlineFilter.verify(db, other, BUDGET);
        Rows.write(db, other);
        Rows.readAll(db, other);
        assertEquals(6, 8.0 * budget.usedBytes() / Rows.COUNT, 0.1);
        other.close();
        assertRefused(
            IllegalStateException.class, "closed", () -> BloomlineFilter.verify(db, other, BUDGET));

        handles.get(0).close();
        BloomlineFilter.verify(db, null, BUDGET);
        try {
          BloomlineFilter.verify(db, handles.get(0), BUDGET);
        } catch (IllegalStateException refusal) { // Only Flink's jar can tell.
          assertTrue(refusal.getMessage().contains("closed"));
        }
      }
    }
  }

  @Test
  void aBudgetStaysWhenFlinkSetsItsCache() throws RocksDBException {
    final BloomlineBudget budget = new BloomlineBudget(BUDGET);
    try (LRUCache cache = new LRUCache(8 << 20);
         DBOptions options = new DBOptions().setCreateIfMissing(true);
         ColumnFamilyOptions family = new ColumnFamilyOptions()) {
      budget.apply(options);
      budget.apply(family, newTable().setBlockSize(1234));
      final var table = (BlockBasedTableConfig) family.tableFormatConfig();
      assertEquals(1234, table.blockSize());
      family.setTableFormatConfig(table.setBlockCache(cache)
                                      .setCacheIndexAndFilterBlocks(true)
                                      .setPinL0FilterAndIndexBlocksInCache(true));
      final var families =
          List.of(new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, family));
      try (RocksDB db = RocksDB.open(options, folder.toString(), families, new ArrayList<>())) {
        BloomlineFilter.verify(db, null, BUDGET);
        Rows.write(db, db.getDefaultColumnFamily());
        Rows.readAll(db, db.getDefaultColumnFamily());
        assertEquals(5.9, 8.0 * budget.usedBytes() / Rows.COUNT, 0.1);
        assertTrue(cache.getPinnedUsage() > 0.9 * budget.usedBytes());
      }
    }
  }

  @Test
  void seeksSkipTheFileThatHasNoRowForThem() throws RocksDBException {
    final BloomlineBudget budget = new BloomlineBudget(BloomlineBudget.AUTOMATIC);
    try (Options options = newOptions(); FlushOptions flush = new FlushOptions()) {
      budget.apply(options);
      try (RocksDB db = open(options, "db")) {
        Rows.write(db, db.getDefaultColumnFamily());
        for (int odd = 1; odd < 2 * Rows.COUNT; odd += 20) {
          db.put(Rows.key(odd), Rows.key(odd));
        }
        db.flush(flush.setWaitForFlush(true));
        for (int i = 0; i < 2 * Rows.COUNT; ++i) {
          final byte[] key = Rows.key(2 * (i * 7919 % Rows.COUNT));
          try (RocksIterator row = db.newIterator()) {
            row.seek(key);
            assertEquals(ByteBuffer.wrap(key), ByteBuffer.wrap(row.key()));
          }
        }
        final double saved = budget.report().get(Figure.SAVED_SEEK_READS);
        assertTrue(saved > 0.5, "saved " + saved);
      }
    }
  }

  @Test
  void oneCallSetsTheBudgetAndItsOptionsFileKeepsIt() throws RocksDBException {
    final BloomlineBudget budget = BloomlineBudget.shared(BloomlineBudget.AUTOMATIC);
    try (Options options = newOptions()) {
      budget.apply(options);
      try (RocksDB db = open(options, "db")) {
        Rows.write(db, db.getDefaultColumnFamily());
      }
    }
    final List<ColumnFamilyDescriptor> families = new ArrayList<>();
    try (ConfigOptions config = new ConfigOptions(); DBOptions loaded = new DBOptions()) {
      final String path = folder.resolve("db").toString();
      OptionsUtil.loadLatestOptions(config, path, loaded, families);
      assertEquals(1, loaded.listeners().size());
      try (RocksDB db = RocksDB.open(loaded, path, families, new ArrayList<>())) {
        BloomlineFilter.verify(db, null, BloomlineBudget.AUTOMATIC);
        Rows.readAll(db, db.getDefaultColumnFamily());
        assertEquals(1, budget.report().get(Figure.RESIZED_FILES));
        assertEquals(7.5, 8.0 * budget.usedBytes() / Rows.COUNT, 0.15);
      }
    }
  }

  @Test
  void aCustomComparatorNeedsATransform() {
    try (ComparatorOptions settings = new ComparatorOptions();
         IntComparator comparator = new IntComparator(settings);
         Options options = optionsWith(new BloomlineFilter(COMPACT))) {
      options.setComparator(comparator);
      assertRefused(RocksDBException.class, "transform:none", () -> open(options, "db"));
      assertRefused(IllegalArgumentException.class, "transform:none",
          () -> new BloomlineBudget(BUDGET).apply(options, newTable()));
      new BloomlineBudget(BUDGET + ",transform:none").apply(options, newTable());
      BloomlineFilter.verify(options, BUDGET + ",transform:none");
    }
  }

  @Test
  void otherListenersStayAndCanBeListed() throws RocksDBException {
    final AtomicInteger flushes = new AtomicInteger();
    final BloomlineBudget budget = new BloomlineBudget(BUDGET);
    final AbstractEventListener mine = new AbstractEventListener() {
      @Override
      public void onFlushBegin(RocksDB db, FlushJobInfo job) {
        flushes.incrementAndGet();
      }
    };
    try (Options options = newOptions().setListeners(List.of(mine))) {
      budget.apply(options, newTable());
      budget.apply(options, newTable());
      assertEquals(2, options.listeners().size());
      options.listeners().get(1).close();
      options.setListeners(options.listeners());
      try (RocksDB db = open(options, "db")) {
        Rows.write(db, db.getDefaultColumnFamily());
        BloomlineFilter.verify(db, db.getDefaultColumnFamily(), BUDGET);
      }
      assertEquals(1, flushes.get());

      mine.close();
      assertRefused(IllegalStateException.class, "closed",
          () -> new BloomlineBudget(BUDGET).apply(options, newTable()));
    }
  }

  @Test
  void closingAndCollectingInAnyOrderIsSafe() throws Exception {
    final Filter closedEarly = new BloomlineFilter(COMPACT);
    closedEarly.close();
    closedEarly.close();
    final Options options = optionsWith(closedEarly);
    final RocksDB fixed = open(options, "fixed");

    BloomlineBudget budget = new BloomlineBudget(BUDGET);
    final WeakReference<BloomlineBudget> watched = new WeakReference<>(budget);
    budget.apply(options, newTable());
    final RocksDB budgeted = open(options, "budgeted");
    final DBOptions kept = new DBOptions();
    budget.apply(kept);
    options.close();
    budget = null;
    for (int tries = 0; tries < 5 || watched.get() != null; ++tries) {
      assertTrue(tries < 500, "the budget is never collected");
      System.gc();
      Thread.sleep(20);
    }
    kept.setListeners(kept.listeners()).close();

    for (final RocksDB db : List.of(fixed, budgeted)) {
      final ColumnFamilyHandle family = db.getDefaultColumnFamily();
      Rows.write(db, family);
      Rows.readAll(db, family);
      assertEquals(db == fixed ? 7 : 16, Rows.bitsPerKey(db, family), 0.3);
      db.close();
      assertRefused(
          IllegalStateException.class, "closed", () -> BloomlineFilter.verify(db, family, COMPACT));
    }
    assertRefused(IllegalStateException.class, "closed",
        () -> new BloomlineBudget(BUDGET).apply(options, newTable()));
  }
}
