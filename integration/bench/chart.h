#ifndef BLOOMLINE_BENCH_CHART_H_
#define BLOOMLINE_BENCH_CHART_H_

#include <vector>

#include "support/gnuplot.h"
#include "support/report.h"

namespace bloomline::bench {

// For the tables of RunFilters(): size against build time and probe time.
std::vector<Panel> SizeAndSpeedPanels(const std::vector<Table>& tables);

// For those of RunWorkload(): wasted reads against filter memory.
std::vector<Panel> WastePanels(const std::vector<Table>& tables);

// For those of RunInFixedMemory(): all reads against all memory.
std::vector<Panel> MemoryPanels(const std::vector<Table>& tables);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_CHART_H_
