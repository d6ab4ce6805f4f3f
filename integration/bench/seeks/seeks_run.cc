#include "seeks/seeks_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "seeks/seek_counts.h"
#include "seeks/seek_times.h"

namespace bloomline::bench {
namespace {

bool IsChosen(const std::vector<std::string>& names, const char* name) {
  return names.empty() || std::count(names.begin(), names.end(), name) > 0;
}

// The shortest is first.
std::vector<const SeekScan*> ScansOf(const SeekShape& shape) {
  std::vector<const SeekScan*> scans;
  for (const SeekScan& scan : kSeekScans) {
    if (scan.is_prefix == (shape.keys == SeekKeys::kHashed)) continue;
    if (!shape.has_writes || scan.most_rows == 1) scans.push_back(&scan);
  }
  return scans;
}

Table CountShape(const SeekShape& shape,
                 const std::vector<const SeekScan*>& scans,
                 const SeekStore& store, SeekOptions options) {
  const size_t rows = store.rows().keys.size();
  if (options.memory == 0) options.memory = 2 * rows;
  std::optional<SeekStore> prefixed;
  if (shape.prefix_length > 0) {
    prefixed.emplace(store.rows(), shape.is_universal, shape.prefix_length,
                     options);
  }
  Table table(shape.name, rows,
              fmt::format("{}: {} rows, {:.0f} MiB in {} sorted runs, and "
                          "{:.3g} MiB of memory; per scan",
                          shape.summary, rows,
                          static_cast<double>(store.file_bytes()) / 0x1p20,
                          store.sorted_runs(),
                          static_cast<double>(options.memory) / 0x1p20));
  for (const SeekScan* const scan : scans) {
    CountSeekReads(shape, *scan, store, prefixed ? &*prefixed : nullptr,
                   options, &table);
  }
  return table;
}

}  // namespace

void RunSeeks(const SeekOptions& options,
              const std::function<void(Table)>& publish) {
  Table times("seek_cpu", options.keys, "CPU time with all blocks in memory");
  // Neighbouring shapes share their rows and their store where they can.
  const SeekShape* loaded = nullptr;
  SeekRows rows;
  std::optional<SeekStore> store;
  for (const SeekShape& shape : kSeekShapes) {
    std::vector<const SeekScan*> scans;
    for (const SeekScan* const scan : ScansOf(shape)) {
      if (IsChosen(options.scans, scan->name)) scans.push_back(scan);
    }
    const bool is_timed =
        shape.is_timed && IsChosen(options.scans, kTimedScans);
    if (!IsChosen(options.shapes, shape.name) || (scans.empty() && !is_timed)) {
      continue;
    }
    const bool has_rows = loaded != nullptr && loaded->keys == shape.keys;
    if (!has_rows || loaded->is_universal != shape.is_universal) {
      store.reset();
      if (!has_rows) rows = SeekRows::Make(shape.keys, options);
      store.emplace(rows, shape.is_universal, /*prefix_length=*/0, options);
      loaded = &shape;
    }
    if (!scans.empty()) publish(CountShape(shape, scans, *store, options));
    if (is_timed) {
      TimeSeeks(shape, *ScansOf(shape).front(), *store, options, &times);
    }
  }
  if (loaded == nullptr) {
    throw std::runtime_error("no chosen --shape has a chosen --scan");
  }
  if (!times.subjects().empty()) publish(std::move(times));
}

}  // namespace bloomline::bench
