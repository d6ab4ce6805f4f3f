#include "memory/open_store.h"

#include <rocksdb/write_buffer_manager.h>

#if BLOOMLINE_ROCKSDB_SINCE(8, 0)
#include <rocksdb/advanced_cache.h>
#endif

#include <array>

#include "engine/engine.h"
#include "engine/lookups.h"

namespace bloomline::bench {
namespace {

uint64_t AnyRow(const FamilyRows& rows, const Mix& mix, Random& random) {
  if (mix.zipf > 0) {
    return Random(random.ZipfianRank(rows.size(), mix.zipf), /*stream=*/3)
        .Below(rows.size());
  }
  return random.Fraction() < mix.hot_gets
             ? rows.size() / 3 + random.Below(rows.size() / 20)
             : random.Below(rows.size());
}

}  // namespace

OpenStore::OpenStore(StoreShelf& shelf, const Tuning& tuning, Memory memory,
                     Mix::Extra extra, bool has_direct_reads)
    : folder_(shelf.shape().folder),
      cache_bytes_(memory.bytes / (extra == Mix::kRowCache ? 2 : 1)),
      cache_(NewCache(tuning, {cache_bytes_, memory.cache})),
      families_(shelf.shape(), tuning, cache_,
                OptionsFor(extra, has_direct_reads),
                LinkStore(shelf.PathOf(tuning), folder_.path())) {}

rocksdb::DBOptions OpenStore::OptionsFor(Mix::Extra extra,
                                         bool has_direct_reads) const {
  rocksdb::DBOptions options;
  options.env = env_.get();
  options.use_direct_reads = has_direct_reads;
  options.avoid_flush_during_shutdown = true;
  options.allow_fallocate = false;
  if (extra == Mix::kRowCache) {
    options.row_cache = rocksdb::NewLRUCache(cache_bytes_);
  } else if (extra == Mix::kWrites) {
    options.write_buffer_manager =
        std::make_shared<rocksdb::WriteBufferManager>(cache_bytes_ / 4, cache_);
  }
  return options;
}

void OpenStore::Read(const Mix& mix, Random& random) const {
  const double kind = random.Fraction();
  if (kind < mix.seeks) return Seek(mix, random);
  // Nobody looks up the whole key of a secondary index, which is the last.
  const size_t family = random.Below(families_.rows.size() > 1 ? 2 : 1);
  if (kind < mix.seeks + mix.multigets) return MultiGet(family, mix, random);
  const FamilyRows& rows = families_.rows[family];
  const bool is_present = random.Fraction() >= mix.absent;
  rocksdb::PinnableSlice value;
  RequireAnswer(
      db().Get({}, families_.handles[family].get(),
               rows.Key(AnyRow(rows, mix, random), is_present), &value),
      is_present);
}

void OpenStore::MultiGet(size_t family, const Mix& mix, Random& random) const {
  constexpr size_t kKeys = 4;
  const FamilyRows& rows = families_.rows[family];
  std::array<bool, kKeys> is_present;
  std::array<std::string, kKeys> keys;
  std::array<rocksdb::Slice, kKeys> slices;
  for (size_t i = 0; i < kKeys; ++i) {
    is_present[i] = random.Fraction() >= mix.absent;
    slices[i] = keys[i] = rows.Key(AnyRow(rows, mix, random), is_present[i]);
  }
  std::array<rocksdb::PinnableSlice, kKeys> values;
  std::array<rocksdb::Status, kKeys> statuses;
  db().MultiGet({}, families_.handles[family].get(), kKeys, slices.data(),
                values.data(), statuses.data());
  for (size_t i = 0; i < kKeys; ++i) RequireAnswer(statuses[i], is_present[i]);
}

void OpenStore::Seek(const Mix& mix, Random& random) const {
  const FamilyRows& rows = families_.rows.back();
  const bool is_present = random.Fraction() >= mix.absent;
  const std::string prefix = rows.Prefix(AnyRow(rows, mix, random), is_present);
  // No key has this byte after its prefix.
  const std::string end = prefix + '\xFF';
  const rocksdb::Slice bound = end;
  rocksdb::ReadOptions read;
  read.iterate_upper_bound = &bound;
  const std::unique_ptr<rocksdb::Iterator> it(
      db().NewIterator(read, families_.handles.back().get()));
  uint64_t found = 0;
  for (it->Seek(prefix); it->Valid(); it->Next()) ++found;
  Require(it->status(), "cannot scan");
  if (found != (is_present ? FamilyRows::kRowsPerPrefix : 0)) {
    throw WrongAnswer("a scan found the wrong number of rows");
  }
}

void OpenStore::Overwrite(Random& random) const {
  const size_t family = random.Below(families_.rows.size());
  const FamilyRows& rows = families_.rows[family];
  const uint64_t row = random.Below(rows.size());
  std::string value;
  rows.ValueOf(row, &value);
  rocksdb::WriteOptions write;
  write.disableWAL = true;
  Require(
      db().Put(write, families_.handles[family].get(), rows.Key(row), value),
      "cannot write");
}

double OpenStore::FitCache() const {
  // A HyperClockCache is always a block or two over.
  constexpr double kSlack = 0.005;
  const auto excess = [this] {
    return static_cast<double>(cache_->GetUsage()) /
               static_cast<double>(cache_bytes_) -
           1;
  };
  if (excess() > kSlack) {
    const size_t capacity = cache_->GetCapacity();
    cache_->SetCapacity(
        capacity - std::min(cache_->GetUsage() - cache_bytes_, capacity / 2));
  }
  return excess();
}

double OpenStore::FilterMebibytes() const {
  BudgetReport report;
  if (!GetBudgetReport(db(), &report).ok()) return 0;
  return static_cast<double>(report.used_bytes + report.seek_filter_bytes) /
         0x1p20;
}

}  // namespace bloomline::bench
