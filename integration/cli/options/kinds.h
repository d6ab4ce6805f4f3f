#ifndef BLOOMLINE_CLI_OPTIONS_KINDS_H_
#define BLOOMLINE_CLI_OPTIONS_KINDS_H_

#include "bloomline/filter_options.h"

namespace bloomline::cli {

// A value of --kind: a filter that can change, or the layout of a frozen one.
struct Kind {
  bool frozen() const { return kind == FilterKind::kFrozen; }

  const char* name;
  FilterKind kind;
  Layout layout;
  const char* use;
};

inline constexpr Kind kKinds[] = {
    {"blocked", FilterKind::kBlocked, Layout::kBloom,
     "takes more keys; the fastest"},
    {"concurrent", FilterKind::kConcurrent, Layout::kBloom,
     "takes keys from many threads"},
    {"classic", FilterKind::kClassic, Layout::kBloom, "works with Guava"},
    {"counting", FilterKind::kCounting, Layout::kBloom, "can remove keys"},
    {"scalable", FilterKind::kScalable, Layout::kBloom,
     "grows past its capacity"},
    {"bloom", FilterKind::kFrozen, Layout::kBloom, "read-only"},
    {"compact", FilterKind::kFrozen, Layout::kCompact,
     "read-only; the smallest"},
};

constexpr Kind KindOf(FilterKind kind, Layout layout = Layout::kBloom) {
  for (const Kind& each : kKinds) {
    if (each.kind == kind && each.layout == layout) return each;
  }
  return {"unknown", kind, layout, ""};
}

constexpr const char* FormatName(FilterFormat format) {
  return format == FilterFormat::kGuava ? "guava" : "container";
}

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_OPTIONS_KINDS_H_
