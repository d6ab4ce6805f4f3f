#include "table_properties.h"

#include <rocksdb/cache.h>
#include <rocksdb/sst_file_reader.h>

#include <utility>

#include "bloomline/internal/filter_bits.h"

namespace bloomline::internal {
namespace {

// Opens an SST file without loading its index or filter. SstFileReader asks for
// both to be prefetched, and this factory ignores that request.
class LazyTableFactory final : public rocksdb::TableFactory {
 public:
  LazyTableFactory() {
    rocksdb::BlockBasedTableOptions table;
    table.block_cache =
        rocksdb::NewLRUCache(/*capacity=*/0, /*num_shard_bits=*/0);
    table.cache_index_and_filter_blocks = true;
    table.pin_top_level_index_and_filter = false;
    tables_.reset(rocksdb::NewBlockBasedTableFactory(table));
  }

  const char* Name() const override { return "LazyTableFactory"; }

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
    return std::make_unique<LazyTableFactory>();
  }
#endif

 private:
  std::unique_ptr<TableFactory> tables_;
};

// Built once, because default Options create a block cache, which takes longer
// than reading a file's properties.
const rocksdb::Options& LazyOptions() {
  static const rocksdb::Options* const options = [] {
    auto* made = new rocksdb::Options;
    made->table_factory = std::make_shared<LazyTableFactory>();
    return made;
  }();
  return *options;
}

}  // namespace

PropertiesReader::PropertiesReader(rocksdb::Env* env,
                                   const rocksdb::Comparator* comparator)
    : options_(LazyOptions()) {
  options_.env = env;
  options_.comparator = comparator;
}

std::shared_ptr<const rocksdb::TableProperties> PropertiesReader::Read(
    const std::string& path) const {
  rocksdb::SstFileReader reader(options_);
  return reader.Open(path).ok() ? reader.GetTableProperties() : nullptr;
}

}  // namespace bloomline::internal
