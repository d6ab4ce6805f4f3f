#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "chart.h"
#include "svg.h"
#include "trial.h"

namespace bloomline::bench {
namespace {

// One kind of policy, at each of its sizes.
struct Series {
  std::string name;
  std::vector<Point> points;
};

// "bloomfilter:10+hits" is of the kind "bloomfilter+hits".
std::string KindOf(const std::string& spec) {
  const size_t plus = std::min(spec.rfind('+'), spec.size());
  return spec.substr(0, std::min(spec.find(':'), plus)) + spec.substr(plus);
}

std::vector<Series> SeriesOf(const Table& table) {
  std::vector<Series> all;
  for (const std::string& subject : table.subjects()) {
    const std::string kind = KindOf(subject);
    auto series = std::find_if(all.begin(), all.end(), [&](const Series& it) {
      return it.name == kind;
    });
    if (series == all.end()) series = all.insert(all.end(), {kind, {}});
    // A logarithmic axis has no zero, so none is drawn as one wasted read.
    series->points.push_back(
        {table.Find(subject, kMeanBits)->median(),
         std::max(table.Find(subject, kWastedPerGet)->median(),
                  1 / static_cast<double>(table.keys()))});
  }
  for (Series& series : all) {
    std::sort(series.points.begin(), series.points.end(),
              [](Point a, Point b) { return a.x < b.x; });
  }
  return all;
}

std::string WastePanel(const Table& table) {
  const std::vector<Series> all = SeriesOf(table);
  Point high{1, 0};
  double fewest_reads = HUGE_VAL;
  for (const Series& series : all) {
    for (const Point& point : series.points) {
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
      fewest_reads = std::min(fewest_reads, point.y);
    }
  }
  const Axis across(0, high.x * 1.05);
  const Axis up = Axis::Logarithmic(fewest_reads, high.y);

  std::string svg =
      Grid(across, "Filter bits per key", up, "Wasted block reads per Get");
  svg += Text({0, -14}, R"(font-size="14" font-weight="bold")",
              table.title().substr(0, table.title().find(':')));
  for (size_t i = 0; i < all.size(); ++i) {
    const char* const color = kColors[i % std::size(kColors)];
    std::string line;
    for (const Point& point : all[i].points) {
      const Point at{kWidth * across.Share(point.x),
                     kHeight * (1 - up.Share(point.y))};
      line += fmt::format("{:.1f},{:.1f} ", at.x, at.y);
      svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="{}"/>)",
                         at.x, at.y, color);
    }
    svg += fmt::format(
        R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2"/>)",
        line, color);
    // No policy reaches the lower left corner, so the legend goes there.
    svg += Text({8, kHeight + 7 - 15 * static_cast<double>(all.size() - i)},
                fmt::format(R"(fill="{}")", color), all[i].name);
  }
  return svg;
}

}  // namespace

std::string WasteToSvg(const std::vector<Table>& tables) {
  std::string body;
  double top = -kRowHeight;
  for (size_t i = 0; i < tables.size(); ++i) {
    if (i % 2 == 0) top += kRowHeight;
    body += Moved({kLeft + (i % 2 == 0 ? 0 : kPanelWidth), top + kTop},
                  WastePanel(tables[i]));
  }
  return Page(body, top + kRowHeight);
}

}  // namespace bloomline::bench
