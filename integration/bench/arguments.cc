#include "arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>

#include "bloomline/internal/key_flags.h"
#include "bloomline/internal/units.h"
#include "bloomline/version.h"

namespace bloomline::bench {
namespace {

// Signed, so that a negative number is out of range rather than huge.
CLI::Range Between(int64_t low, int64_t high) { return {low, high}; }

// Takes a number as the bloomline command does. What is not one is left for the
// option to refuse.
CLI::Validator InUnits(std::optional<uint64_t> (*parse)(const std::string&)) {
  return {[parse](std::string& text) {
            if (const auto number = parse(text)) text = std::to_string(*number);
            return std::string();
          },
          ""};
}

void AddSeedAndJson(CLI::App& command, uint64_t& seed, Arguments& arguments) {
  command.add_option("--seed", seed, "Of the generated keys and the lookups");
  command.add_option("--json-file", arguments.json_path,
                     "Also write the results to this file");
}

void AddCommonOptions(CLI::App& command, size_t& rounds, uint64_t& seed,
                      Arguments& arguments) {
  command.add_option("--rounds", rounds, "Times to measure each figure")
      ->check(Between(1, 1000));
  AddSeedAndJson(command, seed, arguments);
}

void AddFolderOption(CLI::App& command, std::string& folder) {
  command
      .add_option(
          "--temp-dir", folder,
          "Work in new folders inside this one (default: $TMPDIR or /tmp)")
      ->check(CLI::ExistingDirectory);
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
  for (CLI::Option* const flag :
       internal::DeclareKeyFlags(&command, &keys.spelling)) {
    flag->needs(file);
  }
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
                  "Keys per filter, such as 100,4k,1M (default: 100000, or all "
                  "of a key file)")
      ->default_str("")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(InUnits(ParseCount))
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
  command.add_option("--svg-file", arguments.svg_path,
                     "Also draw size against time in this file");
  AddCommonOptions(command, options.rounds, options.seed, arguments);
  return command;
}

void AddWorkloadOptions(CLI::App& command, Arguments& arguments) {
  std::map<std::string, const Workload*> workloads;
  for (const Workload& workload : kWorkloads)
    workloads[workload.name] = &workload;
  CLI::Option* const workload =
      command
          .add_option_function<std::vector<std::string>>(
              "--workload",
              [&arguments, workloads](const std::vector<std::string>& names) {
                for (const std::string& name : names) {
                  arguments.workloads.push_back(workloads.at(name));
                }
              },
              "Count wasted reads while writes go on, with keys of 16 bytes "
              "and values of 40 unless set")
          ->delimiter(',')
          ->allow_extra_args(false)
          ->check(CLI::IsMember(workloads))
          ->excludes("--load", "--misses");
  command
      .add_option("--file-keys", arguments.database.file_keys,
                  "Keys in each file of the workload 'files'")
      ->check(Between(1, 100'000'000))
      ->needs(workload);
  command
      .add_option("--max-open-files", arguments.database.max_open_files,
                  "RocksDB's option of that name")
      ->check(Between(20, 100'000'000))
      ->default_str("")
      ->needs(workload);
  command
      .add_option("--svg-file", arguments.svg_path,
                  "Also draw memory against wasted reads in this file")
      ->needs(workload);
}

void SetWorkloadDefaults(const CLI::App& command, Arguments& arguments) {
  if (command.count("--key-size") == 0) arguments.keys.size = 16;
  if (command.count("--value-size") == 0) arguments.database.value_size = 40;
  if (command.count("policies") == 0) {
    arguments.database_specs = {"bloomfilter:10", "bloomline.budget"};
  }
}

// Returns the option for the cache.
CLI::Option* AddStorageOptions(CLI::App& command, DatabaseOptions& options) {
  AddFolderOption(command, options.folder);
  return command
      .add_option("--cache-bytes", options.cache_bytes,
                  "Of each database's block cache, such as 64MiB")
      ->transform(InUnits(ParseBytes))
      ->check(Between(0, INT64_MAX).description(""));
}

CLI::App& AddDatabaseCommand(CLI::App& app, Arguments& arguments) {
  DatabaseOptions& options = arguments.database;
  CLI::App& command = *app.add_subcommand(
      "db", "A real LZ4-compressed database of several levels for each policy");
  CLI::Option* const key_file = AddLookupOptions(
      command, arguments.database_specs, options.misses, arguments.keys);
  command.add_option("--keys", arguments.database_keys, "Keys to generate")
      ->transform(InUnits(ParseCount))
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
  CLI::Option* const cache = AddStorageOptions(command, options);
  command
      .add_flag("--small-cache", options.small_cache,
                "Partition the filters, and cache 10 bits per key: too little "
                "for Bloom's")
      ->excludes(cache);
  AddWorkloadOptions(command, arguments);
  AddCommonOptions(command, options.rounds, options.seed, arguments);
  return command;
}

CLI::CheckedTransformer CacheNames() {
  return CLI::CheckedTransformer(std::map<std::string, CacheKind>{
      {"lru", CacheKind::kLru}, {"hyper-clock", CacheKind::kHyperClock}});
}

// `Options` is MemoryOptions or DiskOptions. The command takes the first
// `mix_count` mixes.
template <typename Options>
void AddStoreOptions(CLI::App& command, size_t mix_count, Options& options,
                     Arguments& arguments) {
  std::map<std::string, const Mix*> mixes;
  for (size_t i = 0; i < mix_count; ++i) {
    options.mixes.push_back(mixes[kMixes[i].name] = &kMixes[i]);
  }
  command
      .add_option_function<std::vector<std::string>>(
          "--workload",
          [&options, mixes](const std::vector<std::string>& names) {
            options.mixes.clear();
            for (const std::string& name : names) {
              options.mixes.push_back(mixes.at(name));
            }
          },
          "Which store and operations (default: each in turn)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(mixes));
  command.add_option("--keys", options.keys, "Keys in each store")
      ->transform(InUnits(ParseCount))
      ->check(Between(10'000, 10'000'000'000));
  AddFolderOption(command, options.folder);
  AddSeedAndJson(command, options.seed, arguments);
}

CLI::App& AddMemoryCommand(CLI::App& app, Arguments& arguments) {
  MemoryOptions& options = arguments.memory;
  CLI::App& command = *app.add_subcommand(
      "memory",
      "All reads in a fixed total memory, beside an expert's stock setting");
  command
      .add_option("--memory", options.memories,
                  "Such as 8MiB,20MiB (default: 7, 17 and 50 bits per key)")
      ->default_str("")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(InUnits(ParseBytes))
      ->check(Between(16 << 10, INT64_MAX).description(""));
  command.add_option("--lookups", options.lookups, "Operations in each count")
      ->transform(InUnits(ParseCount))
      ->check(Between(1, 100'000'000));
  command.add_flag("--check-share", options.checks_share,
                   "Also try fixed shares, and a change of workload");
  command.add_option("--svg-file", arguments.svg_path,
                     "Also draw reads against memory in this file");
  command
      .add_option("--cache", options.caches,
                  "lru or hyper-clock (default: each in turn)")
      ->default_str("")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CacheNames().description(""));
  AddStoreOptions(command, std::size(kMixes), options, arguments);
  return command;
}

CLI::App& AddDiskCommand(CLI::App& app, Arguments& arguments) {
  DiskOptions& options = arguments.disk;
  CLI::App& command = *app.add_subcommand(
      "disk",
      "Throughput and latency in a fixed total memory, with direct reads");
  command
      .add_option("--memory", options.memory,
                  "Such as 80MiB (default: 7 bits per key)")
      ->default_str("")
      ->transform(InUnits(ParseBytes))
      ->check(Between(16 << 10, INT64_MAX).description(""));
  command.add_option("--threads", options.threads, "That make Gets")
      ->check(Between(1, 1024));
  command
      .add_option("--seconds", options.seconds,
                  "After the restart, and under writes; half as many between")
      ->check(CLI::Range(0.1, 3600.0));
  command.add_option("--cache", options.cache, "lru or hyper-clock")
      ->default_str("lru")
      ->transform(CacheNames().description(""));
  AddStoreOptions(command, kPlainMixes, options, arguments);
  return command;
}

CLI::App& AddScansCommand(CLI::App& app, Arguments& arguments) {
  DatabaseOptions& options = arguments.scans;
  options.lookups = 20'000;
  CLI::App& command = *app.add_subcommand(
      "scans", "Short scans of time series in a real database");
  command.add_option(
      "filters", arguments.scan_specs,
      "none, RocksDB's prefix:LENGTH, bloomline.budget, or our scan rules");
  command.add_option("--keys", arguments.database_keys, "Rows to generate")
      ->transform(InUnits(ParseCount))
      ->check(Between(1, 100'000'000));
  command.add_option("--lookups", options.lookups, "Scans of each kind")
      ->check(Between(1, 10'000'000));
  AddStorageOptions(command, options);
  AddCommonOptions(command, options.rounds, options.seed, arguments);
  return command;
}

CLI::App& AddSeeksCommand(CLI::App& app, Arguments& arguments) {
  SeekOptions& options = arguments.seeks;
  CLI::App& command =
      *app.add_subcommand("seeks",
                          "Ordinary iterators in a fixed total memory, beside "
                          "the best stock setting");
  const auto add_choice =
      [&](const char* name, std::vector<std::string>& chosen, const char* help,
          const std::vector<std::string>& all) {
        command.add_option(name, chosen, help)
            ->default_str("")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->check(CLI::IsMember(all));
      };
  std::vector<std::string> shapes;
  for (const SeekShape& shape : kSeekShapes) shapes.emplace_back(shape.name);
  add_choice("--shape", options.shapes, "Which stores (default: all)", shapes);
  std::vector<std::string> scans;
  for (const SeekScan& scan : kSeekScans) scans.emplace_back(scan.name);
  scans.emplace_back(kTimedScans);
  add_choice("--scan", options.scans, "Which of their scans (default: all)",
             scans);
  command.add_option("--keys", options.keys, "Rows in each store")
      ->transform(InUnits(ParseCount))
      ->check(Between(10'000, 100'000'000));
  command
      .add_option("--memory", options.memory,
                  "Such as 4MiB (default: 2 bytes per row)")
      ->default_str("")
      ->transform(InUnits(ParseBytes))
      ->check(Between(16 << 10, INT64_MAX).description(""));
  command.add_option("--lookups", options.lookups, "Scans in each window")
      ->transform(InUnits(ParseCount))
      ->check(Between(100, 100'000'000));
  command
      .add_option("--windows", options.windows,
                  "Windows that the budget runs for (default: 6 per million "
                  "rows, and at least 4)")
      ->default_str("")
      ->check(Between(1, 10'000));
  command
      .add_option("--written-by", options.writer,
                  "The policy that loads the stores")
      ->check(CLI::IsMember({kSeekPeer, kSeekBudget, "none"}));
  command
      .add_option("--word-file", options.word_file, "Words, one on each line")
      ->check(CLI::ExistingFile);
  command
      .add_option("--path-file", options.path_file,
                  "File paths, one on each line (default: made of words)")
      ->check(CLI::ExistingFile);
  AddFolderOption(command, options.folder);
  AddSeedAndJson(command, options.seed, arguments);
  return command;
}

CLI::App& AddBlockedCommand(CLI::App& app, Arguments& arguments) {
  BlockedOptions& options = arguments.blocked;
  CLI::App& command = *app.add_subcommand(
      "blocked",
      "The filter that takes keys one at a time, beside Boost.Bloom");
  command.add_option("--keys", arguments.blocked_keys, "Keys per filter")
      ->delimiter(',')
      ->transform(InUnits(ParseCount))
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

}  // namespace

std::optional<int> ParseArguments(int argc, char** argv, Arguments& arguments) {
  CLI::App app("Compares filters side by side.", "bloomline-bench");
  app.option_defaults()->always_capture_default();
  app.require_subcommand(1);
  app.set_version_flag("--version",
                       std::string("bloomline-bench ") + Version());
  AddFiltersCommand(app, arguments);
  const CLI::App& database = AddDatabaseCommand(app, arguments);
  const CLI::App& memory = AddMemoryCommand(app, arguments);
  const CLI::App& disk = AddDiskCommand(app, arguments);
  const CLI::App& scans = AddScansCommand(app, arguments);
  const CLI::App& seeks = AddSeeksCommand(app, arguments);
  const CLI::App& blocked = AddBlockedCommand(app, arguments);
  try {
    app.parse(argc, argv);
    // NaN passes a range check.
    if (std::isnan(arguments.filters.misses + arguments.database.misses)) {
      throw CLI::ValidationError("--misses", "must be a number from 0 to 1");
    }
    for (const Workload* workload : arguments.workloads) {
      if (workload->plan != Workload::Plan::kSteady &&
          !arguments.svg_path.empty()) {
        throw CLI::ValidationError(workload->name,
                                   "this workload takes no --svg-file");
      }
    }
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!arguments.workloads.empty()) SetWorkloadDefaults(database, arguments);
  if (seeks.count("--windows") == 0) {
    arguments.seeks.windows =
        std::max<uint64_t>(6 * arguments.seeks.keys / 1'000'000, 4);
  }
  if (database.parsed()) arguments.command = Command::kDatabase;
  if (memory.parsed()) arguments.command = Command::kMemory;
  if (disk.parsed()) arguments.command = Command::kDisk;
  if (scans.parsed()) arguments.command = Command::kScans;
  if (seeks.parsed()) arguments.command = Command::kSeeks;
  if (blocked.parsed()) arguments.command = Command::kBlocked;
  return std::nullopt;
}

}  // namespace bloomline::bench
