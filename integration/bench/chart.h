#ifndef BLOOMLINE_BENCH_CHART_H_
#define BLOOMLINE_BENCH_CHART_H_

#include <string>
#include <vector>

#include "report.h"

namespace bloomline::bench {

// For each table of RunFilters(), size against build time and against probe
// time.
std::string ToSvg(const std::vector<Table>& tables);

// For each table of RunWorkload(), memory against wasted reads.
std::string WasteToSvg(const std::vector<Table>& tables);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_CHART_H_
