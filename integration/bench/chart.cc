#include "chart.h"

#include <algorithm>

#include "filters/filters_run.h"
#include "memory/memory_run.h"
#include "workloads/trial.h"

namespace bloomline::bench {
namespace {

std::pair<double, double> PointOf(const Table& table,
                                  const std::string& subject,
                                  const Metric& across, const Metric& up) {
  return {table.Find(subject, across)->median(),
          table.Find(subject, up)->median()};
}

std::string ShortTitle(const Table& table) {
  return table.title().substr(0, table.title().find(':'));
}

// "bloomfilter:10+hits" is of the kind "bloomfilter+hits".
std::string KindOf(const std::string& spec) {
  const size_t plus = std::min(spec.rfind('+'), spec.size());
  return spec.substr(0, std::min(spec.find(':'), plus)) + spec.substr(plus);
}

}  // namespace

std::vector<Panel> SizeAndSpeedPanels(const std::vector<Table>& tables) {
  std::vector<Panel> panels;
  for (const Table& table : tables) {
    for (const auto& [time, label] :
         {std::pair(kBuildTime, "Build time, ns per key"),
          std::pair(kCachedProbeTime, "Probe time on one filter, ns")}) {
      Panel& panel =
          panels.emplace_back(Panel{std::to_string(table.keys()) + " keys",
                                    label,
                                    "Bits per key",
                                    "set xrange [0:]; set offsets 0, 2, 1, 1",
                                    {}});
      for (const std::string& subject : table.subjects()) {
        panel.series.push_back(
            {subject, {PointOf(table, subject, time, kBitsPerKey)}});
      }
    }
  }
  return panels;
}

std::vector<Panel> WastePanels(const std::vector<Table>& tables) {
  std::vector<Panel> panels;
  for (const Table& table : tables) {
    std::map<std::string, Series> by_kind;
    for (const std::string& subject : table.subjects()) {
      auto point = PointOf(table, subject, kMeanBits, kWastedPerGet);
      // A logarithmic axis has no zero, so none is drawn as one wasted read.
      point.second =
          std::max(point.second, 1 / static_cast<double>(table.keys()));
      by_kind[KindOf(subject)].points.push_back(point);
    }
    Panel& panel = panels.emplace_back(
        Panel{ShortTitle(table),
              "Filter bits per key",
              "Wasted block reads per Get",
              "set xrange [0:]; set logscale y; set key bottom left",
              {}});
    for (const auto& [kind, series] : by_kind) {
      panel.series.push_back({kind, series.points});
    }
  }
  return panels;
}

std::vector<Panel> MemoryPanels(const std::vector<Table>& tables) {
  std::vector<Panel> panels;
  for (const Table& table : tables) {
    Panel& panel = panels.emplace_back(Panel{
        ShortTitle(table),
        "Memory for filters, indexes and data, MiB",
        "Reads per operation",
        "set yrange [0:]; set logscale x 2; set offsets 0, 0, graph 0.3, 0",
        {}});
    for (const auto& [reads, name] :
         {std::pair(kDefaultReads, "default Bloom"),
          std::pair(kPeerReads, "expert"),
          std::pair(kOurReads, "bloomline.budget")}) {
      Series& series = panel.series.emplace_back(Series{name, {}});
      for (const std::string& subject : table.subjects()) {
        series.points.push_back(PointOf(table, subject, kTotalMemory, reads));
      }
    }
  }
  return panels;
}

}  // namespace bloomline::bench
