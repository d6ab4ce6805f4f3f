#include "bloomline/reader.h"

#include <type_traits>

#include "block/footer.h"
#include "block/view.h"
#include "bloom/model.h"
#include "bloomline/version.h"
#include "compact/geometry.h"

namespace bloomline {

static_assert(std::is_trivially_copyable_v<Reader>);
static_assert(sizeof(Reader) <= 64, "a probe should touch one line of it");

Reader::Reader() noexcept : view_(internal::ViewOfNothing()) {}

Status Reader::Open(std::string_view block, Reader* reader,
                    uint32_t key_transform) noexcept {
  return internal::OpenView(block, key_transform, internal::ActiveKernels(),
                            &reader->view_);
}

BlockInfo Reader::Info() const noexcept {
  const internal::Layer& top = view_.layers[0];
  internal::Footer footer;
  if (!internal::ReadFooter(top.bytes, view_.size, &footer).ok()) return {};

  BlockInfo info;
  info.format_version = kFormatVersion;
  info.layout = footer.layout;
  info.key_count = footer.key_count;
  info.size = view_.size;
  if (footer.layout == Layout::kBloom) {
    info.expected_rate = internal::bloom::RateOfFilter(
        footer.key_count, top.buckets, footer.checks);
  } else {
    const double narrow_buckets =
        1.0 * top.narrow_groups * internal::compact::kBucketsPerGroup;
    info.expected_rate = internal::compact::Rate(
        footer.checks, 1 - narrow_buckets / top.buckets);
  }
  return info;
}

}  // namespace bloomline
