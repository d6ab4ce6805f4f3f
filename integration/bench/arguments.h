#ifndef BLOOMLINE_BENCH_ARGUMENTS_H_
#define BLOOMLINE_BENCH_ARGUMENTS_H_

#include <optional>
#include <string>
#include <vector>

#include "blocked/blocked_run.h"
#include "engine/database_options.h"
#include "filters/filters_run.h"
#include "memory/disk_run.h"
#include "memory/memory_run.h"
#include "seeks/seek_options.h"
#include "workloads/workloads.h"

namespace bloomline::bench {

struct KeyArguments {
  std::string file;
  internal::KeyOptions spelling;
  size_t size = 24;
};

enum class Command {
  kFilters,
  kDatabase,
  kMemory,
  kDisk,
  kScans,
  kSeeks,
  kBlocked
};

struct Arguments {
  Command command = Command::kFilters;
  std::vector<std::string> filter_specs = {
      "bloomfilter:10", "ribbonfilter:10:-1", "bloomline.bloom:10",
      "bloomline.compact:10"};
  std::vector<std::string> database_specs = {
      "bloomfilter:10", "ribbonfilter:10:-1", "bloomline.compact:10",
      "bloomline.auto:10"};
  std::vector<std::string> scan_specs = {"none", "prefix:8", "prefix:10",
                                         "prefix:17", "lengths:8+10+17"};
  std::vector<size_t> keys_per_filter;
  std::vector<const Workload*> workloads;
  size_t database_keys = 1'000'000;
  std::vector<size_t> blocked_keys = {1'000'000, 100'000'000};
  KeyArguments keys;
  FiltersOptions filters;
  DatabaseOptions database;
  DatabaseOptions scans;
  MemoryOptions memory;
  DiskOptions disk;
  SeekOptions seeks;
  BlockedOptions blocked;
  std::string json_path;
  std::string svg_path;
};

// Returns an exit status if there is nothing to run, having printed the help or
// an error.
std::optional<int> ParseArguments(int argc, char** argv, Arguments& arguments);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_ARGUMENTS_H_
