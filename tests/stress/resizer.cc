#include "resizer.h"

#include <chrono>
#include <random>

#include "budget/open_table.h"

namespace bloomline::stress {
namespace {

void ResizeOnce(FilterBudget& budget, std::mt19937_64& random,
                uint64_t* reloads) {
  for (const auto& family : budget.state->Families()) {
    family->arbiter().seeks().TEST_ResizeAtRandom();
    internal::FilterPool& pool = family->pool();
    pool.SetBitsPerKey(static_cast<double>(random() % 1000) / 100);
    do {
      pool.Step(family->arbiter().Now());
    } while (pool.is_due());
    pool.SetBitsPerKey(std::nullopt);

    const internal::MutexLock lock(family->mutex);
    for (int i = 0; i < 3 && family->tables.size() > 0; ++i) {
      family->tables[random() % family->tables.size()].ForEachFilter(
          [&](internal::FileFilter& filter) {
            filter.WantLoad();
            ++*reloads;
          });
    }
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
