#include "api/block_plan.h"

namespace bloomline::internal {

BlockPlan::BlockPlan(const HashStore& hashes, const Recipe& recipe,
                     const LayoutTable& layouts, RoomFor room_for)
    : layout_(recipe.layout),
      payload_(layouts.Find(layout_)->Plan(hashes, hashes.size(),
                                           recipe.parameters, room_for)) {
  const BlockLayout& fallback = *layouts.Find(kFallbackLayout);
  const uint64_t keys = payload_ ? payload_->key_count() : hashes.size();
  if (!payload_ ||
      !payload_->ShrinkTo(fallback.EstimateBytes(recipe.fallback, keys))) {
    layout_ = kFallbackLayout;
    payload_ = fallback.Plan(hashes, keys, recipe.fallback, room_for);
  }
  if (room_for && keys > 0) payload_->GrowTo(room_for(size()) - kFooterBytes);
}

void BlockPlan::Write(uint32_t key_transform, uint8_t* out) const {
  Footer footer;
  footer.layout = layout_;
  footer.key_count = static_cast<uint32_t>(payload_->key_count());
  footer.key_transform = key_transform;
  payload_->Write(out, &footer);
  WriteFooter(footer, out, size());
}

}  // namespace bloomline::internal
