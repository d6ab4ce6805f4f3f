#ifndef BLOOMLINE_BENCH_DB_DATABASE_RUN_H_
#define BLOOMLINE_BENCH_DB_DATABASE_RUN_H_

#include <vector>

#include "engine/database_options.h"
#include "subjects/key_set.h"
#include "subjects/policies.h"
#include "support/report.h"

namespace bloomline::bench {

// Loads a database for each policy in each round, and looks keys up in them in
// turn. Throws if a lookup gives a wrong answer.
Table RunDatabases(const std::vector<Policy>& policies, const KeySet& keys,
                   const DatabaseOptions& options);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_DB_DATABASE_RUN_H_
