#include "svg.h"

#include <fmt/core.h>

#include "report.h"

namespace bloomline::bench {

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

std::string Grid(const Axis& across, std::string_view across_label,
                 const Axis& up, std::string_view up_label) {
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
  svg +=
      Text({kWidth / 2, kHeight + 36}, R"(text-anchor="middle")", across_label);
  svg +=
      Text({-kHeight / 2, -52},
           R"svg(text-anchor="middle" transform="rotate(-90)")svg", up_label);
  return svg + fmt::format(R"(<path d="{}" stroke="#e4e4e4"/>)", lines) + '\n';
}

std::string Moved(Point by, const std::string& svg) {
  return fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", by.x, by.y,
                     svg);
}

std::string Page(std::string body, double height) {
  constexpr double kFooterHeight = 24;
  body += Text({kLeft, height + 8}, R"(fill="#666")",
               "Lower left is better. " + DescribeMachine());
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12" fill="#222">
<rect width="100%" height="100%" fill="white"/>
{2}</svg>
)",
      2 * kPanelWidth, height + kFooterHeight, body);
}

}  // namespace bloomline::bench
