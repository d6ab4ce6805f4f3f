#include "memory/store.h"

#include <fmt/core.h>
#include <rocksdb/sst_file_writer.h>

#include <algorithm>
#include <utility>

#include "engine/engine.h"
#include "support/progress.h"
#include "support/random.h"

namespace bloomline::bench {
namespace {

// Where each sorted run's share of the keys ends, the oldest first.
constexpr double kRunEnds[] = {0.88, 0.97, 0.98, 0.99, 1};

rocksdb::ColumnFamilyOptions FamilyOptionsFor(
    const StoreShape& shape, const Tuning& tuning,
    const std::shared_ptr<rocksdb::Cache>& cache, rocksdb::DBOptions* db) {
  rocksdb::ColumnFamilyOptions options;
  options.table_factory.reset(
      rocksdb::NewBlockBasedTableFactory(TableOptionsFor(tuning, cache)));
  options.compression = rocksdb::kLZ4Compression;
  // Ingestion fills these from the last, which leaves two runs in level 0.
  options.num_levels = 4;
  options.level_compaction_dynamic_level_bytes = true;
  options.disable_auto_compactions = db->create_if_missing;
  options.target_file_size_base /= shape.divisor;
  options.max_bytes_for_level_base /= shape.divisor;
  options.write_buffer_size /= shape.divisor;
  if (tuning.spec.rfind(kOurSpec, 0) == 0) {
    Require(UseFilter(tuning.spec, db, &options), "cannot use the budget");
  }
  return options;
}

std::vector<std::string> WriteRun(const rocksdb::Options& options,
                                  const FamilyRows& rows,
                                  const std::string& folder, double from,
                                  double to) {
  std::vector<std::string> paths;
  rocksdb::SstFileWriter writer({}, options, /*column_family=*/nullptr,
                                /*invalidate_page_cache=*/false);
  bool is_open = false;
  std::string value;
  for (uint64_t row = 0; row < rows.size(); ++row) {
    const double place = Random(row, /*stream=*/2).Fraction();
    if (place < from || place >= to) continue;
    if (!std::exchange(is_open, true)) {
      paths.push_back(fmt::format("{}/{}.new", folder, paths.size()));
      Require(writer.Open(paths.back()), "cannot write");
    }
    rows.ValueOf(row, &value);
    Require(writer.Put(rows.Key(row), value), "cannot write");
    is_open = writer.FileSize() < options.target_file_size_base;
    if (!is_open) Require(writer.Finish(), "cannot write");
  }
  if (is_open) Require(writer.Finish(), "cannot write");
  return paths;
}

void WriteStore(const StoreShape& shape, const Tuning& tuning,
                const std::string& path) {
  ShowProgress("Loading a store for " + DescribeFiles(tuning));
  const auto cache = NewCache({}, {size_t{8} << 20});
  rocksdb::DBOptions options;
  options.create_if_missing = options.create_missing_column_families = true;
  const OpenFamilies open(shape, tuning, cache, options, path);
  rocksdb::IngestExternalFileOptions ingestion;
  ingestion.move_files = true;
  ingestion.write_global_seqno = false;
  double from = 0;
  for (const double to : kRunEnds) {
    // A file's writer does not know the level that it is for.
    Tuning run = tuning;
    if (from == 0) run.upper_bits = run.last_bits;
    const rocksdb::Options writing(
        options, FamilyOptionsFor(shape, run, cache, &options));
    for (size_t i = 0; i < open.rows.size(); ++i) {
      Require(open.db->IngestExternalFile(
                  open.handles[i].get(),
                  WriteRun(writing, open.rows[i], path, from, to), ingestion),
              "cannot ingest");
    }
    from = to;
  }
}

}  // namespace

StoreShape StoreShape::InScale(Schema schema, uint64_t keys,
                               std::string folder) {
  return {schema, keys, std::max<uint64_t>(40'000'000 / keys, 1),
          std::move(folder)};
}

OpenFamilies::OpenFamilies(const StoreShape& shape, const Tuning& tuning,
                           const std::shared_ptr<rocksdb::Cache>& cache,
                           rocksdb::DBOptions options, const std::string& path)
    : rows(FamilyRows::Of(shape.schema, shape.keys)) {
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  families.reserve(rows.size());
  for (const FamilyRows& family : rows) {
    families.emplace_back(family.name(),
                          FamilyOptionsFor(shape, tuning, cache, &options));
  }
  std::vector<rocksdb::ColumnFamilyHandle*> opened;
  db = OpenWith([&](auto* result) {
    return rocksdb::DB::Open(options, path, families, &opened, result);
  });
  for (rocksdb::ColumnFamilyHandle* const handle : opened) {
    handles.emplace_back(handle);
  }
}

const std::string& StoreShelf::PathOf(const Tuning& tuning) {
  std::unique_ptr<WorkFolder>& store = stores_[DescribeFiles(tuning)];
  if (store == nullptr) {
    store = std::make_unique<WorkFolder>(shape_.folder);
    WriteStore(shape_, tuning, store->path());
  }
  return store->path();
}

}  // namespace bloomline::bench
