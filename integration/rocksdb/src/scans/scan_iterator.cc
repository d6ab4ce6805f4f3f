#include <rocksdb/utilities/transaction.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "bloomline/internal/scan_properties.h"
#include "bloomline/rocksdb_scan.h"
#include "engine/table_filter.h"
#include "scans/bounded_iterator.h"
#include "scans/scan_checksums.h"
#include "scans/scan_collector.h"

namespace bloomline {
namespace internal {
namespace {

using IteratorPointer = std::unique_ptr<rocksdb::Iterator>;

// A scan's bounds, and the read options that point to them. RocksDB asks about
// files for as long as an iterator lives, so the iterator owns this.
class Scan {
 public:
  // No `high` means no upper bound.
  Scan(const rocksdb::DB& db, const rocksdb::ReadOptions& options,
       std::string_view low, std::optional<std::string_view> high)
      : users_filter_(options.table_filter), checksums_(db) {
    if (const rocksdb::Slice* bound = options.iterate_lower_bound) {
      low = std::max(low, bound->ToStringView());
    }
    if (const rocksdb::Slice* bound = options.iterate_upper_bound) {
      high =
          std::min(high.value_or(bound->ToStringView()), bound->ToStringView());
    }
    if (high) high = std::max(*high, low);

    const size_t high_size = high ? high->size() : 0;
    bytes_.reserve(low.size() + high_size + 1);
    bytes_.append(low).append(high.value_or("")).push_back('\0');
    const std::string_view kept = bytes_;
    low_ = kept.substr(0, low.size());
    if (high) high_ = kept.substr(low.size(), high_size);
  }
  Scan(const Scan&) = delete;
  Scan& operator=(const Scan&) = delete;

  // RocksDB keeps this iterator within its bounds, so it needs no wrapper.
  IteratorPointer Open(rocksdb::DB& db, const rocksdb::ReadOptions& options,
                       rocksdb::ColumnFamilyHandle* family) {
    if (high_) engines_high_ = *high_;
    return OpenWith(options, [&](const rocksdb::ReadOptions& bounded) {
      return db.NewIterator(bounded, family);
    });
  }

  // Older releases show a transaction's own writes outside the bounds, so a
  // wrapper enforces them. They also lose their place when a seek lands on such
  // a write at the upper bound, so their bound lies just after `high`.
  IteratorPointer Open(rocksdb::Transaction& transaction,
                       const rocksdb::ReadOptions& options,
                       rocksdb::ColumnFamilyHandle* family) {
    constexpr size_t kExtraBytes = BLOOMLINE_ROCKSDB_SINCE(9, 1) ? 0 : 1;
    if (high_) engines_high_ = {high_->data(), high_->size() + kExtraBytes};
    IteratorPointer rows =
        OpenWith(options, [&](const rocksdb::ReadOptions& bounded) {
          return transaction.GetIterator(bounded, family);
        });
    return std::make_unique<BoundedIterator>(std::move(rows),
                                             low_.ToStringView(), high_);
  }

 private:
  bool Needs(const rocksdb::TableProperties& table, std::string_view high) {
    // RocksDB asks about the newest files first, and the others nearly always
    // have the same rule. Looking at each would cost several cache misses.
    if (is_too_wide_) return true;
    const ScanAnswer answer = AskFile(table, low_.ToStringView(), high);
    is_too_wide_ = answer == ScanAnswer::kTooWide;
    if (answer != ScanAnswer::kAbsent) return true;
    if (!checksums_.IsSound(ScanFilterOf(table))) return true;
    // If RocksDB's bound admits the row at `high`, that row needs its files
    // too: a merge without its base value could fail the whole scan.
    return engines_high_.size() > high.size() &&
           AskFile(table, high, engines_high_.ToStringView()) !=
               ScanAnswer::kAbsent;
  }

  template <typename NewIterator>
  IteratorPointer OpenWith(rocksdb::ReadOptions options,
                           const NewIterator& new_iterator) {
    options.iterate_lower_bound = &low_;
    options.iterate_upper_bound = high_ ? &engines_high_ : nullptr;
    // Each of RocksDB's prefix modes can leave out rows within the bounds.
    options.total_order_seek = true;
    options.auto_prefix_mode = false;
    options.prefix_same_as_start = false;
    if (high_) {
      SetTableFilter(
          [this](const rocksdb::TableProperties& table) {
            return Needs(table, *high_) && Passes(users_filter_, table);
          },
          &our_filter_, &options);
    }
    IteratorPointer rows(new_iterator(options));
#if BLOOMLINE_ROCKSDB_SINCE(11, 2)
    // SetOptions() may have turned on min_tombstones_for_range_conversion,
    // under which RocksDB refuses any table_filter. The scan then reads all
    // files.
    if (rows->status().IsInvalidArgument()) {
      options.table_filter = users_filter_;
      rows.reset(new_iterator(options));
    }
#endif
    return rows;
  }

  const TableFilterOption users_filter_;
  TableFilter our_filter_;
  ScanChecksums checksums_;
  std::string bytes_;  // The low bound, the high one, and a zero.
  rocksdb::Slice low_;
  std::optional<std::string_view> high_;
  rocksdb::Slice engines_high_;
  bool is_too_wide_ = false;
};

IteratorPointer NewScan(rocksdb::DB& db, const rocksdb::ReadOptions& options,
                        rocksdb::ColumnFamilyHandle* family,
                        std::string_view low,
                        std::optional<std::string_view> high,
                        rocksdb::Transaction* transaction) {
  if (family == nullptr) family = db.DefaultColumnFamily();
  rocksdb::Status status = CheckScanOrder(*family->GetComparator());
  // That option makes key() return internal keys, which the wrapper would
  // compare wrongly.
  if (transaction != nullptr && options.iter_start_ts != nullptr) {
    status = rocksdb::Status::NotSupported(
        "a transaction's scan cannot have iter_start_ts");
  }
  if (!status.ok()) return IteratorPointer(rocksdb::NewErrorIterator(status));

  auto scan = std::make_unique<Scan>(db, options, low, high);
  IteratorPointer rows = transaction ? scan->Open(*transaction, options, family)
                                     : scan->Open(db, options, family);
  rows->RegisterCleanup(
      [](void* owned, void* /*unused*/) { delete static_cast<Scan*>(owned); },
      scan.release(), nullptr);
  return rows;
}

}  // namespace
}  // namespace internal

std::unique_ptr<rocksdb::Iterator> NewRangeIterator(
    rocksdb::DB* db, const rocksdb::ReadOptions& options,
    rocksdb::ColumnFamilyHandle* column_family, const rocksdb::Slice& low,
    const rocksdb::Slice& high, rocksdb::Transaction* transaction) {
  return internal::NewScan(*db, options, column_family, low.ToStringView(),
                           high.ToStringView(), transaction);
}

std::unique_ptr<rocksdb::Iterator> NewPrefixIterator(
    rocksdb::DB* db, const rocksdb::ReadOptions& options,
    rocksdb::ColumnFamilyHandle* column_family, const rocksdb::Slice& prefix,
    rocksdb::Transaction* transaction) {
  // The first key past all that have the prefix. There is none if the prefix is
  // empty, or all 0xff.
  std::string end = prefix.ToString();
  while (!end.empty() && end.back() == '\xff') end.pop_back();
  std::optional<std::string_view> high;
  if (!end.empty()) {
    end.back() = static_cast<char>(static_cast<uint8_t>(end.back()) + 1);
    high = end;
  }
  return internal::NewScan(*db, options, column_family, prefix.ToStringView(),
                           high, transaction);
}

}  // namespace bloomline
