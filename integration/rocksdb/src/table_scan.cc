#include "table_scan.h"

#include <rocksdb/cache.h>
#include <rocksdb/sst_file_reader.h>

#include <memory>

#include "bloomline/reader.h"
#include "policy.h"

namespace bloomline::internal {
namespace {

// RocksDB has no call that returns a file's filter blocks, but it shows each of
// them to the policy while it opens the file.
class ScanningPolicy final : public rocksdb::FilterPolicy {
 public:
  ScanningPolicy(uint32_t transform_id, FooterTotals* totals)
      : transform_id_(transform_id), totals_(totals) {}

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
    Reader reader;
    ++(Reader::Open(block.ToStringView(), &reader, transform_id_).ok()
           ? totals_->opened_blocks
           : totals_->refused_blocks);
    const BlockInfo info = reader.Info();
    totals_->keys += info.key_count;
    totals_->rate_times_keys +=
        info.expected_rate * static_cast<double>(info.key_count);
    return nullptr;
  }

 private:
  const uint32_t transform_id_;
  FooterTotals* const totals_;
  const std::unique_ptr<const rocksdb::FilterPolicy> stock_{
      rocksdb::NewBloomFilterPolicy(10)};
};

}  // namespace

rocksdb::Status ScanFilterBlocks(rocksdb::Options options,
                                 const std::string& path, uint32_t transform_id,
                                 FooterTotals* totals) {
  const auto* configured = BlockBasedOptionsOf(options);
  auto table = configured ? *configured : rocksdb::BlockBasedTableOptions();
  table.filter_policy = std::make_shared<ScanningPolicy>(transform_id, totals);
  table.cache_index_and_filter_blocks = false;
  table.cache_usage_options = {};
  // Partitions are only loaded if there is a cache, which need not keep them.
  table.no_block_cache = false;
  table.block_cache = rocksdb::NewLRUCache(/*capacity=*/0);
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  options.statistics = nullptr;

  return rocksdb::SstFileReader(options).Open(path);
}

}  // namespace bloomline::internal
