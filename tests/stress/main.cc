// Compares a database that has filters with one that has none, through random
// operations, settings, reopenings and kills.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>
#include <iostream>

#include "session.h"

namespace bloomline::stress {
namespace {

struct Arguments {
  uint64_t operations = 100'000'000;
  uint64_t seed = 1;
  Demands demands;
};

// Returns false at a difference or an error, but not at the kill that we want.
bool RunInChild(const std::function<void()>& work, const Ledger& ledger) {
  const auto kills = [&] {
    return ledger.kills_in_flush + ledger.kills_in_compaction;
  };
  const uint64_t kills_before = kills();
  const pid_t child = fork();
  if (child == 0) {
    try {
      work();
      _exit(0);
    } catch (const std::exception& error) {
      std::cerr << error.what() << std::endl;
      _exit(1);
    }
  }
  int status = -1;
  if (child > 0) waitpid(child, &status, 0);
  return status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL &&
                         kills() > kills_before);
}

bool Run(const Arguments& arguments, const std::string& folder,
         Ledger* ledger) {
  Random random(arguments.seed);
  // A short run still has many lives, and many sessions in each.
  const uint64_t longest_session =
      std::clamp<uint64_t>(arguments.operations / 50, 1, 100'000);
  uint64_t lives = 0;
  uint64_t sessions = 0;
  for (; ledger->operations() < arguments.operations; ++lives) {
    const Life life = Life::Choose(random, arguments.demands);
    const auto run_session = life.has_seeks   ? RunSeekSession
                             : life.has_scans ? RunScanSession
                                              : RunSession;
    std::filesystem::remove_all(folder);
    std::filesystem::create_directory(folder);
    ledger->is_writing = false;
    ledger->time = 0;
    for (uint64_t left = 5 + random.Below(25); left > 0; --left, ++sessions) {
      const uint64_t seed = random.Next();
      const uint64_t length = 1 + random.Below(longest_session);
      if (!RunInChild([&] { run_session(folder, life, seed, length, ledger); },
                      *ledger)) {
        std::cerr << "Session " << sessions << " of seed " << arguments.seed
                  << " failed.\n";
        return false;
      }
    }
    if (isatty(STDERR_FILENO))
      std::cerr << ledger->operations() << " operations\r";
  }
  std::cout << "No difference in " << ledger->operations()
            << " operations: " << ledger->writes << " writes, " << ledger->gets
            << " Gets, " << ledger->multi_gets << " MultiGets, "
            << ledger->seeks << " prefix seeks, " << ledger->scans << " scans, "
            << ledger->moves << " iterator moves.\n"
            << lives << " databases, " << sessions << " openings, "
            << ledger->option_changes << " calls of SetOptions, "
            << ledger->kills_in_flush << " kills in a flush and "
            << ledger->kills_in_compaction << " in a compaction. Filters saved "
            << ledger->filtered << " table reads.\n"
            << ledger->budgets << " openings had a budget, which rewrote "
            << ledger->rewritten_bytes
            << " bytes on request and was made to reload " << ledger->reloads
            << " filters.\n"
            << ledger->ingested
            << " files were ingested. A hundredth of the scans skipped "
            << ledger->skipped << " tables.\n"
            << "Iterators skipped " << ledger->placeholders
            << " placeholders.\n";
  return true;
}

}  // namespace
}  // namespace bloomline::stress

int main(int argc, char** argv) try {
  namespace stress = bloomline::stress;
  stress::Arguments arguments;
  stress::Demands& demands = arguments.demands;
  CLI::App app(
      "Compares RocksDB with and without filters, in a new folder under "
      "$TMPDIR.");
  app.add_option("--operations", arguments.operations, "At least this many")
      ->capture_default_str();
  app.add_option("--seed", arguments.seed)->capture_default_str();
  app.add_flag(
      "--plant-lost-key", demands.plants_lost_key,
      "Leave one key out of the filters, which must show as a difference");
  app.add_flag("--only-budgets", demands.has_only_budgets,
               "Open every database with a budget");
  app.add_flag("--plant-lost-prefix", demands.plants_lost_prefix,
               "The same for one prefix and the scan filters");
  app.add_flag("--only-scans", demands.has_only_scans,
               "Test scan filters in every database");
  app.add_flag(
      "--only-seeks", demands.has_only_seeks,
      "Test ordinary iterators under bloomline.budget in every database");
  CLI11_PARSE(app, argc, argv);

  std::string folder =
      std::filesystem::temp_directory_path() / "bloomline-stress-XXXXXX";
  void* const shared =
      mmap(nullptr, sizeof(stress::Ledger), PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED || mkdtemp(folder.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category());
  }
  const bool same =
      Run(arguments, folder + "/pair", new (shared) stress::Ledger);
  if (same || demands.plants_lost_key || demands.plants_lost_prefix) {
    std::filesystem::remove_all(folder);
  } else {
    std::cerr << "The databases are left in " << folder << "\n";
  }
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
