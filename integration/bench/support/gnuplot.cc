#include "support/gnuplot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <stdexcept>

namespace bloomline::bench {
namespace {

// Within single quotes, gnuplot runs no command and knows no other escape.
std::string Quoted(const std::string& text) {
  std::string quoted = "'";
  for (const char letter : text) {
    quoted.append(letter == '\'' ? 2 : 1, letter == '\n' ? ' ' : letter);
  }
  return quoted + "'";
}

void RunGnuplot(const std::string& script) {
  std::FILE* const gnuplot = popen("gnuplot", "w");
  if (gnuplot != nullptr) std::fputs(script.c_str(), gnuplot);
  if (gnuplot == nullptr || pclose(gnuplot) != 0) {
    throw std::runtime_error(
        "gnuplot, which draws --svg-file, is missing or has failed (Debian: "
        "gnuplot-nox)");
  }
}

}  // namespace

void RequireGnuplot() { RunGnuplot(""); }

void Draw(const std::vector<Panel>& panels, const std::string& path) {
  const size_t rows = (panels.size() + 1) / 2;
  std::string script = fmt::format(
      "set terminal svg size 900,{} font 'sans-serif,12' background 'white' "
      "noenhanced\nset output {}\nset multiplot layout {},2\n",
      330 * rows, Quoted(std::filesystem::absolute(path)), rows);
  for (const Panel& panel : panels) {
    // "podo" has the colours that colour-blind readers can tell apart.
    script += fmt::format(
        "reset; set colorsequence podo; set grid; set key Left reverse\n"
        "set title {}; set xlabel {}; set ylabel {}\n{}\nplot",
        Quoted(panel.title), Quoted(panel.across), Quoted(panel.up),
        panel.settings);
    std::string data;
    for (Series series : panel.series) {
      script += fmt::format(
          "{} '-' title {} with linespoints pointtype 7 pointsize 0.6 lw 2",
          data.empty() ? "" : ",", Quoted(series.name));
      std::sort(series.points.begin(), series.points.end());
      for (const auto& [x, y] : series.points) {
        data += fmt::format("{} {}\n", x, y);
      }
      data += "e\n";
    }
    script += "\n" + data;
  }
  RunGnuplot(script + "unset multiplot\n");
}

}  // namespace bloomline::bench
