// Blocked stages of doubling capacity and falling rate, after Almeida, Baquero,
// Preguiça and Hutchison. New keys go into the last one.

#include <algorithm>

#include "filter/calls.h"
#include "filter/errors.h"
#include "filter/kinds.h"

namespace bloomline::internal::filter {
namespace {

// While memory is exhausted: attempts to grow in each further capacity's worth
// of keys. So the rate has hardly risen if memory soon comes back.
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

struct ScalableProbe : OnLine<ScalableProbe> {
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
      return stage.probes->hash(stage, hash);
    });
  }
};

struct ScalableAdd : ScalableProbe {
  static bool Apply(const View& view, uint64_t hash) {
    // Repeats must not use up capacity. A match is for good, as no bit clears.
    if (ScalableProbe::Apply(view, hash)) return false;
    auto& body = const_cast<FilterBody&>(Body(view));
    if (body.shape.stages.back().keys >= body.grow_at) TryToGrow(&body);
    ++body.shape.stages.back().keys;
    const View& last = body.stages.back();
    (void)ActiveKernels().blocked_adders.hash(last, hash, nullptr);
    return true;
  }
};

}  // namespace

constexpr Probes kScalableProbes = ProbesOf<ScalableProbe>();
constexpr Adders kScalableAdders = AddersOf<ScalableAdd>();

}  // namespace bloomline::internal::filter
