#ifndef BLOOMLINE_ROCKSDB_SRC_FILTER_BUDGET_H_
#define BLOOMLINE_ROCKSDB_SRC_FILTER_BUDGET_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "bloomline/rocksdb_budget.h"
#include "family_model.h"
#include "prices.h"
#include "sampler.h"
#include "spec.h"
#include "steering.h"

namespace bloomline {

// Keeps a FamilyModel of each column family of each open database, and the
// Prices that follow from them. A "survey" lists a database's live SST files
// and rebuilds its models and the prices. Databases are identified by name.
// Thread-safe.
class FilterBudget {
 public:
  struct Family {
    std::string database;
    std::string name;
    std::shared_ptr<const internal::FamilyModel> model;
  };

  struct Snapshot {
    std::vector<Family> families;
    internal::Prices prices;
    double samples;
  };

  // While one exists, new files get no more than their right size, so that the
  // memory that a rewrite frees stays free for the file that it is meant for.
  class SavingUp {
   public:
    explicit SavingUp(FilterBudget& budget) : savers_(budget.savers_) {
      ++savers_;
    }
    SavingUp(const SavingUp&) = delete;
    SavingUp& operator=(const SavingUp&) = delete;
    ~SavingUp() { --savers_; }

   private:
    std::atomic<int>& savers_;
  };

  FilterBudget(std::string spec, const internal::Allowance& allowance);

  const std::string& spec() const { return spec_; }
  const internal::Allowance& allowance() const { return allowance_; }
  internal::Sampler& sampler() const { return *sampler_; }

  using Watches = std::map<std::string, std::shared_ptr<internal::Watch>>;

  // Adds `db`, and those of these families that it does not have yet.
  void Open(rocksdb::DB& db, const Watches& families);

  // Called when `family` starts to write a file. Adds the family if it is new,
  // or resets it if `watch` has changed, as when a dropped family's name is
  // reused. Does nothing unless the database has been added.
  void Join(const std::string& database, const std::string& family,
            const std::shared_ptr<internal::Watch>& watch);

  // Forgets the database, if any, whose default column family has this handle.
  void Close(const rocksdb::ColumnFamilyHandle* handle);

  // Call before a flush or compaction. Surveys `db` if the job takes in a large
  // share of its files, or if the database is small and many samples are new.
  void PrepareForJob(rocksdb::DB& db, size_t input_files);

  // Counts files that were written or moved, and surveys `db` once they are
  // enough to matter.
  void NoteChanges(rocksdb::DB& db, size_t files);

  // Surveys `db` now, with every file and the newest samples.
  void Refresh(rocksdb::DB& db);

  Snapshot TakeSnapshot();

  // A family that has not joined counts as empty.
  internal::BlockSize SizeBlock(const std::string& database,
                                const std::string& family,
                                const internal::NewBlock& block);

  // Counts the `bits` that a new block adds to the budget's excess. They are
  // "pending" until a survey finds the block's file.
  void Charge(const std::string& database, const std::string& family, int level,
              double bits);

 private:
  struct Member {
    std::shared_ptr<internal::Watch> watch;
    std::shared_ptr<const internal::FamilyModel> model;
    internal::FamilyShare share;
    std::map<int, double> pending_bits;  // By level.
  };

  struct Database {
    void Add(const std::string& family, std::shared_ptr<internal::Watch> watch);

    std::mutex survey_mutex;  // Taken before `mutex_`, which guards the rest.
    const rocksdb::ColumnFamilyHandle* default_handle = nullptr;
    size_t files = 0;
    size_t changes = 0;
    std::map<std::string, Member> members;
  };

  std::shared_ptr<Database> DatabaseOf(rocksdb::DB& db);
  std::shared_ptr<internal::SampleWindow> Window(bool needs_newest);
  void Survey(rocksdb::DB& db, Database& database, bool is_thorough);

  // These need `mutex_`.
  bool IsWindowStale(double new_share);
  Member* FindMember(const std::string& database, const std::string& family);
  static void Replace(std::shared_ptr<const internal::FamilyModel> model,
                      Member* member);
  void Reprice();

  const std::string spec_;
  const internal::Allowance allowance_;
  const internal::Sampler::Lease sampler_ = internal::Sampler::Acquire();
  std::atomic<int> savers_{0};

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Database>> databases_;
  std::shared_ptr<internal::SampleWindow> window_;
  internal::Prices prices_;
  double pending_bits_ = 0;  // Of all members.
};

}  // namespace bloomline

#endif  // BLOOMLINE_ROCKSDB_SRC_FILTER_BUDGET_H_
