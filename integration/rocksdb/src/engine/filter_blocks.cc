#include "engine/filter_blocks.h"

#include <rocksdb/sst_file_reader.h>

#include <utility>

#include "engine/forwarding_table_factory.h"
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
// policy.
class SingleOpenCache final : public InterceptingCache {
 public:
  SingleOpenCache() : InterceptingCache(UnusedTarget()) {}

 private:
  static rocksdb::Cache& UnusedTarget() {
    static const auto* const cache = new std::shared_ptr<rocksdb::Cache>(
        rocksdb::NewLRUCache(/*capacity=*/0, /*num_shard_bits=*/0));
    return **cache;
  }

  Handle* Find(const Request& request) override {
    if (request.role == Role::kFilterMetaBlock ||
        request.role == Role::kFilterBlock) {
      return nullptr;
    }
    // Any other block is "found" empty. That saves its read, and RocksDB has
    // no keys to compare, so it needs no comparator of the user's.
    constexpr std::string_view kOneRestartAndNoEntries("\0\0\0\0\1\0\0\0", 8);
    return Give(request.Parse(kOneRestartAndNoEntries));
  }

  Handle* Take(const Offer& offer) override { return Give(offer.block); }
};

class ShowingPolicy final : public ReadOnlyPolicy {
 public:
  explicit ShowingPolicy(const FilterBlockVisitor& visit) : visit_(visit) {}

  const char* Name() const override { return "bloomline.showing"; }

  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override {
    visit_(block.ToStringView());
    return nullptr;
  }

 private:
  const FilterBlockVisitor& visit_;
};

// SstFileReader asks for a prefetch, which reads the last 512 KiB of the file.
// This factory ignores that request.
class NoPrefetchFactory final : public ForwardingTableFactory {
 public:
  using ForwardingTableFactory::ForwardingTableFactory;
  using TableFactory::NewTableReader;

  rocksdb::Status NewTableReader(
      const rocksdb::ReadOptions& read,
      const rocksdb::TableReaderOptions& options,
      std::unique_ptr<rocksdb::RandomAccessFileReader>&& file, uint64_t size,
      std::unique_ptr<rocksdb::TableReader>* reader,
      bool /*prefetch*/) const override {
    return inner().NewTableReader(read, options, std::move(file), size, reader,
                                  /*prefetch_index_and_filter_in_cache=*/false);
  }
};

}  // namespace

rocksdb::Status ReadFilterBlocks(
    const rocksdb::Options& family, const std::string& path,
    const FilterBlockVisitor& visit,
    std::shared_ptr<const rocksdb::TableProperties>* properties) {
  SingleOpenCache cache;
  const ShowingPolicy policy(visit);
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = Unowned(&cache);
  if (visit) table.filter_policy = Unowned(&policy);
  // Pinning makes RocksDB load the blocks as it opens the file.
  table.cache_index_and_filter_blocks = true;
  table.metadata_cache_options.partition_pinning = rocksdb::PinningTier::kAll;
  table.metadata_cache_options.unpartitioned_pinning =
      rocksdb::PinningTier::kAll;

  rocksdb::Options options = DefaultOptions();
  options.table_factory = std::make_shared<NoPrefetchFactory>(
      std::unique_ptr<rocksdb::TableFactory>(
          rocksdb::NewBlockBasedTableFactory(table)));
  options.env = family.env;
  options.use_direct_reads = family.use_direct_reads;
#if BLOOMLINE_ROCKSDB_SINCE(10, 4)
  // A file does not open without it, although no filter is compressed.
  options.compression_manager = family.compression_manager;
#endif
  rocksdb::SstFileReader reader(options);
  rocksdb::Status status = reader.Open(path);
  if (status.ok() && properties != nullptr) {
    *properties = reader.GetTableProperties();
  }
  return status;
}

}  // namespace bloomline::internal
