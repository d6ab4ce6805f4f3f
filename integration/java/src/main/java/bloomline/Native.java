package bloomline;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.LongConsumer;
import org.rocksdb.AbstractEventListener;
import org.rocksdb.AbstractImmutableNativeReference;

/** The calls of native/jni.cc. {@link NativeLibrary#load} must come first. */
final class Native {
  private static final Cleaner CLEANER = Cleaner.create();

  private Native() {}

  /**
   * RocksDB's Java classes pass on a handle without asking whether its object was closed. So ours
   * ignore close(), and free a handle only when nothing can reach its owner.
   */
  static void freeWhenUnreachable(Object owner, long handle, LongConsumer free) {
    CLEANER.register(owner, () -> free.accept(handle));
  }

  /** A static map would do too, but its stale entries would keep this class loader alive. */
  static void keepWhileReachable(Object owner, Object kept) {
    CLEANER.register(owner, () -> Reference.reachabilityFence(kept));
  }

  static void requireOpen(AbstractImmutableNativeReference object, String name) {
    if (object == null || !object.isOwningHandle()) {
      throw new IllegalStateException(name + " is null or has been closed");
    }
  }

  static native long newFilter(String spec);

  static native long newBudget(String spec, boolean isShared);

  static native long newListener(AbstractEventListener listener);

  static native void useBudget(long budget, long options, boolean isWholeDatabase);

  static native long wrapTableFactory(long budget, long factory);

  static native boolean useFlinkPrefixes(long familyOptions, int keyGroupBytes, int keyFormat);

  static native double[] report(long budget);

  static native void verifyOptions(long familyOptions, String spec);

  static native void verifyDatabase(long db, long family, String spec);

  static native void freeFilter(long filter);

  static native void freeListener(long listener);

  static native void freeBudget(long budget);
}
