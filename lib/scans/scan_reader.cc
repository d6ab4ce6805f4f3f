#include <optional>
#include <type_traits>

#include "bloomline/internal/scan_access.h"
#include "bloomline/scan.h"
#include "scans/queries.h"
#include "scans/trailer.h"

namespace bloomline {
namespace {

using internal::ScanRule;

static_assert(std::is_trivially_copyable_v<ScanReader>);

constexpr Status kDamagedFilter(Status::Code::kCorruption,
                                "the scan filter is damaged");

// On failure `*prefixes` answers "maybe".
Status OpenBlock(std::string_view filter, const ScanRule& rule,
                 Reader* prefixes) {
  filter.remove_suffix(internal::kScanTrailerBytes);
  return Reader::Open(filter, prefixes, internal::KeyTransformOf(rule));
}

}  // namespace

Status ScanReader::Open(std::string_view filter, ScanReader* reader) noexcept {
  *reader = ScanReader();
  ScanReader opened;
  Status status = internal::ReadScanTrailer(filter, &opened.rule_);
  if (!status.ok()) return status;
  if (!internal::HasRightChecksum(filter)) return kDamagedFilter;
  status = OpenBlock(filter, opened.rule_, &opened.prefixes_);
  if (status.ok()) *reader = opened;
  return status;
}

bool ScanReader::MayContainPrefix(std::string_view prefix) const noexcept {
  return internal::MayContainPrefix(rule_, prefixes_, prefix);
}

bool ScanReader::MayContainRange(std::string_view low,
                                 std::string_view high) const noexcept {
  return internal::MayContainRange(rule_, prefixes_, low, high);
}

internal::ScanAnswer internal::ScanAccess::Query(
    std::string_view filter, std::string_view low,
    std::string_view high) noexcept {
  ScanRule rule;
  if (!ReadScanTrailer(filter, &rule).ok()) return ScanAnswer::kMaybe;
  // Opening the block takes longer than most queries, so it waits until the
  // rule has a prefix to look up.
  class LazyBlock {
   public:
    LazyBlock(std::string_view filter, const ScanRule& rule)
        : filter_(filter), rule_(rule) {}

    bool MayContain(std::string_view prefix) {
      if (!reader_) (void)OpenBlock(filter_, rule_, &reader_.emplace());
      return reader_->MayContain(prefix);
    }
    bool was_asked() const { return reader_.has_value(); }

   private:
    const std::string_view filter_;
    const ScanRule& rule_;
    std::optional<Reader> reader_;
  } prefixes(filter, rule);
  if (!MayContainRange(rule, prefixes, low, high)) return ScanAnswer::kAbsent;
  return prefixes.was_asked() ? ScanAnswer::kMaybe : ScanAnswer::kTooWide;
}

}  // namespace bloomline
