#include "budget/file_ranges.h"

#include <algorithm>
#include <new>
#include <utility>

namespace bloomline::internal {
namespace {

// A part has about this many entries, or this many bytes of data if that is
// fewer entries. One seek waits while a part is read, so parts are small.
constexpr double kEntriesPerPart = 4096;
constexpr double kBytesPerPart = 1 << 20;

// A file has at most about 128 parts, so those of a huge one get no filter.
constexpr uint64_t kMostBytesToRead = 16 << 20;

// Decoding a block that is in the cache takes this share of a read's time.
constexpr double kReadsPerDecodedBlock = 0.05;

constexpr size_t kBytesPerRange = 2 * sizeof(void*) + 16;

// The share of the file that one part should have.
double ShareOfAPart(const rocksdb::TableProperties& file) {
  return std::min(kEntriesPerPart / static_cast<double>(file.num_entries + 1),
                  kBytesPerPart / static_cast<double>(file.data_size + 1));
}

bool NeedsParts(const rocksdb::TableProperties& file) {
  return ShareOfAPart(file) < 0.5;
}

}  // namespace

FileRanges::FileRanges(SeekPool& pool, const rocksdb::TableProperties& file)
    : pool_(pool), file_(file) {
  // Parts pay for themselves if the seeks would earn a few of them a filter.
  const double share = NeedsParts(file) ? 1.0 / 8 : 1;
  pool.Add(whole_, {share * static_cast<double>(file.num_entries),
                    share * static_cast<double>(file.num_data_blocks),
                    sizeof(*this) + kBytesPerRange});
}

FileRanges::~FileRanges() {
  pool_.Remove(whole_, sizeof(*this) + kBytesPerRange);
  if (const std::unique_ptr<Parts> parts{parts_.load()}) RemoveFromPool(*parts);
}

void FileRanges::RemoveFromPool(Parts& parts) noexcept {
  for (size_t i = 0; i < parts.ranges.size(); ++i) {
    pool_.Remove(parts.ranges[i], parts.BookkeepingBytes(i));
  }
}

size_t FileRanges::Parts::IndexOf(std::string_view target) const {
  return std::lower_bound(ends.begin(), ends.end(), target) - ends.begin();
}

size_t FileRanges::Parts::BookkeepingBytes(size_t index) const {
  return sizeof(SeekRange) + kBytesPerRange + sizeof(std::string) +
         (index < ends.size() ? ends[index].size() : 0);
}

SeekRange& FileRanges::RangeOf(std::string_view target) {
  Parts* const parts = parts_.load(std::memory_order_acquire);
  return parts != nullptr ? parts->ranges[parts->IndexOf(target)] : whole_;
}

void FileRanges::Split(TableReader& table, const rocksdb::ReadOptions& read) {
  std::vector<KeyAnchor> anchors = ReadAnchors(table, read);
  if (anchors.empty()) return;
  auto parts = std::make_unique<Parts>();
  std::vector<double> shares = {0};
  for (KeyAnchor& anchor : anchors) {
    shares.back() += static_cast<double>(anchor.bytes) /
                     static_cast<double>(file_.data_size + 1);
    if (shares.back() < 0.9 * ShareOfAPart(file_) || &anchor == &anchors.back())
      continue;
    parts->ends.push_back(std::move(anchor.user_key));
    shares.push_back(0);
  }
  parts->ends.shrink_to_fit();
  parts->ranges = std::vector<SeekRange>(shares.size());
  try {
    for (size_t i = 0; i < shares.size(); ++i) {
      pool_.Add(parts->ranges[i],
                {shares[i] * static_cast<double>(file_.num_entries),
                 shares[i] * static_cast<double>(file_.num_data_blocks),
                 parts->BookkeepingBytes(i)},
                &whole_, shares[i]);
    }
  } catch (const std::bad_alloc&) {
    return RemoveFromPool(*parts);
  }
  Parts* none = nullptr;
  if (!parts_.compare_exchange_strong(none, parts.get()))
    return RemoveFromPool(*parts);
  (void)parts.release();
}

void FileRanges::Build(std::string_view target, TableReader& table,
                       const rocksdb::ReadOptions& users,
                       const uint32_t& missed_blocks) noexcept {
  Parts* const parts = parts_.load();
  const size_t index = parts != nullptr ? parts->IndexOf(target) : 0;
  SeekRange& range = parts != nullptr ? parts->ranges[index] : whole_;
  const std::optional<int> precision = pool_.StartBuild(range);
  if (!precision) return;

  const uint64_t range_bytes =
      file_.data_size / (parts != nullptr ? parts->ranges.size() : 1);
  rocksdb::ReadOptions read = OptionsForOwnRead(users);
  std::unique_ptr<SeekFilter> filter;
  std::vector<std::string_view> keys;
  try {
    if (parts == nullptr && NeedsParts(file_)) {
      Split(table, read);
    } else if (range_bytes <= kMostBytesToRead) {
      // The last read goes past the range by up to this much.
      read.readahead_size = std::min<size_t>(range_bytes / 16, 256 << 10);
      const std::string* const end =
          parts != nullptr && index < parts->ends.size() ? &parts->ends[index]
                                                         : nullptr;
      std::string bytes;
      std::vector<size_t> sizes;
      // A target at the end of the range needs the first key past it.
      const rocksdb::Status status =
          ReadKeys(table, read, index > 0 ? parts->ends[index - 1] : "",
                   [&](std::string_view key) {
                     bytes += key;
                     sizes.push_back(key.size());
                     return end == nullptr || key <= *end;
                   });
      for (size_t offset = 0; keys.size() < sizes.size();
           offset += keys.back().size()) {
        keys.emplace_back(&bytes[offset], sizes[keys.size()]);
      }
      auto built = std::make_unique<SeekFilter>();
      if (status.ok() &&
          SeekFilter::Build(keys.data(), keys.size(), *precision, built.get())
              .ok()) {
        filter = std::move(built);
      }
    }
  } catch (const std::bad_alloc&) {
    // The range asks again once it has wasted more.
  }
  const double blocks =
      static_cast<double>(keys.size() * file_.num_data_blocks) /
      static_cast<double>(file_.num_entries + 1);
  pool_.EndBuild(range, std::move(filter), keys.size(),
                 missed_blocks + kReadsPerDecodedBlock * blocks);
}

}  // namespace bloomline::internal
