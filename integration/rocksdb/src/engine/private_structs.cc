// Checks our declarations of RocksDB's private classes against its real
// objects. No pointer is followed, and no method called, before it is checked.

#include "engine/private_structs.h"

#include <rocksdb/sst_file_reader.h>
#include <rocksdb/sst_file_writer.h>
#include <rocksdb/statistics.h>

#include <cstring>
#include <utility>

#include "engine/forwarding_cache.h"
#include "engine/forwarding_table_factory.h"

// A symbol's name holds its parameters, so each of these is null unless RocksDB
// has that very method.
#pragma GCC visibility push(default)
namespace ROCKSDB_NAMESPACE {

class BlockBasedTable {
 public:
  __attribute__((weak)) Status Get(const ReadOptions&, const Slice&,
                                   GetContext*, const SliceTransform*, bool);
  __attribute__((weak)) void MultiGet(const ReadOptions&,
                                      const MultiGetContext::Range*,
                                      const SliceTransform*, bool);
  __attribute__((weak)) Status VerifyChecksum(
      const ReadOptions&, TableReaderCaller BLOOMLINE_LAST_FROM_10_8(bool));
};

class BlockBasedTableIterator {
 public:
  __attribute__((weak)) void Seek(const Slice&);
  // The later methods are inline, and many builds do not export those.
  __attribute__((weak)) void Prev();
};

}  // namespace ROCKSDB_NAMESPACE
#pragma GCC visibility pop

namespace bloomline::internal {
namespace {

// In the Itanium C++ ABI, a pointer to a method starts with its address, or if
// the method is virtual, with its offset in the vtable and a flag in bit 0.
template <typename Method>
uintptr_t FirstWordOf(Method method) {
  uintptr_t word = 0;
  std::memcpy(&word, &method, sizeof(word));
  return word;
}

template <typename Ours, typename Theirs>
bool HasInSlot(const void* object, Ours ours, Theirs theirs) {
  const uintptr_t* const vtable = *static_cast<const uintptr_t* const*>(object);
  return vtable[FirstWordOf(ours) / sizeof(uintptr_t)] == FirstWordOf(theirs);
}

// An SstFileWriter or SstFileReader is a pointer to its state, which includes
// its options and its comparator.
template <typename Owner>
bool LiesInStateOf(const Owner& owner, const void* field) {
  constexpr uintptr_t kMostStateBytes = 16 << 10;
  static_assert(sizeof(Owner) == sizeof(uintptr_t));
  return reinterpret_cast<uintptr_t>(field) -
             *reinterpret_cast<const uintptr_t*>(&owner) <
         kMostStateBytes;
}

class BuilderCheck final : public rocksdb::FilterPolicy {
 public:
  const char* Name() const override { return "bloomline.check"; }
  const char* CompatibilityName() const override { return Name(); }

  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& context) const override {
    const InternalKeyOrder* const found = FieldAfter(context.table_options);
    has_passed = LiesInStateOf(*writer, found) &&
                 found->user_comparator == rocksdb::BytewiseComparator();
    return nullptr;
  }

  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& /*block*/) const override {
    return nullptr;
  }

  const rocksdb::SstFileWriter* writer = nullptr;
  mutable bool has_passed = false;
};

// A build with USE_COROUTINES has more methods before VerifyChecksum().
bool MethodsMatch(TableReader& reader) {
  using rocksdb::BlockBasedTable;
  using rocksdb::BlockBasedTableIterator;
  if (!HasInSlot(&reader, &TableReader::Get, &BlockBasedTable::Get) ||
      !HasInSlot(&reader, &TableReader::MultiGet, &BlockBasedTable::MultiGet) ||
      !HasInSlot(&reader, &TableReader::VerifyChecksum,
                 &BlockBasedTable::VerifyChecksum) ||
      FirstWordOf(&rocksdb::Arena::AllocateAligned) == 0) {
    return false;
  }
  const rocksdb::ReadOptions read;
  const std::unique_ptr<InternalIterator> rows(
      reader.NewIterator(read, nullptr, nullptr, /*skip_filters=*/true,
                         rocksdb::kSSTFileReader, 0, false));
  return HasInSlot(rows.get(), &InternalIterator::Seek,
                   &BlockBasedTableIterator::Seek) &&
         HasInSlot(rows.get(), &InternalIterator::Prev,
                   &BlockBasedTableIterator::Prev);
}

class ReaderCheck final : public ForwardingTableFactory {
 public:
  using ForwardingTableFactory::ForwardingTableFactory;
  using TableFactory::NewTableReader;

  rocksdb::Status NewTableReader(
      const rocksdb::ReadOptions& read,
      const rocksdb::TableReaderOptions& given,
      std::unique_ptr<rocksdb::RandomAccessFileReader>&& file, uint64_t size,
      std::unique_ptr<rocksdb::TableReader>* reader,
      bool prefetch) const override {
    const TableReaderOptions& fields = TableReaderOptions::Of(given);
    options_match =
        fields.level == -1 && fields.cur_file_num == 0 &&
        LiesInStateOf(*owner, fields.ioptions) &&
        LiesInStateOf(*owner, fields.env_options) &&
        LiesInStateOf(*owner, fields.internal_comparator) &&
        fields.comparator() == options->comparator &&
        fields.ioptions->env == options->env &&
        fields.ioptions->info_log == options->info_log &&
        fields.ioptions->statistics == options->statistics &&
        fields.ioptions->db_paths.size() == options->db_paths.size() &&
        fields.cur_db_session_id.empty() && !fields.is_private_reader();
    rocksdb::Status status = inner().NewTableReader(
        read, given, std::move(file), size, reader, prefetch);
    methods_match = status.ok() && MethodsMatch(**FromRocksDb(reader));
    return status;
  }

  const rocksdb::SstFileReader* owner = nullptr;
  const rocksdb::Options* options = nullptr;
  mutable bool options_match = false;
  mutable bool methods_match = false;
};

const char* FindMismatch() {
  constexpr char kPath[] = "/check.sst";
  const std::unique_ptr<rocksdb::Env> env(
      rocksdb::NewMemEnv(rocksdb::Env::Default()));
  BuilderCheck builder_check;
  rocksdb::BlockBasedTableOptions table;
  table.no_block_cache = true;
  table.filter_policy = Unowned(&builder_check);
  ReaderCheck reader_check(std::unique_ptr<rocksdb::TableFactory>(
      rocksdb::NewBlockBasedTableFactory(table)));

  rocksdb::Options options;
  options.env = env.get();
  options.compression = rocksdb::kNoCompression;
  options.table_factory = Unowned(&reader_check);
  options.statistics = rocksdb::CreateDBStatistics();
  options.db_paths.resize(3);
  rocksdb::SstFileWriter writer({}, options);
  builder_check.writer = &writer;
  if (!env->NewLogger("/log", &options.info_log).ok() ||
      !writer.Open(kPath).ok() || !writer.Put("key", "").ok() ||
      !writer.Finish().ok() || !builder_check.has_passed) {
    return "this RocksDB's table builder is not the one that Bloomline knows";
  }

  rocksdb::SstFileReader reader(options);
  reader_check.owner = &reader;
  reader_check.options = &options;
  if (!reader.Open(kPath).ok() || !reader_check.options_match) {
    return "this RocksDB's private options are not those that Bloomline knows";
  }
  return reader_check.methods_match
             ? nullptr
             : "this RocksDB's table reader is not the one that Bloomline "
               "knows: it was built with USE_COROUTINES or hidden symbols, or "
               "is a fork";
}

}  // namespace

const char* PrivateClassMismatch() {
  static const char* const mismatch = FindMismatch();
  return mismatch;
}

}  // namespace bloomline::internal
