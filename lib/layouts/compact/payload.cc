#include "layouts/compact/payload.h"

#include <algorithm>
#include <utility>

#include "layouts/compact/model.h"
#include "layouts/compact/solution.h"

namespace bloomline::internal::compact {
namespace {

// A solution, and the width at which to write it.
class Layers final : public Payload {
 public:
  Layers(Solution solution, Width min_width, Width width, Width solved_width)
      : solution_(std::move(solution)),
        min_width_(min_width),
        solved_width_(solved_width),
        width_(width) {}

  uint64_t key_count() const override { return solution_.key_count(); }
  size_t bytes() const override { return solution_.Bytes(width_); }

  bool ShrinkTo(size_t most_bytes) override {
    if (solution_.Bytes(min_width_) > most_bytes) return false;
    width_ = WidestThatFits(most_bytes, min_width_, width_);
    return true;
  }

  void GrowTo(size_t most_bytes) override {
    width_ = WidestThatFits(most_bytes, width_, solved_width_);
  }

  void Write(uint8_t* out, Footer* footer) const override {
    solution_.Write(width_, out, footer);
  }

 private:
  // Searches [low, high], given that `low` fits.
  Width WidestThatFits(size_t most_bytes, Width low, Width high) const {
    return WidestThat(
        [&](Width width) { return solution_.Bytes(width) <= most_bytes; }, low,
        high);
  }

  const Solution solution_;
  const Width min_width_;
  const Width solved_width_;
  Width width_;
};

// The most that GrowTo() may need. The solver must be told that before the
// block's size is known, so this assumes the worst: a block that takes 10% more
// than its fingerprints alone.
Width WidthToFill(uint64_t keys, Width width, RoomFor room_for) {
  const double bytes = static_cast<double>(keys) * width / kOneBit / 8;
  const auto room = static_cast<double>(
      room_for(static_cast<size_t>(1.1 * bytes) + kFooterBytes));
  return static_cast<Width>(std::clamp<double>(
      width * room / (kColumnsPerKey * bytes), width, kMaxWidth));
}

}  // namespace

std::unique_ptr<Payload> SolvePayload(const HashStore& hashes, Width min_width,
                                      Width max_width, RoomFor room_for,
                                      const Solver& solver) {
  if (hashes.size() == 0) return nullptr;
  const Width solved_width =
      room_for ? WidthToFill(hashes.size(), max_width, room_for) : max_width;
  std::optional<Solution> solution =
      Solution::Solve(hashes, solved_width, solver);
  if (!solution) return nullptr;
  return std::make_unique<Layers>(std::move(*solution), min_width, max_width,
                                  solved_width);
}

}  // namespace bloomline::internal::compact
