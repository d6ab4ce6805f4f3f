// The methods of Native.java. A handle is the address of what rocksdbjni's own
// classes hold: a shared_ptr for a filter or a listener, and otherwise the
// object itself.

#include <jni.h>

#include <exception>
#include <iterator>
#include <memory>
#include <string>

#include "api/registration.h"
#include "bloomline/rocksdb_budget.h"
#include "budget/budget_report.h"
#include "budget/listener.h"
#include "budget/table_factory.h"
#include "flink_prefixes.h"

namespace bloomline::java {
namespace {

using FilterHandle = std::shared_ptr<const rocksdb::FilterPolicy>;
using ListenerHandle = std::shared_ptr<rocksdb::EventListener>;
using BudgetHandle = std::shared_ptr<FilterBudget>;

constexpr char kBadArgument[] = "java/lang/IllegalArgumentException";
constexpr char kBadState[] = "java/lang/IllegalStateException";

template <typename Object>
Object& At(jlong handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): JNI passes pointers as numbers.
  return *reinterpret_cast<Object*>(handle);
}

template <typename Handle>
jlong NewHandle(Handle handle) {
  return reinterpret_cast<jlong>(new Handle(std::move(handle)));
}

// An empty result, for lack of memory, is then refused as a spec.
std::string ToString(JNIEnv* java, jstring text) {
  const char* const bytes = java->GetStringUTFChars(text, nullptr);
  if (bytes == nullptr) return "";
  std::string copy = bytes;
  java->ReleaseStringUTFChars(text, bytes);
  return copy;
}

void Throw(JNIEnv* java, const char* type, const char* cause) {
  if (java->ExceptionCheck() == JNI_TRUE) return;
  if (jclass found = java->FindClass(type)) java->ThrowNew(found, cause);
}

// Runs `call`, which may set a result. An error status is thrown as `type`.
template <typename Call>
jlong Guard(JNIEnv* java, const char* type, const Call& call) noexcept {
  jlong result = 0;
  try {
    const rocksdb::Status status = call(&result);
    if (!status.ok()) Throw(java, type, status.getState());
  } catch (const std::exception& error) {
    Throw(java, "java/lang/RuntimeException", error.what());
  }
  return result;
}

// The layout of rocksdbjni's JniCallback. Options.listeners() takes every
// listener for one of its own, and reads the Java object that lies before it.
struct JavaCallback {
  explicit JavaCallback(jweak java_object) : object(java_object) {}
  virtual ~JavaCallback() = default;

  JavaVM* unused = nullptr;
  jweak object;
};

// It hears of events in C++, so RocksDB's threads never call into Java.
struct JavaListener final : JavaCallback, internal::BudgetListener {
  explicit JavaListener(jweak java_object = nullptr)
      : JavaCallback(java_object) {}
};

}  // namespace

extern "C" {

// A listener that is loaded by name must have the layout of Java's too. The
// latest library of factories is asked first.
JNIEXPORT jint JNI_OnLoad(JavaVM* /*machine*/, void* /*reserved*/) {
  if (!RegisterFilterPolicies().ok()) return JNI_ERR;
  internal::AddListenerFactory<JavaListener>(
      *rocksdb::ObjectRegistry::Default()->AddLibrary("bloomline.java"));
  return JNI_VERSION_10;
}

JNIEXPORT jlong Java_bloomline_Native_newFilter(JNIEnv* java, jclass /*type*/,
                                                jstring spec) {
  return Guard(java, kBadArgument, [&](jlong* result) {
    FilterHandle filter;
    rocksdb::Status status = NewFilterPolicy(ToString(java, spec), &filter);
    if (status.ok()) *result = NewHandle(filter);
    return status;
  });
}

JNIEXPORT jlong Java_bloomline_Native_newBudget(JNIEnv* java, jclass /*type*/,
                                                jstring spec,
                                                jboolean is_shared) {
  return Guard(java, kBadArgument, [&](jlong* result) {
    BudgetHandle budget;
    rocksdb::Status status =
        (is_shared == JNI_TRUE ? GetSharedBudget : NewFilterBudget)(
            ToString(java, spec), &budget);
    if (status.ok()) *result = NewHandle(budget);
    return status;
  });
}

// The weak reference is never deleted, as RocksDB may drop the listener on a
// thread that Java does not know. That leaks one word for each database.
JNIEXPORT jlong Java_bloomline_Native_newListener(JNIEnv* java, jclass /*type*/,
                                                  jobject listener) {
  return Guard(java, kBadState, [&](jlong* result) {
    *result = NewHandle<ListenerHandle>(
        std::make_shared<JavaListener>(java->NewWeakGlobalRef(listener)));
    return rocksdb::Status::OK();
  });
}

JNIEXPORT void Java_bloomline_Native_useBudget(JNIEnv* java, jclass /*type*/,
                                               jlong budget, jlong options,
                                               jboolean is_whole_database) {
  Guard(java, kBadArgument, [&](jlong* /*result*/) {
    rocksdb::Options* const whole = is_whole_database == JNI_TRUE
                                        ? &At<rocksdb::Options>(options)
                                        : nullptr;
    return internal::PutUnderBudget(
        *At<BudgetHandle>(budget), whole, rocksdb::kDefaultColumnFamilyName,
        whole != nullptr ? whole : &At<rocksdb::ColumnFamilyOptions>(options));
  });
}

// Takes over `factory`, and the caller takes over the result.
JNIEXPORT jlong Java_bloomline_Native_wrapTableFactory(JNIEnv* java,
                                                       jclass /*type*/,
                                                       jlong budget,
                                                       jlong factory) {
  return Guard(java, kBadArgument, [&](jlong* result) {
    rocksdb::ColumnFamilyOptions options;
    options.table_factory.reset(&At<rocksdb::TableFactory>(factory));
    std::unique_ptr<rocksdb::TableFactory> wrapped;
    rocksdb::Status status = internal::NewBudgetTableFactory(
        *At<BudgetHandle>(budget), nullptr, rocksdb::kDefaultColumnFamilyName,
        options, &wrapped);
    *result = reinterpret_cast<jlong>(wrapped.release());
    return status;
  });
}

JNIEXPORT jboolean Java_bloomline_Native_useFlinkPrefixes(JNIEnv* java,
                                                          jclass /*type*/,
                                                          jlong family_options,
                                                          jint key_group_bytes,
                                                          jint key_format) {
  return Guard(
             java, kBadState,
             [&](jlong* result) {
               auto& options = At<rocksdb::ColumnFamilyOptions>(family_options);
               // Only our table reader limits which seeks are filtered, so a
               // memtable must not use the prefixes.
               if (options.prefix_extractor == nullptr &&
                   options.comparator == rocksdb::BytewiseComparator() &&
                   options.memtable_factory->IsInstanceOf("SkipListFactory") &&
                   options.memtable_prefix_bloom_size_ratio == 0 &&
                   internal::PrivateClassMismatch() == nullptr) {
                 options.prefix_extractor = std::make_shared<FlinkPrefixes>(
                     key_group_bytes, key_format);
                 *result = 1;
               }
               return rocksdb::Status::OK();
             }) != 0
             ? JNI_TRUE
             : JNI_FALSE;
}

// In the order of Figure.java.
JNIEXPORT jdoubleArray Java_bloomline_Native_report(JNIEnv* java,
                                                    jclass /*type*/,
                                                    jlong budget) {
  jdoubleArray array = nullptr;
  Guard(java, kBadState, [&](jlong* /*result*/) {
    const BudgetReport it =
        internal::ReportOn(*At<BudgetHandle>(budget), nullptr);
    const jdouble values[] = {static_cast<double>(it.used_bytes),
                              static_cast<double>(it.budget_bytes),
                              static_cast<double>(it.files),
                              static_cast<double>(it.resized_files),
                              static_cast<double>(it.bloomline_files),
                              static_cast<double>(it.lookups),
                              it.wasted_reads,
                              it.earlier_wasted_reads,
                              it.wasted_reads_in_twice,
                              it.wasted_reads_in_half,
                              it.reloads,
                              it.reloaded_bytes,
                              static_cast<double>(it.seek_filter_bytes),
                              static_cast<double>(it.seeks),
                              it.wasted_seek_reads,
                              it.wasted_seek_reads_in_twice,
                              it.saved_seek_reads};
    array = java->NewDoubleArray(std::size(values));
    if (array != nullptr) {
      java->SetDoubleArrayRegion(array, 0, std::size(values), values);
    }
    return rocksdb::Status::OK();
  });
  return array;
}

JNIEXPORT void Java_bloomline_Native_verifyOptions(JNIEnv* java,
                                                   jclass /*type*/,
                                                   jlong family_options,
                                                   jstring spec) {
  Guard(java, kBadState, [&](jlong* /*result*/) {
    return VerifyFilterPolicy(At<rocksdb::ColumnFamilyOptions>(family_options),
                              ToString(java, spec));
  });
}

JNIEXPORT void Java_bloomline_Native_verifyDatabase(JNIEnv* java,
                                                    jclass /*type*/, jlong db,
                                                    jlong family,
                                                    jstring spec) {
  Guard(java, kBadState, [&](jlong* /*result*/) {
    auto& open = At<rocksdb::DB>(db);
    auto* const handle = family == 0 ? open.DefaultColumnFamily()
                                     : &At<rocksdb::ColumnFamilyHandle>(family);
    return VerifyFilterPolicy(open.GetOptions(handle), ToString(java, spec));
  });
}

JNIEXPORT void Java_bloomline_Native_freeFilter(JNIEnv* /*java*/,
                                                jclass /*type*/, jlong filter) {
  delete &At<FilterHandle>(filter);
}

JNIEXPORT void Java_bloomline_Native_freeListener(JNIEnv* /*java*/,
                                                  jclass /*type*/,
                                                  jlong listener) {
  delete &At<ListenerHandle>(listener);
}

JNIEXPORT void Java_bloomline_Native_freeBudget(JNIEnv* /*java*/,
                                                jclass /*type*/, jlong budget) {
  delete &At<BudgetHandle>(budget);
}

}  // extern "C"

}  // namespace bloomline::java
