#include "engine/filter_blocks.h"

#include <rocksdb/sst_file_reader.h>

#include <utility>

#include "engine/intercepting_cache.h"
#include "engine/stock_policy.h"

namespace bloomline::internal {
namespace {

// Making default options creates a block cache, which takes longer than reading
// a small filter. So these are made once, and copied.
const rocksdb::Options& DefaultOptions() {
  static const auto* const options = new rocksdb::Options;
  return *options;
}

// Serves one SstFileReader as it opens its file. RocksDB then looks up each
// filter block in its cache, and after a miss reads it and shows it to the
// policy. So this cache learns the key, and ShowingPolicy the bytes.
class SingleOpenCache final : public InterceptingCache {
 public:
  explicit SingleOpenCache(const FilterBlockVisitor& visitor)
      : InterceptingCache(UnusedTarget()), visitor_(visitor) {}

  void Show(const rocksdb::Slice& block) {
    if (!awaited_key_.empty()) {
      visitor_.visit(std::exchange(awaited_key_, {}), block.ToStringView());
    }
  }

 private:
  static rocksdb::Cache& UnusedTarget() {
    static const auto* const cache = new std::shared_ptr<rocksdb::Cache>(
        rocksdb::NewLRUCache(/*capacity=*/0, /*num_shard_bits=*/0));
    return **cache;
  }

  Handle* Find(const Request& request) override {
    awaited_key_.clear();
    if (request.role == Role::kFilterMetaBlock) return nullptr;
    if (request.role == Role::kFilterBlock &&
        (!visitor_.wants || visitor_.wants(request.key))) {
      awaited_key_ = request.key.ToString();
      return nullptr;
    }
    // Any other block is "found" empty. That saves its read, and RocksDB has
    // no keys to compare, so it needs no comparator of the user's.
    constexpr std::string_view kOneRestartAndNoEntries("\0\0\0\0\1\0\0\0", 8);
    return Give(request.Parse(kOneRestartAndNoEntries));
  }

  bool Withholds(const Offer& /*offer*/) override { return true; }

  const FilterBlockVisitor& visitor_;
  std::string awaited_key_;
};

class ShowingPolicy final : public rocksdb::FilterPolicy {
 public:
  explicit ShowingPolicy(SingleOpenCache& cache) : cache_(cache) {}

  const char* Name() const override { return "bloomline.showing"; }
  const char* CompatibilityName() const override {
    return StockPolicy().CompatibilityName();
  }

  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& /*context*/) const override {
    return nullptr;
  }

  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override {
    cache_.Show(block);
    return nullptr;
  }

 private:
  SingleOpenCache& cache_;
};

// SstFileReader asks for a prefetch, which reads the last 512 KiB of the file.
// This factory ignores that request.
class NoPrefetchFactory final : public rocksdb::TableFactory {
 public:
  explicit NoPrefetchFactory(const rocksdb::BlockBasedTableOptions& table)
      : tables_(rocksdb::NewBlockBasedTableFactory(table)) {}

  const char* Name() const override { return "bloomline.no_prefetch"; }

  using TableFactory::NewTableReader;
  rocksdb::Status NewTableReader(
      const rocksdb::ReadOptions& read,
      const rocksdb::TableReaderOptions& options,
      std::unique_ptr<rocksdb::RandomAccessFileReader>&& file, uint64_t size,
      std::unique_ptr<rocksdb::TableReader>* reader,
      bool /*prefetch*/) const override {
    return tables_->NewTableReader(
        read, options, std::move(file), size, reader,
        /*prefetch_index_and_filter_in_cache=*/false);
  }

  rocksdb::TableBuilder* NewTableBuilder(
      const rocksdb::TableBuilderOptions& options,
      rocksdb::WritableFileWriter* file) const override {
    return tables_->NewTableBuilder(options, file);
  }

#if BLOOMLINE_ROCKSDB_SINCE(9, 8)
  std::unique_ptr<TableFactory> Clone() const override {
    return std::make_unique<NoPrefetchFactory>(
        *tables_->GetOptions<rocksdb::BlockBasedTableOptions>());
  }
#endif

 private:
  const std::unique_ptr<TableFactory> tables_;
};

}  // namespace

std::shared_ptr<void> CompressionManagerOf(
    [[maybe_unused]] const rocksdb::ColumnFamilyOptions& options) {
#if BLOOMLINE_ROCKSDB_SINCE(10, 4)
  return options.compression_manager;
#else
  return nullptr;
#endif
}

rocksdb::Status ReadFilterBlocks(
    const FileOpening& opening, const std::string& path,
    const FilterBlockVisitor& visitor,
    std::shared_ptr<const rocksdb::TableProperties>* properties) {
  SingleOpenCache cache(visitor);
  const ShowingPolicy policy(cache);
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = Unowned(&cache);
  if (visitor.visit) table.filter_policy = Unowned(&policy);
  // Pinning makes RocksDB load the blocks as it opens the file.
  table.cache_index_and_filter_blocks = true;
  table.metadata_cache_options.partition_pinning = rocksdb::PinningTier::kAll;
  table.metadata_cache_options.unpartitioned_pinning =
      rocksdb::PinningTier::kAll;

  rocksdb::Options options = DefaultOptions();
  options.table_factory = std::make_shared<NoPrefetchFactory>(table);
  options.env = opening.env;
  options.use_direct_reads = opening.use_direct_reads;
#if BLOOMLINE_ROCKSDB_SINCE(10, 4)
  options.compression_manager =
      std::static_pointer_cast<rocksdb::CompressionManager>(
          opening.compression_manager);
#endif
  rocksdb::SstFileReader reader(options);
  rocksdb::Status status = reader.Open(path);
  if (status.ok() && properties != nullptr) {
    *properties = reader.GetTableProperties();
  }
  return status;
}

}  // namespace bloomline::internal
