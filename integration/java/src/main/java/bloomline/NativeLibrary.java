package bloomline;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.rocksdb.BloomFilter;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;

/**
 * Loads the policy that was compiled for this class loader's RocksDB, and binds it to that copy.
 */
final class NativeLibrary {
  private static final List<String> RELEASES = List.of("9.7.3", "9.8.4", "10.1.3", "11.8.1");
  private static final String FLINKS_RELEASE = "8.10.0";

  /** The dependency's name that native/CMakeLists.txt gives each policy library. */
  private static final String PLACEHOLDER = "~".repeat(1024);

  private static boolean isLoaded;

  private NativeLibrary() {}

  /** Throws UnsupportedOperationException, at each call, if there is no policy for this RocksDB. */
  static synchronized void load() {
    if (isLoaded) {
      return;
    }
    RocksDB.loadLibrary();
    final String release = release();
    try {
      if (!isSupported(release)) {
        throw new UnsupportedOperationException(mismatch(release));
      }
      loadBytes(read("liblocator.so"));
      loadBytes(bind(read("librocksdb-" + release + ".so"), pathOfRocksDb()));
    } catch (IOException | UnsatisfiedLinkError error) {
      throw new UnsupportedOperationException(
          mismatch(release) + ", where its native code failed to load: " + error, error);
    }
    isLoaded = true;
  }

  private static String release() {
    try {
      return RocksDB.rocksdbVersion().toString();
    } catch (NoSuchMethodError error) {
      return "before 6.11";
    }
  }

  private static boolean isSupported(String release) {
    final boolean isFlinksFork = RocksDB.class.getResource("FlinkCompactionFilter.class") != null;
    final boolean isKnown =
        isFlinksFork ? FLINKS_RELEASE.equals(release) : RELEASES.contains(release);
    return isKnown && "Linux amd64".equals(platform()) && !Environment.isMuslLibc();
  }

  private static String platform() {
    return System.getProperty("os.name") + " " + System.getProperty("os.arch");
  }

  private static String mismatch(String release) {
    return "Bloomline supports rocksdbjni " + String.join(", ", RELEASES) + " and frocksdbjni "
        + FLINKS_RELEASE + ", on Linux x86-64 with glibc, and this is RocksDB " + release + " on "
        + platform();
  }

  private static byte[] pathOfRocksDb() throws IOException {
    try (BloomFilter madeByIt = new BloomFilter()) {
      final byte[] path = locate(madeByIt.getNativeHandle());
      if (path == null || path.length > PLACEHOLDER.length()) {
        throw new IOException("the path of RocksDB's library is unknown, or over 1024 bytes long");
      }
      return path;
    }
  }

  private static native byte[] locate(long filter);

  /**
   * Makes the library depend on the one at `path`. The dynamic loader finds that among those that
   * are loaded, even if its file is gone, and no other class loader's copy is affected.
   */
  private static byte[] bind(byte[] library, byte[] path) {
    final int at = new String(library, StandardCharsets.ISO_8859_1).indexOf(PLACEHOLDER);
    System.arraycopy(Arrays.copyOf(path, path.length + 1), 0, library, at, path.length + 1);
    return library;
  }

  private static byte[] read(String name) throws IOException {
    try (InputStream bytes = NativeLibrary.class.getResourceAsStream(name)) {
      if (bytes == null) {
        throw new IOException("the jar was built for another engine, and lacks " + name);
      }
      return bytes.readAllBytes();
    }
  }

  /** Uses the folder that rocksdbjni does, as the temporary one may forbid running code. */
  private static void loadBytes(byte[] library) throws IOException {
    final String chosen = System.getenv().getOrDefault("ROCKSDB_SHAREDLIB_DIR", "");
    final Path folder = Path.of(chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen);
    final Path file = Files.createTempFile(folder.toAbsolutePath(), "libbloomline", ".so");
    try {
      System.load(Files.write(file, library).toString());
    } finally {
      Files.delete(file);
    }
  }
}
