#ifndef BLOOMLINE_BENCH_SUPPORT_GNUPLOT_H_
#define BLOOMLINE_BENCH_SUPPORT_GNUPLOT_H_

#include <string>
#include <utility>
#include <vector>

namespace bloomline::bench {

struct Series {
  std::string name;
  std::vector<std::pair<double, double>> points;
};

struct Panel {
  std::string title;
  std::string across;  // The labels of the axes.
  std::string up;
  std::string settings;  // Further commands.
  std::vector<Series> series;
};

// Throws unless the program gnuplot runs.
void RequireGnuplot();

// Writes an SVG file with two panels in each row.
void Draw(const std::vector<Panel>& panels, const std::string& path);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUPPORT_GNUPLOT_H_
