// Blocked stages of doubling capacity and falling rate, after Almeida, Baquero,
// Preguiça and Hutchison. New keys go into the last one.

#include <algorithm>

#include "changing/calls.h"
#include "changing/errors.h"
#include "changing/kinds.h"

namespace bloomline::internal::changing {
namespace {

// After an allocation fails, the filter tries again each time its last stage
// has taken another 1/64 of its capacity, so a short shortage hardly raises the
// rate.
constexpr uint64_t kAttemptsPerCapacity = 64;

void TryToGrow(FilterBody* body) {
  const std::optional<StageShape> next = PlanNextStage(body->shape);
  if (!next || body->shape.bytes() + next->bytes > body->max_bytes) {
    body->grow_at = UINT64_MAX;
    return;
  }
  const StageShape& last = body->shape.stages.back();
  body->grow_at = last.keys + last.capacity / kAttemptsPerCapacity;
  // On failure the last stage takes the key, at the cost of its rate.
  (void)CatchOutOfMemory([&] {
    AddStage(*next, body);
    return Status();
  });
}

struct ScalableLookup : OnLine<ScalableLookup> {
  static const FilterBody& Body(const View& view) {
    return static_cast<const FilterBody&>(view);
  }

  static void Prefetch(const View& view, uint64_t hash) {
    for (const View& stage : Body(view).stages) {
      __builtin_prefetch(Line(stage, hash));
    }
  }

  // The later stages hold most keys.
  static bool Apply(const View& view, uint64_t hash) {
    const std::vector<View>& stages = Body(view).stages;
    return std::any_of(stages.rbegin(), stages.rend(), [&](const View& stage) {
      return stage.lookups->hash(stage, hash);
    });
  }
};

struct ScalableAdd : ScalableLookup {
  static bool Apply(const View& view, uint64_t hash) {
    // Repeats must not use up capacity. Skipping a key that already matches is
    // safe, because no bit is ever cleared.
    if (ScalableLookup::Apply(view, hash)) return false;
    auto& body = const_cast<FilterBody&>(Body(view));
    if (body.shape.stages.back().keys >= body.grow_at) TryToGrow(&body);
    ++body.shape.stages.back().keys;
    const View& last = body.stages.back();
    (void)ActiveTable<BlockedKernels>().adders.hash(last, hash, nullptr);
    return true;
  }
};

}  // namespace

constexpr Lookups kScalableLookups = LookupsOf<ScalableLookup>();
constexpr Adders kScalableAdders = AddersOf<ScalableAdd>();

}  // namespace bloomline::internal::changing
