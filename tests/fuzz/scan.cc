#include "bloomline/scan.h"

#include <string>
#include <vector>

#include "bloomline/internal/bits.h"
#include "bloomline/internal/key_hash.h"
#include "bloomline/internal/scan_access.h"
#include "lib/reference_scan_reader.h"
#include "require.h"

namespace {

using bloomline::ScanReader;
using bloomline::internal::ScanAccess;

// We must accept what the specification accepts.
void OpenAsFilter(std::string_view filter) {
  ScanReader reader;
  const bool opened = ScanReader::Open(filter, &reader).ok();
  Require(opened == bloomline::test::ReferenceScanReader().Open(filter));
  const std::string_view low = filter.substr(0, 9);
  const std::string high = std::string(low) + '\3';
  const bool answer = ScanAccess::Query(filter, low, high) !=
                      bloomline::internal::ScanAnswer::kAbsent;
  Require(!opened || answer == reader.MayContainRange(low, high));
  Require(opened || reader.MayContainPrefix(low));
}

// The first line is a rule. Of the others, every third is a key, and all are
// bounds.
void BuildFromLines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t end = 0; end != std::string_view::npos && lines.size() < 30;
       text.remove_prefix(end + 1)) {
    end = text.find('\n');
    lines.push_back(text.substr(0, end));
  }
  bloomline::ScanBuilder builder(lines[0]);
  if (!builder.status().ok()) return;
  for (size_t i = 1; i < lines.size(); i += 3) builder.Add(lines[i]);
  std::string filter;
  ScanReader reader;
  Require(builder.Finish(&filter).ok() &&
          ScanReader::Open(filter, &reader).ok());
  for (size_t i = 1; i < lines.size(); i += 3) {
    const std::string_view key = lines[i];
    for (const std::string_view low : lines) {
      if (low > key) continue;
      Require(key.substr(0, low.size()) != low || reader.MayContainPrefix(low));
      for (const std::string_view high : lines) {
        Require(high <= key || reader.MayContainRange(low, high));
      }
    }
  }
}

}  // namespace

void Fuzz(std::string_view input) {
  BuildFromLines(input);
  OpenAsFilter(input);
  if (input.size() < 22) return;
  // Again with a valid checksum, which no mutation would find.
  std::vector<uint8_t> filter(input.begin(), input.end());
  const size_t checked = filter.size() - 13;
  bloomline::internal::Store(&filter[checked],
                             uint64_t{XXH3_64bits(filter.data(), checked)});
  OpenAsFilter({reinterpret_cast<const char*>(filter.data()), filter.size()});
}
