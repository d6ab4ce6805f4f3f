// Finds the copy of RocksDB that a class loader uses. It refers to nothing of
// RocksDB's, so it can be loaded before the policy.

#include <dlfcn.h>
#include <jni.h>

#include <cstring>

// `filter` is the handle of an org.rocksdb.Filter: the address of a shared_ptr
// to an object, whose virtual table lies in the library that made it. Returns
// that library's path as the dynamic loader knows it, or null.
extern "C" JNIEXPORT jbyteArray Java_bloomline_NativeLibrary_locate(
    JNIEnv* java, jclass /*type*/, jlong filter) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): JNI passes pointers as numbers.
  const void* const virtual_table = **reinterpret_cast<void***>(filter);
  Dl_info library;
  if (dladdr(virtual_table, &library) == 0) return nullptr;
  const auto size = static_cast<jsize>(std::strlen(library.dli_fname));
  jbyteArray path = java->NewByteArray(size);
  if (path != nullptr) {
    java->SetByteArrayRegion(path, 0, size,
                             reinterpret_cast<const jbyte*>(library.dli_fname));
  }
  return path;
}
