#ifndef BLOOMLINE_BENCH_SEEKS_SEEKS_RUN_H_
#define BLOOMLINE_BENCH_SEEKS_SEEKS_RUN_H_

#include <functional>

#include "seeks/seek_options.h"
#include "support/report.h"

namespace bloomline::bench {

// Measures ordinary iterators under bloomline.budget and under stock settings.
// It publishes a table of reads for each shape, and then one of CPU times.
void RunSeeks(const SeekOptions& options,
              const std::function<void(Table)>& publish);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SEEKS_SEEKS_RUN_H_
