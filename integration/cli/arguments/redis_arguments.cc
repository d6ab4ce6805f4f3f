#include "arguments/redis_arguments.h"

#include <cstdio>
#include <map>
#include <memory>

#include "arguments/flags.h"
#include "bloomline/internal/redis_flags.h"
#include "bloomline/internal/trust_names.h"
#include "redis/redis_commands.h"

namespace bloomline::cli {
namespace {

CLI::Option* DeclareSizing(Flags flags, RedisOptions* options, bool is_new) {
  CLI::Option* const capacity =
      flags.Capacity("-n,--capacity", "Keys to make room for, as 5000 or 50M");
  flags.Rate(is_new ? std::optional(kDefaultRate) : std::nullopt);
  flags.Parsed(
      "--trust", "primary|replicas",
      "Who may answer \"absent\": each shard's primary (a new filter's\n"
      "default), or after a failover also its replicas, which adds\n"
      "then wait for",
      "primary|replicas", internal::ParseTrust, &options->trust);
  flags.MaxBytes();
  flags.Json();
  return capacity;
}

void DeclareCreate(CLI::App* command, RedisOptions* options) {
  DeclareSizing(Flags(command, options), options, /*is_new=*/true)->required();
  command->footer(
      "To start from keys that you already have, use rebuild.\n"
      "Example: bloomline redis create users --capacity 50M --rate 0.1%");
}

void DeclareAdd(CLI::App* command, RedisOptions* options) {
  Flags flags(command, options);
  flags.Keys();
  flags.Json();
  command->footer(
      "Write keys to your source of truth first. After an error, add them all\n"
      "again.");
}

void DeclareQuery(CLI::App* command, RedisOptions* options) {
  Flags flags(command, options);
  flags.Keys();
  flags.Selection();
  command->footer(
      "A key that Redis cannot answer for counts as one that may be present.\n"
      "Exits with 0 if a key was selected, 1 if none was, and 2 if an answer\n"
      "was unknown or on another error.");
}

void DeclareRebuild(CLI::App* command, RedisOptions* options) {
  Flags flags(command, options);
  command
      ->add_option("COMMAND", options->source,
                   "After --: a command that prints every key of your source")
      ->type_name("");
  flags.KeyFormat();
  DeclareSizing(flags, options, /*is_new=*/false);
  flags.MinKeys();
  command->footer(
      "The command is run once the rebuild has begun, as an earlier dump\n"
      "would lack the keys added since. Unless it succeeds, the filter stays\n"
      "as it is. Settings that are not given stay too.\n"
      "It does not inherit $BLOOMLINE_SECRET or our other secrets.\n"
      "Without --min-keys, it must print half as many keys as the filter\n"
      "holds, or half the capacity if the filter is new or was lost.\n"
      "Example: bloomline redis rebuild users -n 80M -- psql -Atc 'select id "
      "from users'");
}

void DeclareReport(CLI::App* command, RedisOptions* options) {
  Flags(command, options).Json();
}

void DeclareReset(CLI::App* command, RedisOptions* options) {
  Flags(command, options).MaxBytes();
}

void DeclareDrop(CLI::App* command, RedisOptions* options) {
  CLI::Option* const force =
      command->add_flag("--force", options->drops_any_secret,
                        "Drop it even if it was made with another secret");
  command->add_flag("--strict", "Refuse another secret (the default)")
      ->excludes(force);
}

struct Command {
  const char* name;
  const char* summary;
  void (*declare)(CLI::App*, RedisOptions*);
  RedisCommand* run;
};

constexpr Command kCommands[] = {
    {"create", "Make an empty filter", DeclareCreate, RedisCreate},
    {"add", "Add keys", DeclareAdd, RedisAdd},
    {"query", "Print the keys that may be present", DeclareQuery, RedisQuery},
    {"rebuild", "Fill a filter afresh from its source, without downtime",
     DeclareRebuild, RedisRebuild},
    {"abort", "End an unfinished rebuild, and free its memory", nullptr,
     RedisAbort},
    {"reset", "Forget all keys", DeclareReset, RedisReset},
    {"drop", "Delete a filter", DeclareDrop, RedisDrop},
    {"inspect", "Show a filter's statistics", DeclareReport, RedisInspect},
};

}  // namespace

std::function<Exit()> DeclareRedis(CLI::App* command) {
  // Each subcommand has its own options. CLI11 also reads the environment for
  // those that were not chosen, which would overwrite a flag in shared ones.
  const auto all = std::make_shared<std::map<std::string, RedisOptions>>();
  for (const Command& each : kCommands) {
    RedisOptions* const options = &(*all)[each.name];
    CLI::App* const declared = command->add_subcommand(each.name, each.summary);
    declared->add_option("NAME", options->name, "The filter's name")
        ->type_name("")
        ->required();
    if (each.declare != nullptr) each.declare(declared, options);
    internal::DeclareRedisFlags(declared, &options->client);
  }
  CLI::App* const list =
      command->add_subcommand("list", "Print the filters' names");
  internal::DeclareRedisFlags(list, &(*all)["list"].client);
  command->require_subcommand(0, 1);
  command->footer("Run 'bloomline redis SUBCOMMAND --help' for its options.");
  return [command, list, all] {
    if (command->got_subcommand(list)) return RedisList(all->at("list"));
    for (const Command& each : kCommands) {
      if (command->got_subcommand(each.name))
        return RunOnRedis(each.run, all->at(each.name));
    }
    std::fputs(command->help("bloomline").c_str(), stderr);
    return Exit::kError;
  };
}

}  // namespace bloomline::cli
