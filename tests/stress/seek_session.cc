// Compares ordinary iterators under bloomline.budget with stock RocksDB's, on
// several sorted runs of sparse keys.

#include <rocksdb/perf_level.h>
#include <rocksdb/write_batch.h>

#include <optional>

#include "iterator_pair.h"
#include "resizer.h"
#include "scan_settings.h"
#include "seek_keys.h"
#include "session.h"

namespace bloomline::stress {
namespace {

using rocksdb::DB;

Settings ChooseSeekSettings(const Life& life, Random& random) {
  Settings settings = Settings::Choose(life, random);
  rocksdb::Options& subject = settings.subject;
  subject.merge_operator = settings.reference.merge_operator =
      std::make_shared<Appender>();
  subject.level0_file_num_compaction_trigger = random.Of({3, 5, 8});
  if (!random.OneIn(3)) subject.prefix_extractor = nullptr;
  subject.allow_fallocate = settings.reference.allow_fallocate = false;
  subject.enable_blob_files = life.has_blobs;
  subject.min_blob_size = 20;
  subject.enable_blob_garbage_collection = life.has_blobs && random.OneIn(2);
  return settings;
}

class SeekSession {
 public:
  SeekSession(const std::string& folder, const Life& life, uint64_t seed,
              Ledger* ledger)
      : folder_(folder),
        life_(life),
        random_(seed),
        ledger_(ledger),
        settings_(ChooseSeekSettings(life, random_)),
        has_prefixes_(settings_.subject.prefix_extractor != nullptr),
        subject_(Open(settings_.subject, folder + "/subject")),
        reference_(Open(settings_.reference, folder + "/reference")),
        resizer_(*settings_.budget, random_.Next(), &ledger->reloads) {
    ++ledger->budgets;
    if (subject_->GetLatestSequenceNumber() > 0) return;
    // A large last run, and smaller ones above it.
    for (const uint64_t share : {2, 16, 64, 64}) {
      Write(life.keys / share);
      Check(subject_->Flush({}));
      if (share == 2) Check(subject_->CompactRange({}, nullptr, nullptr));
    }
    Check(reference_->Flush({}));
  }

  // A few scans, and now and then something else.
  void Step() {
    CompareNewIterators();
    if (random_.OneIn(4)) CompareKeptIterators();
    if (random_.OneIn(8)) Write(1 + random_.Below(16));
    if (random_.OneIn(100)) {
      subject_snapshot_.emplace(subject_.get());
      reference_snapshot_.emplace(reference_.get());
    }
    if (random_.OneIn(150)) Check(subject_->Flush({}));
    if (random_.OneIn(600)) Check(reference_->Flush({}));
    if (random_.OneIn(1000)) ChangeOptions();
    if (random_.OneIn(1000)) CompareOtherInstances();
  }

 private:
  void Write(uint64_t rows) {
    rocksdb::WriteBatch batch;
    for (uint64_t i = 0; i < rows; ++i) AddWrite(&batch);
    for (DB* db : {subject_.get(), reference_.get()}) {
      Check(db->Write({}, &batch));
    }
    ledger_->writes += rows;
  }

  void AddWrite(rocksdb::WriteBatch* batch) {
    const std::string key =
        SeekKey(life_.key_shape, 2 * random_.Below(life_.keys));
    const std::string value = std::to_string(random_.Below(100'000)) +
                              std::string(random_.OneIn(4) ? 30 : 1, ',');
    const uint64_t choice = random_.Below(200);
    if (choice < 30) {
      Check(batch->Delete(key));
    } else if (choice < 60 && life_.has_merges) {
      Check(batch->Merge(key, value));
    } else if (choice >= 60 && choice < 90 && life_.has_wide_columns) {
      Check(batch->PutEntity(subject_->DefaultColumnFamily(), key,
                             {{choice % 2 ? "" : "a", value}, {"b", key}}));
    } else if (choice == 90 && life_.has_range_deletions) {
      Check(batch->DeleteRange(key, FewRowsPast(key)));
    } else {
      Check(batch->Put(key, value));
    }
  }

  std::string FewRowsPast(std::string key) {
    const std::unique_ptr<rocksdb::Iterator> row(reference_->NewIterator({}));
    row->Seek(key);
    for (uint64_t left = random_.Below(20); left > 0 && row->Valid(); --left) {
      key = row->key().ToString();
      row->Next();
    }
    return key + '\0';
  }

  rocksdb::ReadOptions AnyReadOptions() {
    rocksdb::ReadOptions options;
    options.total_order_seek = has_prefixes_ || random_.OneIn(8);
    options.pin_data = random_.OneIn(8);
    options.fill_cache = !random_.OneIn(16);
    return options;
  }

  void CompareScans(const char* kind, IteratorPair::Source subject,
                    IteratorPair::Source reference,
                    const rocksdb::ReadOptions& options) {
    IteratorPair pair(kind, subject, reference, options, life_, random_,
                      ledger_);
    for (uint64_t left = 1 + random_.Below(12); left > 0; --left) pair.Scan();
    pair.CheckPinnedKeys();
  }

  void CompareNewIterators() {
    rocksdb::ReadOptions options = AnyReadOptions();
    if (subject_snapshot_ && random_.OneIn(6)) {
      CompareScans("an iterator at a snapshot",
                   {subject_.get(), subject_snapshot_->snapshot()},
                   {reference_.get(), reference_snapshot_->snapshot()},
                   options);
      return;
    }
    // RocksDB's tailing iterators support neither range deletions nor blobs,
    // and ask a prefix extractor about keys that have no prefix.
    options.tailing = !has_prefixes_ && !life_.has_range_deletions &&
                      !life_.has_blobs && random_.OneIn(16);
    CompareScans(options.tailing ? "a tailing iterator" : "an iterator",
                 {subject_.get()}, {reference_.get()}, options);
  }

  // These live on through writes, flushes, compactions and SetOptions().
  void CompareKeptIterators() {
    if (!kept_ || random_.OneIn(100)) {
      if (kept_) kept_->CheckPinnedKeys();
      kept_.emplace("a kept iterator", IteratorPair::Source{subject_.get()},
                    IteratorPair::Source{reference_.get()}, AnyReadOptions(),
                    life_, random_, ledger_);
    }
    if (random_.OneIn(10)) kept_->Refresh();
    kept_->Scan();
  }

  void ChangeOptions() {
    auto changes = settings_.Change(life_, random_);
    if (!has_prefixes_) {
      changes.erase("prefix_extractor");
      settings_.subject.prefix_extractor = nullptr;
    }
    Check(subject_->SetOptions(changes));
    ++ledger_->option_changes;
  }

  // Opens the subject's files twice more, while they hold still. Whether a scan
  // passes max_skippable_internal_keys depends on the files, so stock RocksDB
  // must read the same ones for that comparison.
  void CompareOtherInstances() {
    Check(subject_->PauseBackgroundWork());
    const std::string path = folder_ + "/subject";
    rocksdb::Options options = settings_.subject;
    options.max_open_files = -1;
    // RocksDB 7.8's secondary uses freed memory when it reads a blob, and
    // cannot replay wide columns from the log.
    const auto other =
        life_.has_blobs || life_.has_wide_columns
            ? OpenReadOnly(options, path)
            : OpenSecondary(options, path, folder_ + "/secondary");
    const auto stock = OpenReadOnly(settings_.reference, path);
    for (int i = 0; i < 30; ++i) {
      CompareScans("another instance's iterator", {other.get()},
                   {reference_.get()}, AnyReadOptions());
      rocksdb::ReadOptions limited = AnyReadOptions();
      limited.max_skippable_internal_keys = random_.Of({1, 2, 5, 20});
      CompareScans("an iterator with max_skippable_internal_keys",
                   {subject_.get()}, {stock.get()}, limited);
    }
    Check(subject_->ContinueBackgroundWork());
  }

  const std::string& folder_;
  const Life& life_;
  Random random_;
  Ledger* ledger_;
  Settings settings_;
  const bool has_prefixes_;
  const std::unique_ptr<DB> subject_;
  const std::unique_ptr<DB> reference_;
  std::optional<rocksdb::ManagedSnapshot> subject_snapshot_;
  std::optional<rocksdb::ManagedSnapshot> reference_snapshot_;
  std::optional<IteratorPair> kept_;
  const Resizer resizer_;
};

}  // namespace

void RunSeekSession(const std::string& folder, const Life& life, uint64_t seed,
                    uint64_t operations, Ledger* ledger) {
  SeekSession session(folder, life, seed, ledger);
  rocksdb::SetPerfLevel(rocksdb::kEnableCount);
  const uint64_t end = ledger->operations() + operations;
  while (ledger->operations() < end) session.Step();
}

}  // namespace bloomline::stress
