#include "session.h"

#include <rocksdb/db.h>
#include <rocksdb/perf_context.h>
#include <rocksdb/slice_transform.h>

#include <optional>
#include <stdexcept>

#include "databases.h"
#include "killer.h"
#include "resizer.h"
#include "steward.h"

namespace bloomline::stress {
namespace {

using rocksdb::DB;
using rocksdb::Slice;

std::string Outcome(const rocksdb::Status& status, const std::string& value) {
  if (status.IsNotFound()) return "not found";
  Check(status);
  return value;
}

std::string Get(DB& db, const std::string& key) {
  std::string value;
  const rocksdb::Status status = db.Get({}, key, &value);
  return Outcome(status, value);
}

// The first few rows from `key` on, or back, that have its prefix.
std::string Scan(DB& db, const std::string& key, bool backwards,
                 bool prefix_same_as_start = false) {
  rocksdb::ReadOptions options;
  options.prefix_same_as_start = prefix_same_as_start;
  const std::unique_ptr<rocksdb::Iterator> row(db.NewIterator(options));
  const Slice prefix(key.data(), kPrefixBytes);
  std::string rows;
  backwards ? row->SeekForPrev(key) : row->Seek(key);
  for (int i = 0; i < 3 && row->Valid() && row->key().starts_with(prefix);
       ++i) {
    rows += row->key().ToString() + "=" + row->value().ToString() + ";";
    backwards ? row->Prev() : row->Next();
  }
  Check(row->status());
  return rows;
}

class Session {
 public:
  Session(const std::string& folder, const Life& life, uint64_t seed,
          Ledger* ledger)
      : life_(life),
        random_(seed),
        ledger_(ledger),
        settings_(Settings::Choose(life, random_)) {
    if (random_.OneIn(2)) {
      settings_.subject.listeners.push_back(
          std::make_shared<Killer>(random_, ledger));
    }
    reference_ = Open(settings_.reference, folder + "/reference");
    subject_ = Open(settings_.subject, folder + "/subject");
    if (ledger->is_writing) Apply(ledger->last_write);
    if (settings_.budget) {
      ++ledger->budgets;
      steward_.emplace(*settings_.budget, *subject_, life, random_.Next(),
                       ledger);
      resizer_.emplace(*settings_.budget, random_.Next(), &ledger->reloads);
    }
  }

  void Step() {
    const uint64_t choice = random_.Below(100);
    if (choice < 45) {
      ledger_->last_write = {random_.Below(life_.keys),
                             choice < 35 ? random_.Next() | 1 : 0};
      ledger_->is_writing = true;
      Apply(ledger_->last_write);
      ++ledger_->writes;
    } else if (choice < 50) {
      CompareMultiGet();
    } else if (const std::string key = AnyKey();
               choice < 58 && key.size() >= kPrefixBytes &&
               settings_.subject.prefix_extractor) {
      const bool backwards = random_.OneIn(2);
      // RocksDB asserts if such a scan meets a key that has no prefix.
      const bool prefix_same_as_start =
          settings_.subject.prefix_extractor->InDomain("") &&
          !may_revert_to_fixed_prefix_ && random_.OneIn(2);
      Compare(backwards ? "SeekForPrev" : "Seek", key,
              Scan(*subject_, key, backwards, prefix_same_as_start),
              Scan(*reference_, key, backwards));
      ++ledger_->seeks;
    } else {
      Compare("Get", key, Get(*subject_, key), Get(*reference_, key));
      ++ledger_->gets;
    }
    if (steward_ && random_.OneIn(3000)) steward_->StartARound();
    if (random_.OneIn(20'000)) Check(subject_->Flush({}));
    if (random_.OneIn(15'000)) {
      if (steward_) steward_->Await();
      const auto& prefix = settings_.subject.prefix_extractor;
      if (ROCKSDB_MAJOR * 100 + ROCKSDB_MINOR < 911 && prefix &&
          !prefix->InDomain("")) {
        may_revert_to_fixed_prefix_ = true;
      }
      Check(subject_->SetOptions(settings_.Change(life_, random_)));
      ++ledger_->option_changes;
    }
    if (random_.OneIn(200'000) &&
        life_.style != rocksdb::kCompactionStyleFIFO) {
      Check(subject_->CompactRange({}, nullptr, nullptr));
    }
    ledger_->filtered +=
        std::exchange(rocksdb::get_perf_context()->bloom_sst_miss_count, 0);
  }

  void Finish() {
    if (steward_) steward_->Await();
  }

 private:
  // Half of them are never written.
  std::string AnyKey() {
    return life_.Key(random_.Below(2 * life_.keys), random_);
  }

  void Apply(const Write& write) {
    const std::string key = life_.Key(write.key, random_);
    for (DB* db : {subject_.get(), reference_.get()}) {
      Check(write.value == 0 ? db->Delete({}, key)
                             : db->Put({}, key, std::to_string(write.value)));
    }
    ledger_->is_writing = false;
  }

  void CompareMultiGet() {
    // Now and then longer than RocksDB's own batch of 32.
    std::vector<std::string> keys(1 +
                                  random_.Below(random_.OneIn(20) ? 70 : 6));
    for (std::string& key : keys) key = AnyKey();
    const std::vector<Slice> slices(keys.begin(), keys.end());
    std::vector<rocksdb::PinnableSlice> values(keys.size());
    std::vector<rocksdb::Status> statuses(keys.size());
    subject_->MultiGet({}, subject_->DefaultColumnFamily(), keys.size(),
                       slices.data(), values.data(), statuses.data());
    for (size_t i = 0; i < keys.size(); ++i) {
      Compare("MultiGet", keys[i], Outcome(statuses[i], values[i].ToString()),
              Get(*reference_, keys[i]));
    }
    ++ledger_->multi_gets;
  }

  void Compare(const char* operation, const std::string& key,
               const std::string& found, const std::string& expected) const {
    if (found == expected) return;
    throw std::runtime_error(std::string("DIFFERENCE: ") + operation +
                             " of 0x" + Slice(key).ToString(true) + " under '" +
                             settings_.policy + "' gave '" + found +
                             "', not '" + expected + "'");
  }

  const Life& life_;
  Random random_;
  Ledger* ledger_;
  Settings settings_;
  // Before RocksDB 9.11, a flush or compaction that began before SetOptions
  // puts the earlier prefix extractor back when it ends.
  bool may_revert_to_fixed_prefix_ = false;
  std::unique_ptr<DB> reference_;
  std::unique_ptr<DB> subject_;
  std::optional<Steward> steward_;
  std::optional<Resizer> resizer_;
};

}  // namespace

void RunSession(const std::string& folder, const Life& life, uint64_t seed,
                uint64_t operations, Ledger* ledger) {
  Session session(folder, life, seed, ledger);
  rocksdb::SetPerfLevel(rocksdb::kEnableCount);
  for (uint64_t i = 0; i < operations; ++i) session.Step();
  session.Finish();
}

}  // namespace bloomline::stress
