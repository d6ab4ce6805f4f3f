#include "bloomline/reader.h"

#include <type_traits>

#include "api/open_view.h"
#include "bloomline/version.h"

namespace bloomline {

static_assert(std::is_trivially_copyable_v<Reader>);
static_assert(sizeof(Reader) <= 64, "a lookup should touch one line of it");

Status internal::OpenView(std::string_view block, uint32_t key_transform,
                          const LayoutTable& layouts, View* view) {
  *view = ViewOfNothing();
  const auto* bytes = reinterpret_cast<const uint8_t*>(block.data());
  Footer footer;
  if (Status status = ReadFooter(bytes, block.size(), &footer); !status.ok()) {
    return status;
  }
  const BlockLayout* const layout = layouts.Find(footer.layout);
  if (layout == nullptr) return kUnknownLayoutOrHash;
  if (!layout->Open(footer, bytes, block.size(), view)) {
    return {Status::Code::kCorruption,
            "the filter block's parameters do not fit its length"};
  }
  if (footer.key_transform != key_transform) {
    *view = ViewOfNothing();
    return {Status::Code::kTransformMismatch,
            "the filter block was built under another key transform"};
  }
  return {};
}

Reader::Reader() noexcept : view_(internal::ViewOfNothing()) {}

Status Reader::Open(std::string_view block, Reader* reader,
                    uint32_t key_transform) noexcept {
  return internal::OpenView(block, key_transform,
                            internal::ActiveTable<internal::LayoutTable>(),
                            &reader->view_);
}

BlockInfo Reader::Info() const noexcept {
  internal::Footer footer;
  if (!internal::ReadFooter(view_.bytes, view_.size, &footer).ok()) return {};
  const internal::BlockLayout* const layout =
      internal::LayoutTable::kPortable.Find(footer.layout);
  // These fail only if the caller has overwritten the block since Open().
  internal::View unused;
  if (layout == nullptr ||
      !layout->Open(footer, view_.bytes, view_.size, &unused))
    return {};
  return {kFormatVersion, footer.layout, footer.key_count, view_.size,
          layout->ExpectedRate(footer, view_.size)};
}

}  // namespace bloomline
