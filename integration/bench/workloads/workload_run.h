#ifndef BLOOMLINE_BENCH_WORKLOADS_WORKLOAD_RUN_H_
#define BLOOMLINE_BENCH_WORKLOADS_WORKLOAD_RUN_H_

#include <vector>

#include "engine/database_options.h"
#include "subjects/key_set.h"
#include "subjects/policies.h"
#include "support/report.h"
#include "workloads/workloads.h"

namespace bloomline::bench {

// Gives a database for each policy the same writes and lookups. Throws if a
// lookup gives a wrong answer.
Table RunWorkload(const Workload& workload, const std::vector<Policy>& policies,
                  const KeySet& keys, const DatabaseOptions& options);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_WORKLOADS_WORKLOAD_RUN_H_
