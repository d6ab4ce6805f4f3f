#include "chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string_view>

#include "filters_run.h"

namespace bloomline::bench {
namespace {

constexpr double kPanelWidth = 440;
constexpr double kRowHeight = 350;
constexpr double kFooterHeight = 24;

// The plot inside a panel.
constexpr double kLeft = 56;
constexpr double kTop = 44;
constexpr double kWidth = 360;
constexpr double kHeight = 250;

constexpr double kLineHeight = 15;
constexpr double kLetterWidth = 6.6;

// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr const char* kColors[] = {"#D55E00", "#CC79A7", "#0072B2", "#009E73",
                                   "#E69F00", "#56B4E9", "#000000"};

struct Point {
  double x;
  double y;
};

// Round steps that cover [low, high].
class Axis {
 public:
  Axis(double low, double high) {
    const double rough = (high - low) / 6;
    step_ = std::pow(10, std::floor(std::log10(rough)));
    step_ *= rough > 5 * step_ ? 10 : rough > 2 * step_ ? 5 : 2;
    first_ = std::floor(low / step_) * step_;
    steps_ = static_cast<int>(std::ceil((high - first_) / step_));
  }

  int steps() const { return steps_; }
  double Tick(int index) const { return first_ + index * step_; }
  double Share(double value) const {
    return (value - first_) / (steps_ * step_);
  }

 private:
  double first_;
  double step_;
  int steps_;
};

std::string Text(Point at, std::string_view attributes, std::string_view text) {
  std::string svg =
      fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>)", at.x, at.y, attributes);
  for (const char c : text) {
    svg += c == '<'   ? "&lt;"
           : c == '>' ? "&gt;"
           : c == '&' ? "&amp;"
                      : std::string(1, c);
  }
  return svg + "</text>\n";
}

std::string Grid(const Axis& across, const Axis& up) {
  std::string svg;
  std::string lines;
  for (int i = 0; i <= across.steps(); ++i) {
    const double x = kWidth * i / across.steps();
    lines += fmt::format("M{:.1f} 0V{}", x, kHeight);
    svg += Text({x, kHeight + 16}, R"(text-anchor="middle")",
                fmt::format("{:g}", across.Tick(i)));
  }
  for (int i = 0; i <= up.steps(); ++i) {
    const double y = kHeight - kHeight * i / up.steps();
    lines += fmt::format("M0 {:.1f}H{}", y, kWidth);
    svg += Text({-8, y + 4}, R"(text-anchor="end")",
                fmt::format("{:g}", up.Tick(i)));
  }
  return svg + fmt::format(R"(<path d="{}" stroke="#e4e4e4"/>)", lines) + '\n';
}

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

  std::string svg = Grid(across, up);
  svg +=
      Text({kWidth / 2, kHeight + 36}, R"(text-anchor="middle")", time_label);
  svg += Text({-kHeight / 2, -38},
              R"svg(text-anchor="middle" transform="rotate(-90)")svg",
              "Bits per key");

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

std::string Moved(Point by, const std::string& svg) {
  return fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", by.x, by.y,
                     svg);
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
  body += Text({kLeft, top + 8}, R"(fill="#666")",
               "Lower left is better. " + DescribeMachine());
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12" fill="#222">
<rect width="100%" height="100%" fill="white"/>
{2}</svg>
)",
      2 * kPanelWidth, top + kFooterHeight, body);
}

}  // namespace bloomline::bench
