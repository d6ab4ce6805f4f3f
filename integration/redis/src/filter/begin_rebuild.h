#ifndef BLOOMLINE_REDIS_FILTER_BEGIN_REBUILD_H_
#define BLOOMLINE_REDIS_FILTER_BEGIN_REBUILD_H_

#include "filter/state.h"

namespace bloomline::redis::internal {

enum class IfExists { kReplace, kRefuse };

// Publishes a new, empty generation as the manifest's next. Once this returns,
// every add that is acknowledged has reached it.
Generation BeginRebuild(FilterState& filter, const SharedFilterOptions& options,
                        IfExists if_exists);

[[noreturn]] inline void FailAsSuperseded() {
  throw Failure(Code::kSuperseded,
                "this rebuild has ended, or a later one has begun");
}

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_BEGIN_REBUILD_H_
