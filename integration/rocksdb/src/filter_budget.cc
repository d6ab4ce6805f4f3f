#include "filter_budget.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "survey.h"

namespace bloomline {
namespace {

// A survey takes time for every live file, some of it under the database's
// mutex. So a database is surveyed only after one file in this many has
// changed.
constexpr size_t kFilesPerChange = 256;

// A compaction whose inputs are at least one file in this many can exceed the
// budget by itself. A survey runs first, so that the budget knows which filters
// the compaction replaces.
constexpr size_t kFilesPerInputOfLargeJob = 12;

// A survey reads the properties of at most this many files, so that the first
// surveys after a restart do not hold up a flush for long.
constexpr size_t kMostReadsPerSurvey = 2048;

// Sorting the samples takes milliseconds, so the SampleWindow is rebuilt only
// when this share of them is new.
constexpr double kNewSamplesForAWindow = 1.0 / 8;

}  // namespace

using internal::FamilyModel;

FilterBudget::FilterBudget(std::string spec,
                           const internal::Allowance& allowance)
    : spec_(std::move(spec)), allowance_(allowance), prices_(allowance, {}) {}

void FilterBudget::Database::Add(const std::string& family,
                                 std::shared_ptr<internal::Watch> watch) {
  members[family] = {std::move(watch), std::make_shared<FamilyModel>(), {}, {}};
  files = 0;  // Makes a survey due.
}

void FilterBudget::Open(rocksdb::DB& db, const Watches& families) {
  const std::lock_guard<std::mutex> lock(mutex_);
  auto found = databases_.find(db.GetName());
  if (found == databases_.end()) {
    found =
        databases_.emplace(db.GetName(), std::make_shared<Database>()).first;
    found->second->default_handle = db.DefaultColumnFamily();
  }
  for (const auto& [family, watch] : families) {
    if (found->second->members.count(family) == 0)
      found->second->Add(family, watch);
  }
}

void FilterBudget::Join(const std::string& database, const std::string& family,
                        const std::shared_ptr<internal::Watch>& watch) {
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto found = databases_.find(database);
  if (found == databases_.end()) return;
  const Member* const member = FindMember(database, family);
  if (member == nullptr || member->watch != watch)
    found->second->Add(family, watch);
}

void FilterBudget::Close(const rocksdb::ColumnFamilyHandle* handle) {
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto closing = std::find_if(
      databases_.begin(), databases_.end(),
      [&](const auto& it) { return it.second->default_handle == handle; });
  if (closing == databases_.end()) return;
  databases_.erase(closing);
  Reprice();
}

std::shared_ptr<FilterBudget::Database> FilterBudget::DatabaseOf(
    rocksdb::DB& db) {
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto found = databases_.find(db.GetName());
  return found == databases_.end() ? nullptr : found->second;
}

void FilterBudget::PrepareForJob(rocksdb::DB& db, size_t input_files) {
  const std::shared_ptr<Database> database = DatabaseOf(db);
  if (database == nullptr) return;
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    const bool is_due =
        input_files * kFilesPerInputOfLargeJob >= database->files ||
        (database->files <= kFilesPerChange &&
         IsWindowStale(kNewSamplesForAWindow));
    if (!is_due) return;
  }
  Survey(db, *database, /*is_thorough=*/false);
}

void FilterBudget::NoteChanges(rocksdb::DB& db, size_t files) {
  const std::shared_ptr<Database> database = DatabaseOf(db);
  if (database == nullptr) return;
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    database->changes += files;
    if (database->changes * kFilesPerChange < database->files) return;
    database->changes = 0;
  }
  Survey(db, *database, /*is_thorough=*/false);
}

void FilterBudget::Refresh(rocksdb::DB& db) {
  if (const std::shared_ptr<Database> database = DatabaseOf(db)) {
    Survey(db, *database, /*is_thorough=*/true);
  }
}

bool FilterBudget::IsWindowStale(double new_share) {
  return window_ == nullptr ||
         static_cast<double>(sampler_->count() - window_->count()) >
             new_share * window_->size();
}

std::shared_ptr<internal::SampleWindow> FilterBudget::Window(
    bool needs_newest) {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (IsWindowStale(needs_newest ? 0 : kNewSamplesForAWindow)) {
    window_ = std::make_shared<internal::SampleWindow>(*sampler_);
  }
  return window_;
}

void FilterBudget::Survey(rocksdb::DB& db, Database& database,
                          bool is_thorough) {
  const std::lock_guard<std::mutex> survey_lock(database.survey_mutex);
  std::vector<rocksdb::LiveFileMetaData> live;
  db.GetLiveFilesMetaData(&live);
  std::map<std::string_view, std::vector<const rocksdb::LiveFileMetaData*>>
      by_family;
  for (const auto& file : live) {
    by_family[file.column_family_name].push_back(&file);
  }

  std::unique_lock<std::mutex> lock(mutex_);
  std::map<std::string, Member> members = database.members;
  lock.unlock();

  // Read every family's files before building any model. Families can share a
  // Watch, and a file of one may show that the comparator is unsafe to call on
  // the samples that they share.
  size_t reads_left =
      is_thorough ? std::numeric_limits<size_t>::max() : kMostReadsPerSurvey;
  std::map<std::string_view, std::vector<internal::SurveyedFile>> surveyed;
  for (const auto& [name, member] : members) {
    surveyed[name] =
        internal::SurveyFiles(std::move(by_family[name]), *member.model, spec_,
                              db.GetEnv(), member.watch.get(), &reads_left);
  }
  const auto window = Window(/*needs_newest=*/is_thorough);
  for (auto& [name, member] : members) {
    member.model = std::make_shared<const FamilyModel>(
        member.watch, surveyed[name], window, *member.model);
  }

  lock.lock();
  bool is_complete =
      reads_left > 0 && members.size() == database.members.size();
  for (auto& [name, member] : members) {
    Member& current = database.members.at(name);
    if (current.watch == member.watch) {
      Replace(std::move(member.model), &current);
    } else {
      is_complete = false;  // The family was dropped and made again meanwhile.
    }
  }
  database.files = is_complete ? live.size() : 0;
  Reprice();
}

// Installs `model`, and drops the pending bits that it should now include:
// those of level 0, of any level that has a new file, and of all levels if no
// compaction is running. The rest belong to unfinished compactions.
void FilterBudget::Replace(std::shared_ptr<const FamilyModel> model,
                           Member* member) {
  if (!model->is_being_compacted()) member->pending_bits.clear();
  member->pending_bits.erase(0);
  for (const internal::TableFile& file : model->files()) {
    if (member->pending_bits.empty()) break;
    if (member->model->Find(file.number) == nullptr) {
      member->pending_bits.erase(file.level);
    }
  }
  member->model = std::move(model);
}

void FilterBudget::Reprice() {
  std::vector<const FamilyModel*> models;
  for (const auto& database : databases_) {
    for (const auto& member : database.second->members) {
      models.push_back(member.second.model.get());
    }
  }
  prices_ = internal::Prices(allowance_, models);
  pending_bits_ = 0;
  for (const auto& database : databases_) {
    for (auto& [name, member] : database.second->members) {
      member.share = internal::ShareOf(*member.model, prices_);
      for (const auto& level : member.pending_bits)
        pending_bits_ += level.second;
    }
  }
}

FilterBudget::Snapshot FilterBudget::TakeSnapshot() {
  const std::lock_guard<std::mutex> lock(mutex_);
  Snapshot snapshot{{}, prices_, window_ ? window_->size() : 0};
  for (const auto& [database_name, database] : databases_) {
    for (const auto& [name, member] : database->members) {
      snapshot.families.push_back({database_name, name, member.model});
    }
  }
  return snapshot;
}

FilterBudget::Member* FilterBudget::FindMember(const std::string& database,
                                               const std::string& family) {
  const auto state = databases_.find(database);
  if (state == databases_.end()) return nullptr;
  const auto member = state->second->members.find(family);
  return member == state->second->members.end() ? nullptr : &member->second;
}

internal::BlockSize FilterBudget::SizeBlock(const std::string& database,
                                            const std::string& family,
                                            const internal::NewBlock& block) {
  const std::lock_guard<std::mutex> lock(mutex_);
  const Member* const member = FindMember(database, family);
  const internal::Steering steering(allowance_, prices_, pending_bits_,
                                    /*is_saving_up=*/savers_ > 0);
  return member != nullptr ? steering.Size(block, *member->model, member->share)
                           : steering.Size(block, FamilyModel(), {});
}

void FilterBudget::Charge(const std::string& database,
                          const std::string& family, int level, double bits) {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (Member* const member = FindMember(database, family)) {
    member->pending_bits[level] += bits;
    pending_bits_ += bits;
  }
}

}  // namespace bloomline
