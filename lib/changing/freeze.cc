// Between filters and the core's blocks.

#include <algorithm>
#include <utility>

#include "block/footer.h"
#include "bloomline/filter.h"
#include "changing/errors.h"
#include "changing/kinds.h"
#include "changing/stats.h"

namespace bloomline {

using namespace internal::changing;

Status Filter::Freeze(void* buffer, size_t capacity,
                      size_t* size) const noexcept {
  if (!body_) return kNoFilter;
  if (kind() == FilterKind::kClassic || kind() == FilterKind::kScalable) {
    return InvalidArgument("a classic or scalable filter cannot be frozen");
  }
  const bool frozen = kind() == FilterKind::kFrozen;
  *size = frozen ? body_->size
                 : Units(*body_) * internal::bloom::kLineBytes +
                       internal::kFooterBytes;
  if (capacity < *size) {
    return {Status::Code::kBufferTooSmall,
            "the buffer is smaller than the filter block"};
  }
  auto* const block = static_cast<uint8_t*>(buffer);
  uint8_t* out = block;
  ForEachPieceOfBits(*body_, 0, [&](const uint8_t* bits, size_t bytes) {
    out = std::copy_n(bits, bytes, out);
  });
  if (frozen) return {};

  internal::Footer footer;
  footer.layout = Layout::kBloom;
  footer.parameter = static_cast<uint8_t>(ProbesPerKey(*body_));
  footer.key_count = static_cast<uint32_t>(
      std::min<uint64_t>(StatsOf(*body_).estimated_keys, UINT32_MAX));
  internal::WriteFooter(footer, block, *size);
  return {};
}

Status Filter::Freeze(std::string* block) const noexcept {
  return CatchOutOfMemory([&] {
    size_t size = 0;
    const Status status = Freeze(nullptr, 0, &size);
    if (status.code() != Status::Code::kBufferTooSmall) return status;
    block->resize(size);
    return Freeze(block->data(), size, &size);
  });
}

Status Filter::OpenBlock(std::string_view block, Filter* filter,
                         std::shared_ptr<const void> owner) noexcept {
  return CatchOutOfMemory([&] {
    Shape shape;
    shape.stages.push_back({block.size(), 0, 0, 0});
    const auto* bytes = reinterpret_cast<const uint8_t*>(block.data());
    return Activate(BorrowBody(shape, bytes, std::move(owner)),
                    Access::kReadOnly, &filter->body_);
  });
}

}  // namespace bloomline
