#ifndef BLOOMLINE_BENCH_SVG_H_
#define BLOOMLINE_BENCH_SVG_H_

// The parts that the charts share. A page has rows of two panels.

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

namespace bloomline::bench {

inline constexpr double kPanelWidth = 440;
inline constexpr double kRowHeight = 350;

// The plot inside a panel.
inline constexpr double kLeft = 68;
inline constexpr double kTop = 44;
inline constexpr double kWidth = 360;
inline constexpr double kHeight = 250;

// Okabe and Ito's colours, which colour-blind readers can tell apart.
inline constexpr const char* kColors[] = {"#D55E00", "#CC79A7", "#0072B2",
                                          "#009E73", "#E69F00", "#56B4E9",
                                          "#000000"};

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

  // With a step for each power of ten.
  static Axis Logarithmic(double low, double high) {
    Axis axis(0, 1);
    axis.is_logarithmic_ = true;
    axis.step_ = 1;
    axis.first_ = std::floor(std::log10(low));
    axis.steps_ = std::max(
        static_cast<int>(std::ceil(std::log10(high) - axis.first_)), 1);
    return axis;
  }

  int steps() const { return steps_; }
  double Tick(int index) const {
    const double tick = first_ + index * step_;
    return is_logarithmic_ ? std::pow(10, tick) : tick;
  }
  double Share(double value) const {
    if (is_logarithmic_) value = std::log10(value);
    return (value - first_) / (steps_ * step_);
  }

 private:
  double first_;
  double step_;
  int steps_;
  bool is_logarithmic_ = false;
};

std::string Text(Point at, std::string_view attributes, std::string_view text);

std::string Grid(const Axis& across, std::string_view across_label,
                 const Axis& up, std::string_view up_label);

std::string Moved(Point by, const std::string& svg);

// The whole file, with a line about the machine below `height`.
std::string Page(std::string body, double height);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SVG_H_
