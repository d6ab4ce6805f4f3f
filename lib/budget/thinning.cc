#include <algorithm>
#include <cstring>
#include <new>

#include "bloomline/budget.h"
#include "bloomline/internal/thin_filter.h"
#include "dispatch/table.h"

namespace bloomline {
namespace internal {
namespace {

// The fewest bytes of one bit plane that still answer for some hashes, rounded
// up, and their padding.
constexpr size_t kLeastTruncatedBytes = 24 + kFooterBytes;

// Callers divide by 1 - rate.
float BelowOne(double rate) {
  return std::min(static_cast<float>(rate), 0.9999F);
}

// The thinning of one block, whose size is known before it is written.
class Thinning {
 public:
  // The size exceeds `most_bytes` if the block cannot be made that small.
  Status Plan(std::string_view block, size_t most_bytes) {
    block_ = block;
    Status status = ReadFooter(bytes(), block.size(), &from_);
    if (!status.ok()) return status;
    Reader unused;
    status = Reader::Open(block, &unused, from_.key_transform);
    if (!status.ok()) return status;
    layout_ = ActiveTable<LayoutTable>().Find(from_.layout);
    to_ = from_;
    size_ = most_bytes >= block.size()
                ? block.size()
                : layout_->PlanThinning(block.size(), most_bytes, &to_);
    return status;
  }

  void Write(uint8_t* out) const {
    if (size_ == block_.size()) {
      std::memcpy(out, bytes(), size_);
    } else {
      layout_->WriteThinned(from_, bytes(), to_, out);
      WriteFooter(to_, out, size_);
    }
  }

  size_t size() const { return size_; }
  const Footer& footer() const { return to_; }
  const BlockLayout& layout() const { return *layout_; }

 private:
  const uint8_t* bytes() const {
    return reinterpret_cast<const uint8_t*>(block_.data());
  }

  std::string_view block_;
  const BlockLayout* layout_ = nullptr;
  Footer from_;
  Footer to_;
  size_t size_ = 0;
};

}  // namespace

void ThinFilter::Deleter::operator()(const ThinFilter* filter) const noexcept {
  operator delete(const_cast<ThinFilter*>(filter));
}

ThinFilter* ThinFilter::Allocate(size_t bytes) noexcept {
  void* const memory = operator new(sizeof(ThinFilter) + bytes, std::nothrow);
  return memory != nullptr ? new (memory) ThinFilter : nullptr;
}

ThinFilter::Pointer ThinFilter::From(std::string_view block,
                                     size_t most_bytes) noexcept {
  Thinning thinning;
  if (!thinning.Plan(block, most_bytes).ok()) return nullptr;
  ThinFilter* const filter = Allocate(thinning.size());
  Pointer whole(filter);
  if (filter == nullptr) return nullptr;

  thinning.Write(filter->bytes());
  const Footer& footer = thinning.footer();
  if (!thinning.layout().Open(footer, filter->bytes(), thinning.size(),
                              &filter->view_)) {
    return nullptr;
  }
  filter->last_hash_ = kAllHashes;
  filter->rate_ =
      BelowOne(thinning.layout().ExpectedRate(footer, thinning.size()));
  filter->layout_ = footer.layout;
  Footer thinnest = footer;
  View part = filter->view_;
  filter->can_be_thinned_ =
      thinning.layout().PlanThinning(thinning.size(), 0, &thinnest) <
          thinning.size() ||
      thinning.layout().Truncate(thinning.size(), &part).has_value();
  // A block that is still too large has one bit plane.
  return thinning.size() <= most_bytes || !filter->can_be_thinned_
             ? std::move(whole)
             : whole->Truncated(most_bytes);
}

ThinFilter::Pointer ThinFilter::Thinned(size_t most_bytes) const noexcept {
  return last_hash_ == kAllHashes ? From(block(), most_bytes)
                                  : Truncated(most_bytes);
}

ThinFilter::Pointer ThinFilter::Truncated(size_t most_bytes) const noexcept {
  // A lookup may read a little past the payload, as a footer usually follows.
  // So the copy ends in as much padding.
  const size_t size_with_padding =
      std::min(std::max(most_bytes, kLeastTruncatedBytes), size());
  const size_t kept = size_with_padding - kFooterBytes;
  View view = view_;
  const std::optional<Coverage> coverage =
      ActiveTable<LayoutTable>().Find(layout_)->Truncate(kept, &view);
  ThinFilter* const filter = coverage ? Allocate(size_with_padding) : nullptr;
  if (filter == nullptr) return nullptr;
  std::memcpy(filter->bytes(), view_.bytes, kept);
  std::memset(filter->bytes() + kept, 0, kFooterBytes);
  view.bytes = filter->bytes();
  view.size = size_with_padding;
  filter->view_ = view;
  filter->last_hash_ = coverage->last_hash;
  filter->rate_ = BelowOne(coverage->rate);
  filter->layout_ = layout_;
  filter->can_be_thinned_ = size_with_padding > kLeastTruncatedBytes;
  return Pointer(filter);
}

void ThinFilter::MayContainHashBatch(const uint64_t* hashes, size_t count,
                                     bool* answers) const noexcept {
  if (last_hash_ == kAllHashes) {
    return view_.lookups->hashes(view_, hashes, count, answers);
  }
  for (size_t i = 0; i < count; ++i) answers[i] = MayContainHash(hashes[i]);
}

std::string_view ThinFilter::block() const {
  if (last_hash_ != kAllHashes) return {};
  return {reinterpret_cast<const char*>(view_.bytes), view_.size};
}

}  // namespace internal

Status ThinBlock(std::string_view block, void* buffer, size_t capacity,
                 size_t* size) noexcept {
  internal::Thinning thinning;
  const Status status = thinning.Plan(block, capacity);
  if (!status.ok()) return status;
  *size = thinning.size();
  if (*size > capacity) {
    return {Status::Code::kBufferTooSmall,
            "the filter block cannot be thinned to fit the buffer"};
  }
  thinning.Write(static_cast<uint8_t*>(buffer));
  return status;
}

}  // namespace bloomline
