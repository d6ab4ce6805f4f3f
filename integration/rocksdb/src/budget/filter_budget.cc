#include "budget/filter_budget.h"

#include <new>
#include <utility>

#include "bloomline/internal/budget_memory.h"
#include "budget/open_table.h"
#include "budget/outlook.h"

namespace bloomline {
namespace {

template <typename Links>
void EraseDead(Links& links) {
  for (auto it = links.begin(); it != links.end();) {
    it = it->second->is_dead() ? links.erase(it) : std::next(it);
  }
}

}  // namespace

FilterBudget::FilterBudget(std::string spec,
                           const internal::Allowance& allowance)
    : spec_(std::move(spec)),
      allowance_(allowance),
      pool_(allowance, *this),
      worker_({[this] { Rebalance(); }, [this] { Tend(); },
               [](internal::OpenTable& table) { table.Load(); }}) {}

// A value that the user has pinned is released through one of our table caches,
// which may be after its database and budget are gone. So the process keeps
// those for as long as the user's cache lives.
FilterBudget::~FilterBudget() {
  using Links = std::multimap<const rocksdb::Cache*,
                              std::shared_ptr<internal::CacheLink>>;
  static std::mutex mutex;
  // Never destroyed, and not allocated, as a destructor must not fail.
  alignas(Links) static char storage[sizeof(Links)];
  static auto* const orphans = new (storage) Links;
  const std::scoped_lock lock(mutex, links_mutex_);
  orphans->merge(links_);
  EraseDead(*orphans);
}

std::shared_ptr<FilterBudget> FilterBudget::Shared(
    const std::string& spec, const internal::Allowance& allowance) {
  static std::mutex mutex;
  static auto* const by_spec =
      new std::map<std::string, std::weak_ptr<FilterBudget>>;
  const std::lock_guard lock(mutex);
  std::weak_ptr<FilterBudget>& known = (*by_spec)[spec];
  std::shared_ptr<FilterBudget> budget = known.lock();
  if (budget == nullptr) {
    known = budget = std::make_shared<FilterBudget>(spec, allowance);
  }
  return budget;
}

internal::FilterPool& FilterBudget::PoolFor(const internal::CacheLink* link,
                                            bool is_charged) {
  internal::CachePools* const pools = link != nullptr ? link->pools() : nullptr;
  if (pools == nullptr) return pool_;
  return is_charged ? pools->charged() : pools->resident();
}

std::vector<std::shared_ptr<internal::CacheLink>> FilterBudget::Links() {
  std::vector<std::shared_ptr<internal::CacheLink>> links;
  const std::lock_guard lock(links_mutex_);
  links.reserve(links_.size());
  for (const auto& [cache, link] : links_) links.push_back(link);
  return links;
}

std::vector<std::shared_ptr<internal::FilterPool>> FilterBudget::Pools() {
  std::vector pools = {internal::Unowned(&pool_)};
  for (const auto& link : Links()) {
    if (link->pools() == nullptr) continue;
    pools.emplace_back(link, &link->pools()->charged());
    pools.emplace_back(link, &link->pools()->resident());
  }
  return pools;
}

double FilterBudget::AverageBitsPerKey() const {
  return 8 * static_cast<double>(allowance_.bytes) /
         static_cast<double>(pool_.totals().keys + 1);
}

internal::CacheLink& FilterBudget::LinkTo(
    const std::shared_ptr<rocksdb::Cache>& cache) {
  const std::lock_guard lock(links_mutex_);
  const auto found = links_.find(cache.get());
  if (found != links_.end() && !found->second->is_dead()) return *found->second;
  EraseDead(links_);
  std::unique_ptr<internal::CachePools> pools;
  if (allowance_.is_automatic) {
    Owner& owner = *this;
    pools = std::make_unique<internal::CachePools>(allowance_, owner);
  }
  auto link = std::make_shared<internal::CacheLink>(cache, std::move(pools));
  return *links_.emplace(cache.get(), std::move(link)).first->second;
}

void FilterBudget::Join(internal::CacheLink& link, bool is_charged) {
  {
    const std::lock_guard lock(links_mutex_);
    if (is_charged) {
      std::set<internal::CacheLink*> added = {&link};
      if (!link.StartCharging()) return;
      charged_links_.merge(added);
    } else if (++uncharged_users_ > 1) {
      return;
    }
  }
  FollowCaches();
}

void FilterBudget::Leave(internal::CacheLink& link, bool is_charged) noexcept {
  const std::lock_guard lock(links_mutex_);
  if (!is_charged) {
    --uncharged_users_;
  } else if (link.StopCharging()) {
    charged_links_.erase(&link);
  }
}

void FilterBudget::Rebalance() {
  for (const auto& pool : Pools()) pool->RebalanceIfDue();
}

void FilterBudget::Tend() {
  const Clock::time_point now = Clock::now();
  // An iterator can keep the inputs of a compaction open for any time.
  for (const auto& pool : Pools()) pool->EndOverlap(std::chrono::seconds(1));
  for (const auto& link : Links()) link->MeasurePins();
  FollowCaches();
  for (const auto& link : Links()) {
    link->Sweep();
    link->Adapt();
  }
  if (const std::chrono::seconds period = log_period_.load();
      period.count() > 0 && now - logged_at_ >= period) {
    logged_at_ = now;
    internal::LogOutlooks(*this);
  }
}

// Filters that all count against block caches must also fit in them.
void FilterBudget::FollowCaches() {
  const std::lock_guard lock(links_mutex_);
  uint64_t ceiling = 0;
  for (internal::CacheLink* const link : charged_links_) {
    ceiling += std::min(link->Follow(), UINT64_MAX - ceiling);
  }
  const bool has_ceiling = uncharged_users_ == 0 && !charged_links_.empty();
  pool_.SetCeiling(has_ceiling ? ceiling : UINT64_MAX);
}

void FilterBudget::NoteNewFile(std::string path,
                               internal::NewFile file) noexcept try {
  // A file that fails to be written is never opened, and leaves its entry.
  constexpr size_t kMostNewFiles = 1 << 16;
  const std::lock_guard lock(openings_mutex_);
  if (new_files_.size() >= kMostNewFiles) new_files_.clear();
  new_files_[std::move(path)] = file;
} catch (const std::bad_alloc&) {
  // The file is then treated like one from before a restart.
}

internal::NewFile FilterBudget::TakeNewFile(const std::string& path) {
  const std::lock_guard lock(openings_mutex_);
  const auto entry = new_files_.extract(path);
  return entry ? entry.mapped() : internal::NewFile();
}

bool FilterBudget::HasTimeToLoad() {
  constexpr auto kTimeForLoads = std::chrono::milliseconds(250);
  constexpr auto kPauseBetweenSeries = std::chrono::seconds(1);
  const std::lock_guard lock(openings_mutex_);
  const Clock::time_point now = Clock::now();
  if (now - std::exchange(last_opening_, now) > kPauseBetweenSeries) {
    first_opening_ = now;
  }
  return now - first_opening_ < kTimeForLoads;
}

void FilterBudget::Settle() {
  tables_.ForEach(mutex_, [this](internal::OpenTable& table) {
    if (table.number() != 0 && !table.summary().is_known) {
      worker_.RequestLoad(table, /*is_urgent=*/false);
    }
  });
  worker_.AwaitLoads();
  for (const auto& link : Links()) link->MeasurePins();
  FollowCaches();
  for (const auto& link : Links()) link->Adapt();
  for (const auto& pool : Pools()) {
    pool->EndOverlap(/*least_age=*/{});
    pool->Rebalance();
  }
  worker_.AwaitLoads();
  FollowCaches();
}

internal::BudgetMemory internal::MemoryOf(FilterBudget& budget) {
  BudgetMemory memory;
  for (const auto& pool : budget.Pools()) {
    const FilterPool::Totals totals = pool->totals();
    memory.used += totals.used;
    memory.limit += totals.limit;
  }
  return memory;
}

uint64_t FilterBudget::ReloadBytes(const internal::PooledFilter& filter,
                                   uint64_t stored_bytes) const noexcept {
  const auto& stand_in = static_cast<const internal::StandIn&>(filter);
  return stand_in.table().ReloadBytes(stand_in, stored_bytes);
}

void FilterBudget::OnReloadDue(internal::PooledFilter& filter) {
  auto& stand_in = static_cast<internal::StandIn&>(filter);
  stand_in.table().RequestReload(stand_in);
}

void FilterBudget::OnMemoryChange(internal::PooledFilter& filter,
                                  int64_t bytes) noexcept {
  static_cast<internal::StandIn&>(filter).table().Charge(bytes);
}

}  // namespace bloomline
