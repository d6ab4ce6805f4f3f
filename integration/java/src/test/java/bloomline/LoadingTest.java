package bloomline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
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

  private static ClassLoader loaderOf(ClassLoader parent, Class<?>... jars) {
    final URL[] path = Stream.of(jars)
                           .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                           .toArray(URL[] ::new);
    return new URLClassLoader(path, parent);
  }

  private static ClassLoader newLoaderWithRocksDb() throws Exception {
    final ClassLoader loader = loaderOf(
        ClassLoader.getPlatformClassLoader(), RocksDB.class, BloomlineBudget.class, Job.class);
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

  /** As when each job's jar holds Bloomline, and the cluster has RocksDB. */
  @Test
  void aJobsClassLoaderIsCollected() throws Exception {
    final ClassLoader cluster = loaderOf(ClassLoader.getPlatformClassLoader(), RocksDB.class);
    cluster.loadClass(RocksDB.class.getName()).getMethod("loadLibrary").invoke(null);
    for (int jobs = 0; jobs < 2; ++jobs) {
      ClassLoader job = loaderOf(cluster, BloomlineBudget.class, Job.class);
      assertEquals(6, runJob(job), 0.3);
      final WeakReference<ClassLoader> watched = new WeakReference<>(job);
      job = null;
      for (int tries = 0; watched.get() != null; ++tries) {
        assertTrue(tries < 500, "the class loader is never collected");
        System.gc();
        Thread.sleep(20);
      }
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
