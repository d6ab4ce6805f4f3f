#ifndef BLOOMLINE_ROCKSDB_H_
#define BLOOMLINE_ROCKSDB_H_

// Bloomline's filter policies for RocksDB. Every call is thread-safe.
//
//   table.block_cache = rocksdb::NewLRUCache(1 << 30);
//   table.cache_index_and_filter_blocks = true;
//   options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
//   rocksdb::Status status =
//       bloomline::UseFilter("bloomline.budget", &options);
//
// A policy is described by a `spec`, the same text that option strings and
// OPTIONS files hold. docs/budget.md and docs/fixed-policies.md have the
// grammar.
//
//   bloomline.budget        Sizes itself as the database runs.
//   bloomline.auto:10       Sized by level.
//   bloomline.compact:10    The rate of a 10-bit Bloom filter, in less memory.
//   bloomline.bloom:0.1%    A Bloom filter with a false-positive rate of 0.1%.
//   bloomline.compact:10,L0:bloom:12,last:none,transform:ascii-lowercase

#include <rocksdb/filter_policy.h>
#include <rocksdb/memory_allocator.h>
#include <rocksdb/options.h>
#include <rocksdb/status.h>
#include <rocksdb/table.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#pragma GCC visibility push(default)

namespace bloomline {

// Not part of the API. The alias lets these headers compile against a RocksDB
// that was built under another namespace.
namespace rocksdb = ::ROCKSDB_NAMESPACE;

// Sets the filter policy of `*options`, and keeps its other table options. Call
// it after setting the table factory and the comparator. After an error,
// `*options` is unchanged.
//
// Returns InvalidArgument if the spec names no key transform, and either the
// comparator may find different bytes equal or the present policy has one. Also
// if the table factory is a wrapper of yours: wrap the result instead.
//
// For a budget, it does what UseBudget() does. All families and databases of
// the process that name the same size and floor share that budget.
rocksdb::Status UseFilter(const std::string& spec, rocksdb::Options* options);

// The same for any column family. Open the database with `*db_options`.
rocksdb::Status UseFilter(const std::string& spec,
                          rocksdb::DBOptions* db_options,
                          rocksdb::ColumnFamilyOptions* options);

// These two take no budget. Table options alone do not show the comparator, so
// their filters answer "maybe" until DB::Open(), a flush, a compaction or
// VerifyFilterPolicy() has shown it to be safe.
rocksdb::Status UseFilter(const std::string& spec,
                          rocksdb::ColumnFamilyOptions* options);
rocksdb::Status UseFilter(const std::string& spec,
                          rocksdb::BlockBasedTableOptions* options);

// Makes the policy alone. Its Name() and GetId() are `spec`. It also reads the
// filters that RocksDB's own Bloom and Ribbon policies wrote.
//
// Returns InvalidArgument for a bad spec, and NotSupported if the RocksDB
// library in this process is not the release that Bloomline was compiled for.
rocksdb::Status NewFilterPolicy(
    const std::string& spec,
    std::shared_ptr<const rocksdb::FilterPolicy>* policy);

// For a block cache of your own making. It starts each block on a cache line,
// so that a probe of the `bloom` layout reads one line instead of two.
std::shared_ptr<rocksdb::MemoryAllocator> NewAlignedAllocator();

// Lets option strings and OPTIONS files name our policies. Call it before
// loading either. Loading the shared library does so, as do the calls above
// that take a spec; calling it again is harmless.
rocksdb::Status RegisterFilterPolicies();

// RocksDB drops a mistyped or unregistered policy from an option string, an
// OPTIONS file or SetOptions() without an error, and may keep the earlier one.
// This returns NotFound unless `options` holds the policy with exactly this
// `spec`, or if that is a budget which is only half in force. It returns
// InvalidArgument if its comparator needs a key transform. For an
// open database, pass db->GetOptions(column_family).
rocksdb::Status VerifyFilterPolicy(const rocksdb::ColumnFamilyOptions& options,
                                   const std::string& spec);

// The same, but any policy of ours will do.
rocksdb::Status VerifyFilterPolicy(const rocksdb::ColumnFamilyOptions& options);

// Appends to the empty `*normal` a form of `key` that is the same for all keys
// that your comparator finds equal. It also gets prefixes, and is called from
// many threads at once.
using KeyTransform =
    std::function<void(std::string_view key, std::string* normal)>;

// Lets a spec say "transform:<name>" for the rest of the process. A name is
// made of letters, digits, '.', '_' and '-', and can be registered once. Each
// filter records a hash of the name, so rename a transform whenever its
// function changes, or old filters will miss keys. "ascii-lowercase" is built
// in, and names that start with "bloomline." are reserved for future built-ins.
// "transform:none" says that equal keys always have equal bytes.
rocksdb::Status RegisterKeyTransform(const std::string& name,
                                     KeyTransform transform);

}  // namespace bloomline

#pragma GCC visibility pop

#endif  // BLOOMLINE_ROCKSDB_H_
