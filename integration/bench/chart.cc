#include "chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string_view>

#include "filters_run.h"
#include "svg.h"

namespace bloomline::bench {
namespace {

constexpr double kLineHeight = 15;
constexpr double kLetterWidth = 6.6;

// Above the dot, or failing that on the nearest free line below it. The result
// is the label's centre.
Point PlaceLabel(Point dot, double width,
                 std::vector<std::pair<Point, double>>* taken) {
  Point label{std::clamp(dot.x, width / 2, std::max(kWidth, width) - width / 2),
              dot.y - 10};
  const auto collides = [&](const std::pair<Point, double>& other) {
    return std::abs(other.first.x - label.x) < (other.second + width) / 2 &&
           std::abs(other.first.y - label.y) < kLineHeight - 1;
  };
  while (std::any_of(taken->begin(), taken->end(), collides)) ++label.y;
  taken->emplace_back(label, width);
  return label;
}

std::string Panel(const Table& table, const Metric& time,
                  std::string_view time_label) {
  std::vector<Point> values;
  Point high{1, 0};
  double fewest_bits = HUGE_VAL;
  for (const std::string& subject : table.subjects()) {
    const Point& value =
        values.emplace_back(Point{table.Find(subject, time)->median(),
                                  table.Find(subject, kBitsPerKey)->median()});
    high = {std::max(high.x, value.x), std::max(high.y, value.y)};
    fewest_bits = std::min(fewest_bits, value.y);
  }
  const Axis across(0, high.x * 1.05);
  const Axis up(fewest_bits * 0.9, high.y * 1.05);

  std::string svg = Grid(across, time_label, up, "Bits per key");

  std::vector<std::pair<Point, double>> taken;
  for (Point& value : values) {
    value = {kWidth * across.Share(value.x), kHeight * (1 - up.Share(value.y))};
    taken.emplace_back(Point{value.x, value.y + 4}, 10);
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const std::string& name = table.subjects()[i];
    const char* const color = kColors[i % std::size(kColors)];
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="5" fill="{}"/>)",
                       values[i].x, values[i].y, color);
    svg += Text(
        PlaceLabel(values[i], kLetterWidth * static_cast<double>(name.size()),
                   &taken),
        fmt::format(R"(text-anchor="middle" fill="{}")", color), name);
  }
  return svg;
}

}  // namespace

std::string ToSvg(const std::vector<Table>& tables) {
  std::string body;
  double top = 0;
  for (const Table& table : tables) {
    body += Text({kLeft, top + 24}, R"(font-size="14" font-weight="bold")",
                 table.title());
    body += Moved({kLeft, top + kTop},
                  Panel(table, kBuildTime, "Build time, ns per key"));
    body +=
        Moved({kLeft + kPanelWidth, top + kTop},
              Panel(table, kCachedProbeTime, "Probe time on one filter, ns"));
    top += kRowHeight;
  }
  return Page(body, top);
}

}  // namespace bloomline::bench
