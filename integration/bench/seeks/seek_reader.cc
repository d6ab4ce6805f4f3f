#include "seeks/seek_reader.h"

#include <algorithm>

#include "bloomline/internal/budget_memory.h"
#include "engine/engine.h"

namespace bloomline::bench {
namespace {

// The least key past all that start with `prefix`, which is not all 0xFF.
std::string KeyPastPrefix(std::string prefix) {
  while (prefix.back() == '\xff') prefix.pop_back();
  ++prefix.back();
  return prefix;
}

}  // namespace

SeekReader::SeekReader(const SeekStore& store, const SeekTuning& tuning,
                       const SeekOptions& options)
    : store_(store),
      folder_(options.folder),
      versions_(store.rows().keys.size()) {
  LinkStore(store.path(), folder_.path());
  rocksdb::Options open = store.OptionsFor(tuning, &budget_);
  open.env = env_.get();
  db_ = OpenWith(
      [&](auto* db) { return rocksdb::DB::Open(open, folder_.path(), db); });
}

template <typename Visit>
void SeekReader::ForEachRow(const SeekScan& scan, const std::string& target,
                            const Visit& visit) const {
  rocksdb::ReadOptions read;
  read.prefix_same_as_start = store_.has_prefix_extractor();
  const std::string end = scan.is_bounded ? KeyPastPrefix(target) : "";
  const rocksdb::Slice bound = end;
  if (scan.is_bounded) read.iterate_upper_bound = &bound;
  const std::unique_ptr<rocksdb::Iterator> row(db_->NewIterator(read));
  size_t left = scan.most_rows;
  for (row->Seek(target);
       row->Valid() && (!scan.is_prefix || row->key().starts_with(target));
       row->Next()) {
    visit(*row);
    if (--left == 0) break;
  }
  if (!row->status().ok()) Require(row->status(), "cannot scan");
}

void SeekReader::CheckScan(const SeekScan& scan,
                           const std::string& target) const {
  const std::vector<std::string>& keys = store_.rows().keys;
  const auto first = static_cast<size_t>(
      std::lower_bound(keys.begin(), keys.end(), target) - keys.begin());
  size_t next = first;
  const auto expects_row = [&] {
    return next < keys.size() && next - first < scan.most_rows &&
           (!scan.is_prefix || rocksdb::Slice(keys[next]).starts_with(target));
  };
  std::string value;
  ForEachRow(scan, target, [&](const rocksdb::Iterator& row) {
    if (!expects_row() || row.key() != keys[next]) {
      throw WrongAnswer("a scan found the wrong key");
    }
    store_.ValueOf(next, versions_[next], &value);
    if (row.value() != value) throw WrongAnswer("a scan found the wrong value");
    ++next;
  });
  if (expects_row()) throw WrongAnswer("a scan lost a row");
}

size_t SeekReader::CountRows(const SeekScan& scan,
                             const std::string& target) const {
  size_t rows = 0;
  ForEachRow(scan, target, [&](const rocksdb::Iterator& /*row*/) { ++rows; });
  return rows;
}

size_t SeekReader::CountAllRows() const {
  const std::unique_ptr<rocksdb::Iterator> row(db_->NewIterator({}));
  size_t rows = 0;
  for (row->SeekToFirst(); row->Valid(); row->Next()) ++rows;
  Require(row->status(), "cannot scan");
  return rows;
}

void SeekReader::Overwrite(Random& random) {
  const size_t row = random.Below(versions_.size());
  store_.Put(*db_, row, ++versions_[row]);
  if (++overwrites_ % store_.rows_per_flush() == 0) FlushAndCompact(*db_);
}

double SeekReader::FilterMebibytes() const {
  if (budget_ == nullptr) return 0;
  BudgetReport report;
  Require(GetBudgetReport(*budget_, *db_, &report),
          "cannot get the budget's report");
  return static_cast<double>(report.seek_filter_bytes) / 0x1p20;
}

}  // namespace bloomline::bench
