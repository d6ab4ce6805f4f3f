#include "memory/arbiter.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "memory/cache_share.h"

namespace bloomline::internal {
namespace {

// A store that has used this many data blocks without asking any filter is
// taken to be one that only scans. If that is wrong, each filter is read again.
constexpr uint64_t kBlocksOfScansAlone = 50'000;

// Data blocks are pinned only while a third of the cache stays evictable, for
// new blocks and for the pins of others. And only if over 2% of their uses
// miss the cache, as pins gain nothing where the data fits.
constexpr double kEvictableShare = 1.0 / 3;
constexpr double kLeastMissRateToPin = 0.02;

constexpr uint32_t kBlockUsesPerStep = 256;

// If the wasted reads per lookup have doubled, and risen by this much more, the
// filters' share moves without waiting for further samples of blocks.
constexpr double kBurstWaste = 0.05;

std::shared_ptr<FilterPool> NewAutomaticPool(const Allowance& allowance,
                                             bool is_charged) {
  if (!is_charged) return std::make_shared<FilterPool>(allowance);
  Allowance unlimited = allowance;
  unlimited.bits_per_key = kMostBudgetBits;
  auto pool = std::make_shared<FilterPool>(unlimited);
  pool->SetBitsPerKey(allowance.bits_per_key);
  return pool;
}

}  // namespace

Arbiter::Arbiter(std::unique_ptr<CacheSpace> cache, Clock clock)
    : cache_(std::move(cache)), clock_(std::move(clock)) {}

Arbiter::Account& Arbiter::Join(std::shared_ptr<FilterPool> pool,
                                const Allowance& allowance, bool is_charged) {
  if (is_charged || pool == nullptr) MeasurePins();
  const MutexLock lock(mutex_);
  auto account =
      std::find_if(accounts_.begin(), accounts_.end(), [&](const Account& it) {
        return it.is_charged == is_charged &&
               (pool != nullptr ? it.pool == pool : it.is_automatic);
      });
  if (account == accounts_.end()) {
    std::list<Account> added(1);
    account = added.begin();
    account->is_charged = is_charged;
    account->is_automatic = pool == nullptr;
    account->pool = pool ? pool : NewAutomaticPool(allowance, is_charged);
    if (pool == nullptr && cache_) traffic_.SetCapacity(cache_->Capacity());
    account->pool->SetRoom(&*account, UINT64_MAX);
    accounts_.splice(accounts_.end(), added);
  }
  ++account->users;
  Divide();
  return *account;
}

void Arbiter::Leave(Account& account) noexcept {
  const MutexLock lock(mutex_);
  if (--account.users > 0) return;
  assert(account.bytes == 0);
  CountOverhead(account);
  account.pool->SetRoom(&account, std::nullopt);
  accounts_.remove_if([&](const Account& it) { return &it == &account; });
  if (FilterBytes() == 0) {
    index_bytes_ = 0;
    pins_data_ = false;
  }
  Reserve();
}

uint64_t Arbiter::FilterBytes() const {
  auto bytes = static_cast<int64_t>(seeks_.bytes());
  for (const Account& account : accounts_) {
    if (account.is_charged) bytes += account.bytes;
  }
  return static_cast<uint64_t>(bytes);
}

void Arbiter::CountOverhead(Account& account) {
  if (!account.is_charged) return;
  const auto bytes = static_cast<int64_t>(cache_->OverheadOf(account.bytes));
  if (bytes == account.overhead_bytes) return;
  account.pool->AddOverhead(bytes -
                            std::exchange(account.overhead_bytes, bytes));
}

void Arbiter::Reserve() {
  if (cache_ == nullptr) return;
  const uint64_t filter_bytes = std::min(FilterBytes(), most_bytes_);
  const uint64_t left = room_ - filter_bytes;
  const auto evictable = static_cast<uint64_t>(
      kEvictableShare * static_cast<double>(cache_->Capacity()));
  if (cache_->IsStrict()) {
    cache_->SetPinLimits(0, 0);
  } else {
    cache_->SetPinLimits(std::min(index_bytes_, most_bytes_ - filter_bytes),
                         pins_data_ ? left - std::min(left, evictable) : 0);
  }
  cache_->Reserve(filter_bytes + static_cast<uint64_t>(fixed_bytes_.load()));
}

void Arbiter::UpdateReservation() noexcept {
  const MutexLock lock(mutex_);
  Reserve();
}

// Memtables grow and are flushed, and a filter that gave way each time would be
// read again each time. So this keeps a recent peak.
void Arbiter::MeasurePins() noexcept {
  constexpr std::chrono::seconds kHalfLife(30);
  // HyperClockCache visits all its entries to answer.
  constexpr int kRestPerCall = 100;
  constexpr std::chrono::microseconds kQuick(100);
  const Time start = Now();
  Time due = next_measurement_.load();
  if (cache_ == nullptr || start < due ||
      !next_measurement_.compare_exchange_strong(due, Time::max())) {
    return;
  }
  const uint64_t pinned = cache_->PinnedByOthers();
  const double half_lives = std::chrono::duration<double>(
                                start - std::exchange(measured_at_, start)) /
                            kHalfLife;
  const double faded_peak =
      static_cast<double>(pinned_by_others_.load()) * std::exp2(-half_lives);
  pinned_by_others_ = std::max(pinned, static_cast<uint64_t>(faded_peak));
  const auto time = Now() - start;
  is_quick_to_measure_ = time < kQuick;
  next_measurement_ = start + kRestPerCall * time;
}

// Gives each pool that counts against the cache its ceiling.
void Arbiter::Divide() {
  uint64_t pools = 0;
  bool has_automatic = false;
  bool needs_headroom = false;
  for (const Account& account : accounts_) {
    pools += account.is_charged ? 1 : 0;
    has_automatic |= account.is_charged && account.is_automatic;
    needs_headroom |= account.is_charged && account.pool->has_second_copies();
  }
  if (cache_ == nullptr) return;
  const uint64_t capacity = cache_->Capacity();
  // Others can pin more than the capacity, and to drop all filters then would
  // only add reads.
  room_ =
      capacity - std::min(pinned_by_others_.load(), capacity - capacity / 16);
  // Filters must leave some room for indexes and data. An automatic budget
  // knows what those blocks are worth, and needs the least guard. But a block
  // for which there is no room fails in a strict cache, and is dropped without
  // going to a secondary one.
  needs_headroom |= cache_->IsStrict();
  const uint64_t parts_left = needs_headroom ? 2 : has_automatic ? 32 : 4;
  most_bytes_ = room_ - room_ / parts_left;
  const uint64_t spare = most_bytes_ - std::min(FilterBytes(), most_bytes_);
  for (Account& account : accounts_) {
    if (!account.is_charged) continue;
    // A pool that came late can still get an equal share.
    const uint64_t held =
        std::min(static_cast<uint64_t>(account.bytes.load()), most_bytes_);
    const uint64_t ceiling = FilterBytes() > most_bytes_
                                 ? most_bytes_ / pools
                                 : std::max(held + spare, most_bytes_ / pools);
    account.pool->SetRoom(&account, ceiling);
  }
}

// Moves the share of the automatic pool that counts against the cache.
void Arbiter::Adapt(FilterPool& pool) {
  if (pool.lookups() == 0) return;
  const FilterPool::Survey survey = pool.last_survey();
  const bool is_burst = survey.wasted_reads > 2 * known_waste_ + kBurstWaste;
  const std::optional<BlockDemand> demand =
      traffic_.TakeDemand(pool.lookups(), is_burst);
  if (!demand) return;
  known_waste_ = survey.wasted_reads;
  const FilterPool::Totals totals = pool.totals();
  const uint64_t others = std::min(
      FilterBytes() - std::min(FilterBytes(), totals.used), most_bytes_);
  const CacheRoom room = {static_cast<double>(room_ - others),
                          static_cast<double>(most_bytes_ - others),
                          static_cast<double>(totals.limit)};
  pool.SetFloor(AffordableFloor(survey.curve, *demand, room, totals.floor));
  if (const auto bytes =
          NextFilterBytes(survey.curve.WithFloor(pool.totals().floor), *demand,
                          room, is_burst)) {
    pool.SetBytesForNow(*bytes);
  }
  PriceSeeks(*demand);
  ChoosePins(*demand, room.total - static_cast<double>(pool.totals().limit));
}

void Arbiter::PriceSeeks(const BlockDemand& demand) {
  // A seek whose blocks are in the cache still takes time.
  constexpr double kReadsPerCachedSeek = 0.02;
  if (demand.data_blocks < 1) return;
  const auto room = static_cast<double>(room_);
  const double left = room - std::min(static_cast<double>(FilterBytes()), room);
  const double less = std::max(left - room / 16, 0.0);
  const double more = left + room / 16;
  const double slope = (demand.ReadsAt(less) - demand.ReadsAt(more)) /
                       (more - less) / demand.data_blocks;
  seek_prices_.reads_per_seek =
      demand.ReadsAt(left) / demand.data_blocks + kReadsPerCachedSeek;
  // A flat curve would give the memory away for next to nothing.
  seek_prices_.reads_per_byte = std::max(slope, LeastPricePerByte());
}

double Arbiter::LeastPricePerByte() const {
  return 0.1 * seek_prices_.reads_per_seek / static_cast<double>(room_ + 1);
}

// An LRU cache protects indexes and blocks that were hit in only a part of its
// room, by default half, and a clock cache hardly at all. Blocks that are read
// once then evict others that would save more reads. So we pin those.
void Arbiter::ChoosePins(const BlockDemand& demand, double room) {
  // The demand rests on a sample. Only blocks in use are pinned, so too high a
  // limit costs far less than too low a one.
  const double in_use = demand.IndexBytesAt(room);
  index_bytes_in_use_ = static_cast<uint64_t>(in_use);
  const double bytes = 1.25 * in_use + demand.bytes_per_step;
  index_bytes_ = static_cast<uint64_t>(bytes);
  pins_data_ = demand.ReadsAt(room) > kLeastMissRateToPin * demand.data_blocks;
}

void Arbiter::NoteUse(BlockTraffic::Kind kind, uint64_t key_hash,
                      size_t bytes) noexcept {
  Prober* const prober = Prober::OfThisThread();
  if (traffic_.Note(kind, key_hash, bytes) ||
      (prober != nullptr && prober->Draw<kBlockUsesPerStep>())) {
    Step();
  }
}

void Arbiter::StepSeeks(bool takes_demand) {
  traffic_.SetCapacity(cache_->Capacity());
  if (takes_demand && traffic_.has_news()) {
    if (const std::optional<BlockDemand> demand = traffic_.TakeDemand(0)) {
      PriceSeeks(*demand);
      ChoosePins(*demand,
                 static_cast<double>(room_ - std::min(FilterBytes(), room_)));
    }
  }
  seek_prices_.reads_per_byte =
      std::max(seek_prices_.reads_per_byte, LeastPricePerByte());
  seek_prices_.most_bytes = most_bytes_ / 4 * 3;
  seeks_.Step(seek_prices_, traffic_.data_blocks());
}

void Arbiter::Step() noexcept try {
  if (is_quick_to_measure_) MeasurePins();
  if (!mutex_.TryLock()) return;
  const MutexLock lock(mutex_, std::adopt_lock);
  Divide();
  const Time now = Now();
  const bool has_scanned = traffic_.data_blocks() >= kBlocksOfScansAlone;
  bool has_automatic = false;
  bool awaits_pass = false;
  for (Account& account : accounts_) {
    FilterPool& pool = *account.pool;
    const bool is_adapted = account.is_automatic && account.is_charged;
    if (account.is_automatic && has_scanned && pool.lookups() == 0) {
      pool.SetBitsPerKey(0);
    } else if (account.is_automatic && !is_adapted) {
      pool.SetBitsPerKey(std::nullopt);
    }
    // The share is chosen from a fresh curve.
    has_automatic |= account.is_automatic;
    awaits_pass |= is_adapted && pool.lookups() > 0;
    if (is_adapted && pool.lookups() > 0 && traffic_.has_news()) {
      pool.RequestPass();
    }
    CountOverhead(account);
    if (pool.Step(now) && is_adapted) Adapt(pool);
  }
  if (cache_ == nullptr) return;
  if (has_automatic) StepSeeks(/*takes_demand=*/!awaits_pass);
  Reserve();
  cache_->RenewReservation();
} catch (const std::bad_alloc&) {
  // The next step goes on.
}

}  // namespace bloomline::internal
