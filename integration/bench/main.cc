// bloomline-bench: reads the arguments, starts a run and writes its results.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>

#include "blocked_run.h"
#include "bloomline/version.h"
#include "chart.h"
#include "database_run.h"
#include "filters_run.h"
#include "progress.h"

namespace bloomline::bench {
namespace {

struct KeyArguments {
  std::string file;
  std::string format = "lines";
  size_t size = 24;
};

struct Arguments {
  std::vector<std::string> filter_specs = {
      "bloomfilter:10", "ribbonfilter:10:-1", "bloomline.bloom:10",
      "bloomline.compact:10"};
  std::vector<std::string> database_specs = {
      "bloomfilter:10", "ribbonfilter:10:-1", "bloomline.compact:10",
      "bloomline.auto:10"};
  std::vector<size_t> keys_per_filter;
  size_t database_keys = 1'000'000;
  std::vector<size_t> blocked_keys = {1'000'000, 100'000'000};
  KeyArguments keys;
  FiltersOptions filters;
  DatabaseOptions database;
  BlockedOptions blocked;
  std::string json_path;
  std::string svg_path;
};

// Signed, so that a negative number is out of range rather than huge.
CLI::Range Between(int64_t low, int64_t high) { return {low, high}; }

void AddCommonOptions(CLI::App& command, size_t& rounds, uint64_t& seed,
                      Arguments& arguments) {
  command.add_option("--rounds", rounds, "Times to measure each figure")
      ->check(Between(1, 1000));
  command.add_option("--seed", seed, "Of the generated keys and the lookups");
  command.add_option("--json", arguments.json_path,
                     "Also write the results to this file");
}

// Returns the option for the key file.
CLI::Option* AddLookupOptions(CLI::App& command,
                              std::vector<std::string>& specs, double& misses,
                              KeyArguments& keys) {
  command.add_option("policies", specs,
                     "Filter policies, as RocksDB's option strings name them");
  command
      .add_option("--misses", misses,
                  "Share of lookups that are for absent keys")
      ->check(CLI::Range(0.0, 1.0));
  CLI::Option* const file = command.add_option(
      "--key-file", keys.file,
      "Take the keys from this file, or - for standard input");
  command
      .add_option(internal::kKeyFormatFlag, keys.format,
                  "How the file spells keys")
      ->check(CLI::IsMember({"lines", "nul", "hex"}))
      ->needs(file);
  command.add_option("--key-size", keys.size, "Bytes in a generated key")
      ->check(Between(KeySet::kMinKeySize, 4096))
      ->excludes(file);
  return file;
}

CLI::App& AddFiltersCommand(CLI::App& app, Arguments& arguments) {
  FiltersOptions& options = arguments.filters;
  CLI::App& command = *app.add_subcommand(
      "filters",
      "Filters alone, through RocksDB's builder and reader interface");
  AddLookupOptions(command, arguments.filter_specs, options.misses,
                   arguments.keys);
  command
      .add_option("--keys", arguments.keys_per_filter,
                  "Keys per filter, such as 100,4000 (default: 100000, or all "
                  "of a key file)")
      ->default_str("")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(Between(1, KeySet::kMaxKeys));
  command
      .add_option("--rate-probes", options.rate_probes,
                  "Absent keys that measure the rate")
      ->check(Between(1, 4'000'000'000));
  command
      .add_option(
          "--ram-keys", options.ram_keys,
          "Keys in all the filters that are probed from RAM; 0 skips that")
      ->check(Between(0, 100'000'000'000));
  command.add_option("--svg", arguments.svg_path,
                     "Also draw size against time in this file");
  AddCommonOptions(command, options.rounds, options.seed, arguments);
  return command;
}

CLI::App& AddDatabaseCommand(CLI::App& app, Arguments& arguments) {
  DatabaseOptions& options = arguments.database;
  CLI::App& command = *app.add_subcommand(
      "db", "A real LZ4-compressed database of several levels for each policy");
  CLI::Option* const key_file = AddLookupOptions(
      command, arguments.database_specs, options.misses, arguments.keys);
  command.add_option("--keys", arguments.database_keys, "Keys to generate")
      ->check(Between(1, KeySet::kMaxKeys))
      ->excludes(key_file);
  static const std::map<std::string, Load> loads = {
      {"five-runs", Load::kFiveRuns},
      {"random", Load::kRandom},
      {"sequential", Load::kSequential}};
  command
      .add_option_function<std::string>(
          "--load",
          [&options](const std::string& name) {
            options.load = loads.at(name);
          },
          "How the keys are written")
      ->check(CLI::IsMember(loads))
      ->default_str("five-runs");
  command.add_option("--lookups", options.lookups, "Lookups in each timing")
      ->check(Between(1, 100'000'000));
  command.add_option("--value-size", options.value_size, "Bytes in a value")
      ->check(Between(0, 1 << 20));
  CLI::Option* const cache =
      command
          .add_option("--cache-size", options.cache_bytes,
                      "Of each database's block cache, such as 64MiB")
          ->transform(CLI::AsSizeValue(false).description("SIZE"));
  command
      .add_flag("--small-cache", options.small_cache,
                "Partition the filters, and cache 10 bits per key: too little "
                "for Bloom's")
      ->excludes(cache);
  command
      .add_option(
          "--folder", options.folder,
          "Work in new folders inside this one (default: $TMPDIR or /tmp)")
      ->check(CLI::ExistingDirectory);
  AddCommonOptions(command, options.rounds, options.seed, arguments);
  return command;
}

CLI::App& AddBlockedCommand(CLI::App& app, Arguments& arguments) {
  BlockedOptions& options = arguments.blocked;
  CLI::App& command = *app.add_subcommand(
      "blocked",
      "The filter that takes keys one at a time, beside Boost.Bloom");
  command.add_option("--keys", arguments.blocked_keys, "Keys per filter")
      ->delimiter(',')
      ->check(Between(1, 100'000'000'000));
  command
      .add_option("--key-size", options.key_size, "Bytes in a generated key")
      ->check(Between(KeySet::kMinKeySize, 256));
  command
      .add_option("--rate-probes", options.rate_probes,
                  "Absent keys that measure the rate")
      ->check(Between(1, 4'000'000'000));
  command
      .add_option("--threads", options.threads, "Writers to compare with one")
      ->check(Between(2, 1024));
  command.add_flag("--rate-only", options.rate_only,
                   "Only check the keys, size and rate: no peers or timings");
  AddCommonOptions(command, options.rounds, options.seed, arguments);
  return command;
}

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

// Fails before the run rather than after it, and changes nothing.
void RequireWritable(const std::string& path, const std::string& key_file) {
  if (path.empty()) return;
  std::error_code missing;
  if (std::filesystem::equivalent(path, key_file, missing)) {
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
  return KeySet::Read(keys.file, *internal::ParseKeyFormat(keys.format));
}

void Publish(Table table, std::vector<Table>* tables) {
  ClearProgress();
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
  Publish(RunDatabases(policies, keys, arguments.database), tables);
}

void CompareBlocked(const Arguments& arguments, std::vector<Table>* tables) {
  for (const size_t keys : arguments.blocked_keys) {
    Publish(RunSingleWriter(keys, arguments.blocked), tables);
    if (arguments.blocked.rate_only) continue;
    Publish(RunManyWriters(keys, arguments.blocked), tables);
  }
}

int Main(int argc, char** argv) {
  CLI::App app("Compares RocksDB filter policies side by side.",
               "bloomline-bench");
  app.option_defaults()->always_capture_default();
  app.require_subcommand(1);
  app.set_version_flag("--version", Version());
  Arguments arguments;
  const CLI::App& filters = AddFiltersCommand(app, arguments);
  const CLI::App& database = AddDatabaseCommand(app, arguments);
  const CLI::App& blocked = AddBlockedCommand(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  // NaN passes a range check.
  if (std::isnan(arguments.filters.misses + arguments.database.misses)) {
    throw std::runtime_error("--misses must be a number from 0 to 1");
  }
  RequireChosenInstructionSet();
  RequireWritable(arguments.json_path, arguments.keys.file);
  RequireWritable(arguments.svg_path, arguments.keys.file);
  StopCleanlyOnSignals();
  std::vector<Table> tables;
  if (filters.parsed()) CompareFilters(arguments, &tables);
  if (database.parsed()) CompareDatabases(arguments, &tables);
  if (blocked.parsed()) CompareBlocked(arguments, &tables);
  std::cout << "\nNo key was lost. A figure is the median of its rounds, ± "
               "half their range.\n";

  if (!arguments.json_path.empty()) {
    WriteFile(arguments.json_path, ToJson({argv + 1, argv + argc}, tables));
  }
  if (!arguments.svg_path.empty()) WriteFile(arguments.svg_path, ToSvg(tables));
  if (!std::cout.flush())
    throw std::runtime_error("cannot write to standard output");
  return 0;
}

int Fail(const char* cause) {
  ClearProgress();
  std::cerr << "bloomline-bench: " << cause << '\n';
  return 1;
}

}  // namespace
}  // namespace bloomline::bench

int main(int argc, char** argv) try {
  return bloomline::bench::Main(argc, argv);
} catch (const std::bad_alloc&) {
  return bloomline::bench::Fail("out of memory: try fewer keys");
} catch (const std::exception& error) {
  return bloomline::bench::Fail(error.what());
}
