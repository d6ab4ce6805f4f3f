#ifndef BLOOMLINE_BENCH_SCANS_SCANS_RUN_H_
#define BLOOMLINE_BENCH_SCANS_SCANS_RUN_H_

#include <cstddef>
#include <vector>

#include "engine/database_options.h"
#include "subjects/key_set.h"
#include "subjects/policies.h"
#include "support/report.h"

namespace bloomline::bench {

// Loads `rows` of time series for each policy in each round, and runs
// `options.lookups` scans of each kind. Throws if one finds the wrong rows.
Table RunScans(const std::vector<Policy>& policies, size_t rows,
               const DatabaseOptions& options);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SCANS_SCANS_RUN_H_
