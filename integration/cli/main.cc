#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <sstream>

#include "arguments/flags.h"
#include "arguments/redis_arguments.h"
#include "bloomline/version.h"
#include "commands/commands.h"
#include "output/console.h"

namespace bloomline::cli {
namespace {

void DeclareBuild(Flags flags) {
  flags.Keys();
  flags.Output();
  flags.FilterKind();
  flags.Rate(kDefaultRate);
  flags.Capacity(
      "-n,--capacity",
      "Keys to make room for, as 5000 or 2.5M (default: those read)");
  flags.MinKeys();
  flags.MaxBytes();
  flags.Json();
  flags.Footer(
      "Give --capacity if you will add to the filter or merge it.\n"
      "Example: bloomline build blocked-urls.txt -o urls.filter --rate 0.1%");
}

void DeclareQuery(Flags flags) {
  flags.File("FILE", "The filter file");
  flags.Keys();
  flags.Selection();
  flags.Switch("--map", &Options::map,
               "Map the file instead of reading it; a cp over it can then "
               "lose keys");
  flags.Switch("--skip-checksum", &Options::skip_checksum,
               "With --map, start at once; damage can then lose keys");
  flags.MaxBytes();
  flags.Footer(
      "Exits with 0 if a key was selected, 1 if none was, and 2 on an error.\n"
      "Example: bloomline query urls.filter < visited.txt");
}

void DeclareChange(Flags flags) {
  flags.File("FILE", "The filter file, which is replaced atomically");
  flags.Keys();
  flags.MaxBytes();
  flags.Json();
}

void DeclareAdd(Flags flags) {
  DeclareChange(flags);
  flags.Footer(
      "The file gets all of the keys or none. Writers take turns.\n"
      "Example: echo https://example.com/ | bloomline add urls.filter");
}

void DeclareRemove(Flags flags) {
  DeclareChange(flags);
  flags.Footer(
      "Undoes one add of each key. Remove only keys that were added: removing\n"
      "a false positive can lose other keys. If one is absent, none is "
      "removed.");
}

void DeclareMerge(Flags flags) {
  flags.MergedFiles();
  flags.Output();
  flags.MinKeys();
  flags.Strict();
  flags.MaxBytes();
  flags.Json();
  flags.Footer(
      "The filters need the same --kind, --capacity and --rate. The output is\n"
      "saved like the first, unless --format or --lz4 says otherwise. To\n"
      "replace a filter whose keys the union lacks, give --force.\n"
      "Example: bloomline merge monday.filter tuesday.filter -o week.filter");
}

void DeclareInspect(Flags flags) {
  flags.File("PATH", "A filter file or a RocksDB folder; it is only read");
  flags.MaxBytes();
  flags.Json();
  flags.Footer("Warns of a saturated filter, and of tables without a filter.");
}

void DeclarePlan(Flags flags) {
  flags.CapacityOrFolder();
  flags.Rate(kDefaultRate);
  flags.Json();
  flags.Footer(
      "Examples: bloomline plan 50M --rate 0.1%\n"
      "          bloomline plan /data/db bloomfilter:10 bloomline.auto:10");
}

void DeclareDedupe(Flags flags) {
  flags.Lines();
  flags
      .Switch("--approximate", &Options::approximate,
              "Use no disk, but drop new lines at up to --rate")
      ->excludes(flags.TempDir());
  flags.Rate(kDefaultDedupeRate);
  flags.Capacity("-n,--capacity",
                 "Keys to make room for at first; the filter grows");
  flags.MaxBytes();
  flags.Footer(
      "Each \"maybe\" of the filter is confirmed in a temporary store on the\n"
      "disk, so no line is wrongly dropped.\n"
      "Example: bloomline dedupe crawl.txt > first-visits.txt");
}

struct Command {
  const char* name;
  const char* summary;
  void (*declare)(Flags);
  Exit (*run)(const Options&);
};

constexpr Command kCommands[] = {
    {"build", "Build a filter file from keys", DeclareBuild, Build},
    {"query", "Print the keys that may be in a filter", DeclareQuery, Query},
    {"add", "Add keys to a filter file", DeclareAdd, Add},
    {"remove", "Remove keys from a counting filter", DeclareRemove, Remove},
    {"merge", "Write the union of filter files", DeclareMerge, Merge},
    {"inspect", "Describe a filter file or a RocksDB folder", DeclareInspect,
     Inspect},
    {"plan", "Predict filter memory, for N keys or a RocksDB folder",
     DeclarePlan, Plan},
    {"dedupe", "Print the first occurrence of each key", DeclareDedupe, Dedupe},
};

Exit Run(int argc, char** argv) {
  Options options;
  CLI::App app(
      "Builds and queries membership filters. A filter answers \"absent\" or\n"
      "\"maybe\", and never \"absent\" for a key that was added.",
      "bloomline");
  app.set_version_flag("--version", std::string("bloomline ") + Version());
  app.require_subcommand(0, 1);
  for (const Command& command : kCommands) {
    command.declare(
        Flags(app.add_subcommand(command.name, command.summary), &options));
  }
  const auto run_redis = DeclareRedis(
      app.add_subcommand("redis", "Work with a filter shared over Redis"));
  app.footer("Run 'bloomline SUBCOMMAND --help' for its options.");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    std::ostringstream text;
    app.exit(help_or_version, text);
    return ExitFor(Print(text.str()));
  } catch (const CLI::ParseError& error) {
    std::string chosen;
    for (const CLI::App* level = &app; !level->get_subcommands().empty();) {
      level = level->get_subcommands()[0];
      chosen += level->get_name() + " ";
    }
    Say(error.what());
    std::fprintf(stderr, "Try 'bloomline %s--help'.\n", chosen.c_str());
    return Exit::kError;
  }
  for (const Command& command : kCommands) {
    if (app.got_subcommand(command.name)) return command.run(options);
  }
  if (app.got_subcommand("redis")) return run_redis();
  std::fputs(app.help().c_str(), stderr);
  return Exit::kError;
}

}  // namespace
}  // namespace bloomline::cli

int main(int argc, char** argv) {
  bloomline::cli::ReserveStandardDescriptors();
  // A file size limit is then an error like a full disk, rather than a kill.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(bloomline::cli::Run(argc, argv));
  } catch (const std::bad_alloc&) {
    std::fputs("bloomline: out of memory\n", stderr);
  } catch (const std::exception& error) {
    bloomline::cli::Say(error.what());
  }
  return static_cast<int>(bloomline::cli::Exit::kError);
}
