#include "resizer.h"

#include <chrono>
#include <random>

#include "budget/open_table.h"

namespace bloomline::stress {
namespace {

void ResizeOnce(FilterBudget& budget, std::mt19937_64& random,
                uint64_t* reloads) {
  for (const auto& pool : budget.Pools()) {
    pool->SetCeiling(random() % (pool->totals().used + 1));
    pool->Rebalance();
    pool->SetCeiling(UINT64_MAX);
  }

  const std::lock_guard lock(budget.mutex());
  for (int i = 0; i < 3 && budget.tables().size() > 0; ++i) {
    internal::OpenTable& table =
        budget.tables()[random() % budget.tables().size()];
    table.stand_ins().ForEach([&](internal::StandIn& stand_in) {
      table.RequestReload(stand_in);
      ++*reloads;
    });
  }
}

}  // namespace

Resizer::Resizer(FilterBudget& budget, uint64_t seed, uint64_t* reloads)
    : thread_([this, &budget, seed, reloads] {
        for (std::mt19937_64 random(seed); !is_done_;) {
          // It rests for longer than it works, so that the session gets on.
          const auto start = std::chrono::steady_clock::now();
          ResizeOnce(budget, random, reloads);
          std::this_thread::sleep_for(
              std::chrono::milliseconds(5) +
              4 * (std::chrono::steady_clock::now() - start));
        }
      }) {}

Resizer::~Resizer() {
  is_done_ = true;
  thread_.join();
}

}  // namespace bloomline::stress
