#include "scans/scan_checksums.h"

#include <algorithm>
#include <atomic>
#include <new>
#include <string>

#include "bloomline/internal/key_hash.h"
#include "bloomline/scan.h"

namespace bloomline::internal {
namespace {

// Fingerprints of the filters that have passed, with room for 65,536. A
// fingerprint has one row, which is a cache line. Unused rows take no memory.
constexpr size_t kRows = 8192;
constexpr size_t kPerRow = 8;
alignas(64) std::atomic<uint64_t> passed_filters[kRows][kPerRow];
std::atomic<size_t> filters_ever_passed{0};

}  // namespace

bool ScanChecksums::IsSound(std::string_view filter) try {
  if (!session_) {
    std::string id;
    if (!db_.GetDbSessionId(id).ok()) return false;
    session_ = HashKey(id);
  }
  // The end of a filter has its checksum. The address tells a filter from the
  // same one read again.
  constexpr size_t kEndBytes = 16;
  const std::string_view end =
      filter.substr(filter.size() - std::min(filter.size(), kEndBytes));
  const uint64_t fingerprint =
      XXH3_64bits_withSeed(end.data(), end.size(),
                           *session_ ^ reinterpret_cast<uintptr_t>(end.data()));
  auto& row = passed_filters[fingerprint % kRows];
  for (const std::atomic<uint64_t>& passed : row) {
    if (passed.load(std::memory_order_relaxed) == fingerprint) return true;
  }

  ScanReader reader;
  if (!ScanReader::Open(filter, &reader).ok()) return false;
  row[filters_ever_passed.fetch_add(1, std::memory_order_relaxed) % kPerRow]
      .store(fingerprint, std::memory_order_relaxed);
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

}  // namespace bloomline::internal
