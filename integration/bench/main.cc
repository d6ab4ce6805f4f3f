// bloomline-bench: starts the run that the arguments name, and writes its
// results.

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>

#include "arguments.h"
#include "bloomline/version.h"
#include "chart.h"
#include "db/database_run.h"
#include "scans/scans_run.h"
#include "seeks/seeks_run.h"
#include "support/progress.h"
#include "support/wrong_answer.h"
#include "workloads/workload_run.h"

namespace bloomline::bench {
namespace {

// The library ignores a path that the CPU lacks, which would mislabel a run.
void RequireChosenInstructionSet() {
  const char* const chosen = std::getenv("BLOOMLINE_ISA");
  if (chosen == nullptr || *chosen == '\0' ||
      std::string_view(chosen) == InstructionSet())
    return;
  throw std::runtime_error(fmt::format(
      "BLOOMLINE_ISA is '{}', which this CPU cannot run; its best is '{}'",
      chosen, InstructionSet()));
}

void WriteFile(const std::string& path, const std::string& text,
               std::ios::openmode mode = std::ios::trunc) {
  std::ofstream file(path, mode);
  if (!(file << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + path);
  }
}

std::filesystem::path FullPath(const std::string& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

// Fails before the run rather than after it, and changes nothing.
void RequireWritable(const std::string& path, const std::string& key_file) {
  if (path.empty()) return;
  std::error_code missing;
  if (std::filesystem::equivalent(
          path, key_file == "-" ? "/dev/stdin" : key_file, missing)) {
    throw std::runtime_error("the results would overwrite the key file " +
                             path);
  }
  const bool existed =
      std::filesystem::exists(std::filesystem::symlink_status(path));
  WriteFile(path, "", std::ios::app);
  if (!existed) std::filesystem::remove(path);
}

KeySet LoadKeys(const KeyArguments& keys, size_t count, uint64_t seed) {
  ShowProgress("Preparing the keys");
  if (keys.file.empty()) return KeySet::Generate(count, keys.size, seed);
  return KeySet::Read(keys.file, keys.spelling);
}

void Publish(Table table, std::vector<Table>* tables) {
  internal::EraseProgress();
  if (tables->empty()) std::cout << DescribeMachine() << '\n';
  std::cout << '\n' << ToText(table) << std::flush;
  tables->push_back(std::move(table));
}

void CompareFilters(const Arguments& arguments, std::vector<Table>* tables) {
  const std::vector<Policy> policies =
      MakePolicies(arguments.filter_specs, Setting::kFiltersAlone);
  std::vector<size_t> counts = arguments.keys_per_filter;
  size_t needed = kKeysForSmallFilters;
  for (const size_t count : counts) needed = std::max(needed, count);
  const KeySet keys = LoadKeys(arguments.keys, needed, arguments.filters.seed);
  if (counts.empty())
    counts = {arguments.keys.file.empty() ? 100'000 : keys.size()};
  if (const size_t most = *std::max_element(counts.begin(), counts.end());
      most > keys.size()) {
    throw std::runtime_error(
        fmt::format("--keys is {}, but {} has only {} distinct keys", most,
                    arguments.keys.file, keys.size()));
  }
  for (const size_t count : counts) {
    Publish(RunFilters(policies, keys, count, arguments.filters), tables);
  }
}

void CompareDatabases(const Arguments& arguments, std::vector<Table>* tables) {
  const std::vector<Policy> policies =
      MakePolicies(arguments.database_specs, Setting::kDatabase);
  const KeySet keys = LoadKeys(arguments.keys, arguments.database_keys,
                               arguments.database.seed);
  if (arguments.workloads.empty()) {
    Publish(RunDatabases(policies, keys, arguments.database), tables);
  }
  for (const Workload* workload : arguments.workloads) {
    Publish(RunWorkload(*workload, policies, keys, arguments.database), tables);
  }
}

void CompareBlocked(const Arguments& arguments, std::vector<Table>* tables) {
  for (const size_t keys : arguments.blocked_keys) {
    Publish(RunSingleWriter(keys, arguments.blocked), tables);
    if (arguments.blocked.rate_only) continue;
    Publish(RunManyWriters(keys, arguments.blocked), tables);
  }
}

int Main(int argc, char** argv) {
  Arguments arguments;
  if (const auto exit_status = ParseArguments(argc, argv, arguments)) {
    return *exit_status;
  }
  RequireChosenInstructionSet();
  RequireWritable(arguments.json_path, arguments.keys.file);
  RequireWritable(arguments.json_path, arguments.seeks.word_file);
  RequireWritable(arguments.json_path, arguments.seeks.path_file);
  RequireWritable(arguments.svg_path, arguments.keys.file);
  if (!arguments.json_path.empty() && !arguments.svg_path.empty() &&
      FullPath(arguments.json_path) == FullPath(arguments.svg_path)) {
    throw std::runtime_error("--json-file and --svg-file are the same");
  }
  if (!arguments.svg_path.empty()) RequireGnuplot();
  std::vector<Table> tables;
  const auto publish = [&](Table table) { Publish(std::move(table), &tables); };
  switch (arguments.command) {
    case Command::kFilters:
      CompareFilters(arguments, &tables);
      break;
    case Command::kDatabase:
      CompareDatabases(arguments, &tables);
      break;
    case Command::kMemory:
      RunInFixedMemory(arguments.memory, publish);
      break;
    case Command::kDisk:
      RunOnDisk(arguments.disk, publish);
      break;
    case Command::kScans:
      Publish(RunScans(MakePolicies(arguments.scan_specs, Setting::kScans),
                       arguments.database_keys, arguments.scans),
              &tables);
      break;
    case Command::kSeeks:
      RunSeeks(arguments.seeks, publish);
      break;
    case Command::kBlocked:
      CompareBlocked(arguments, &tables);
      break;
  }
  std::cout << "\nNo key was lost.";
  if (std::any_of(tables.begin(), tables.end(),
                  std::mem_fn(&Table::has_rounds))) {
    std::cout << " A figure is the median of its rounds, ± half their range.";
  }
  std::cout << '\n';

  if (!arguments.json_path.empty()) {
    WriteFile(arguments.json_path, ToJson({argv + 1, argv + argc}, tables));
  }
  if (!arguments.svg_path.empty()) {
    Draw(arguments.command == Command::kMemory     ? MemoryPanels(tables)
         : arguments.command == Command::kDatabase ? WastePanels(tables)
                                                   : SizeAndSpeedPanels(tables),
         arguments.svg_path);
  }
  if (!std::cout.flush())
    throw std::runtime_error("cannot write to standard output");
  return 0;
}

int Fail(const char* cause, int exit_status = 2) {
  Say(cause);
  return exit_status;
}

}  // namespace
}  // namespace bloomline::bench

int main(int argc, char** argv) try {
  return bloomline::bench::Main(argc, argv);
} catch (const bloomline::bench::WrongAnswer& error) {
  return bloomline::bench::Fail(error.what(), 1);
} catch (const std::bad_alloc&) {
  return bloomline::bench::Fail("out of memory: try fewer keys");
} catch (const std::exception& error) {
  return bloomline::bench::Fail(error.what());
}
