package bloomline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;

/**
 * Each class loader has a copy of RocksDB and of Bloomline, as each job has in Flink. The copies
 * are of one release: two releases of rocksdbjni share some static data, and crash each other.
 */
class LoadingTest {
  @TempDir private Path folder;

  private static ClassLoader newLoaderWithRocksDb() throws Exception {
    final URL[] path = Stream.of(RocksDB.class, BloomlineBudget.class, Job.class)
                           .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                           .toArray(URL[] ::new);
    final ClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
    loader.loadClass(RocksDB.class.getName()).getMethod("loadLibrary").invoke(null);
    return loader;
  }

  @SuppressWarnings("unchecked")
  private double runJob(ClassLoader loader) throws Exception {
    final Object job = loader.loadClass(Job.class.getName()).getConstructor().newInstance();
    final String db = Files.createTempDirectory(folder, "db").toString();
    return ((ToDoubleFunction<String>) job).applyAsDouble(db);
  }

  @Test
  void eachClassLoaderBindsToItsOwnCopy() throws Exception {
    final ClassLoader first = newLoaderWithRocksDb();
    final ClassLoader second = newLoaderWithRocksDb();
    assertEquals(6, runJob(second), 0.3);
    for (final ClassLoader loader : List.of(newLoaderWithRocksDb(), first, second)) {
      assertEquals(6, runJob(loader), 0.3);
    }
  }

  @Test
  void anotherPlatformIsRefusedByName() throws Exception {
    final ClassLoader loader = newLoaderWithRocksDb();
    final String real = System.setProperty("os.arch", "aarch64");
    try {
      final String message =
          assertThrows(UnsupportedOperationException.class, () -> runJob(loader)).getMessage();
      assertTrue(message.matches(".*Linux x86-64.*this is RocksDB .* on Linux aarch64"), message);
    } finally {
      System.setProperty("os.arch", real);
    }
  }
}
