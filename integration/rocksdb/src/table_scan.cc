#include "table_scan.h"

#include <rocksdb/cache.h>
#include <rocksdb/sst_file_reader.h>

#include <memory>
#include <utility>

#include "bloomline/reader.h"
#include "policy.h"

namespace bloomline::internal {
namespace {

// RocksDB has no call that returns a file's filter blocks, but it shows each of
// them to the policy while it opens the file.
class ScanningPolicy final : public rocksdb::FilterPolicy {
 public:
  explicit ScanningPolicy(BlockVisitor visit) : visit_(std::move(visit)) {}

  const char* Name() const override { return "ScanningPolicy"; }
  const char* CompatibilityName() const override {
    return stock_->CompatibilityName();
  }

  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& /*context*/) const override {
    return nullptr;
  }

  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override {
    visit_(block);
    return nullptr;
  }

 private:
  const BlockVisitor visit_;
  const std::unique_ptr<const rocksdb::FilterPolicy> stock_{
      rocksdb::NewBloomFilterPolicy(10)};
};

}  // namespace

rocksdb::Status VisitFilterBlocks(rocksdb::Options options,
                                  const std::string& path, BlockVisitor visit) {
  const auto* configured = BlockBasedOptionsOf(options);
  auto table = configured ? *configured : rocksdb::BlockBasedTableOptions();
  table.filter_policy = std::make_shared<ScanningPolicy>(std::move(visit));
  table.cache_index_and_filter_blocks = false;
  table.cache_usage_options = {};
  // RocksDB loads filter partitions at open only if there is a block cache. One
  // with no capacity is enough.
  table.no_block_cache = false;
  table.block_cache = rocksdb::NewLRUCache(/*capacity=*/0);
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  options.statistics = nullptr;

  return rocksdb::SstFileReader(options).Open(path);
}

rocksdb::Status ScanFilterBlocks(const rocksdb::Options& options,
                                 const std::string& path, uint32_t transform_id,
                                 FooterTotals* totals) {
  return VisitFilterBlocks(options, path, [&](const rocksdb::Slice& block) {
    Reader reader;
    ++(Reader::Open(block.ToStringView(), &reader, transform_id).ok()
           ? totals->opened_blocks
           : totals->refused_blocks);
    const BlockInfo info = reader.Info();
    totals->keys += info.key_count;
    totals->rate_times_keys +=
        info.expected_rate * static_cast<double>(info.key_count);
  });
}

}  // namespace bloomline::internal
