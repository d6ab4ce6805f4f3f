#include <rocksdb/sst_file_writer.h>

#include <set>

#include "scan_settings.h"
#include "session.h"
#include "support/timestamps.h"

namespace bloomline::stress {
namespace {

using rocksdb::DB;
using rocksdb::Iterator;
using rocksdb::Slice;

// A database, and a snapshot of it that may be null.
struct Side {
  ~Side() { SetSnapshot(false); }

  void SetSnapshot(bool wanted) {
    if (snapshot != nullptr) db->ReleaseSnapshot(snapshot);
    snapshot = wanted ? db->GetSnapshot() : nullptr;
  }

  std::unique_ptr<DB> db;
  const rocksdb::Snapshot* snapshot = nullptr;
};

// The least key past all that start with `prefix`, or one past every key.
std::string EndOf(std::string prefix) {
  while (!prefix.empty() && prefix.back() == '\xff') prefix.pop_back();
  if (prefix.empty()) return std::string(20, '\xff');
  ++prefix.back();
  return prefix;
}

std::string RowAt(const Iterator& row) {
  Check(row.status());
  return row.Valid() ? row.key().ToString(true) + "=" + row.value().ToString()
                     : "no row";
}

class ScanSession {
 public:
  ScanSession(const std::string& folder, const Life& life, uint64_t seed,
              Ledger* ledger)
      : folder_(folder),
        life_(life),
        random_(seed),
        ledger_(ledger),
        settings_(ChooseScanSettings(life, random_)),
        subject_{Open(settings_.subject, folder + "/subject")},
        reference_{Open(settings_.reference, folder + "/reference")} {}

  void Step() {
    if (random_.OneIn(2)) {
      Write();
      ++ledger_->writes;
    } else {
      CompareScan();
      ++ledger_->scans;
    }
    if (random_.OneIn(2000)) {
      const bool wanted = random_.OneIn(2);
      for (Side* side : {&subject_, &reference_}) side->SetSnapshot(wanted);
    }
    // Memtables with many versions and range deletions are slow to scan.
    if (random_.OneIn(1500)) Check(subject_.db->Flush({}));
    if (random_.OneIn(3000)) Check(reference_.db->Flush({}));
    if (!life_.has_timestamps && random_.OneIn(5000)) Ingest();
  }

 private:
  // Numbers from `life_.keys` on are never written.
  static std::string Key(uint64_t number) {
    return AwkwardKey(number * 0x9E3779B97F4A7C15 >> 30);
  }
  std::string WrittenKey() { return Key(random_.Below(life_.keys)); }

  void Write() {
    const std::string key = WrittenKey();
    const std::string value = std::to_string(random_.Below(1000)) + ",";
    const uint64_t choice = random_.Below(1000);
    const std::string time = Timestamp(++ledger_->time);
    for (DB* db : {subject_.db.get(), reference_.db.get()}) {
      if (life_.has_timestamps) {
        Check(choice < 750 ? db->Put({}, key, time, value)
                           : db->Delete({}, key, time));
      } else if (choice < 550) {
        Check(db->Put({}, key, value));
      } else if (choice < 750) {
        Check(db->Merge({}, key, value));
      } else if (choice < 997 || key.size() < 3) {
        Check(db->Delete({}, key));
      } else {
        const std::string start = key.substr(0, 2 + choice % 3);
        Check(db->DeleteRange({}, db->DefaultColumnFamily(), start,
                              EndOf(start)));
      }
    }
  }

  // The file has a rule of its own, or none.
  void Ingest() {
    rocksdb::Options options = settings_.reference;
    AddScanRule(life_, random_, &options);
    rocksdb::SstFileWriter writer({}, options);
    const std::string path = folder_ + "/external.sst";
    Check(writer.Open(path));
    std::set<std::string> keys;
    for (uint64_t left = 1 + random_.Below(100); left > 0; --left) {
      keys.insert(WrittenKey());
    }
    for (const std::string& key : keys) {
      Check(random_.OneIn(4) ? writer.Delete(key) : writer.Put(key, "file,"));
    }
    Check(writer.Finish());
    for (DB* db : {subject_.db.get(), reference_.db.get()}) {
      Check(db->IngestExternalFile({path}, {}));
    }
    ++ledger_->ingested;
  }

  void CompareScan() {
    const std::string near = Key(random_.Below(2 * life_.keys));
    auto [low, high] = AwkwardRange(near, random_.Next());
    const bool is_prefix = random_.OneIn(2);
    if (is_prefix) high = EndOf(low);

    const std::string time =
        Timestamp(ledger_->time - random_.Below(1 + ledger_->time / 8));
    const Slice as_of = time;
    rocksdb::ReadOptions options;
    if (life_.has_timestamps) options.timestamp = &as_of;
    const bool is_old = subject_.snapshot != nullptr && random_.OneIn(2);

    rocksdb::ReadOptions plain = options;
    const Slice lower_bound = low;
    const Slice upper_bound = low < high ? high : low;
    plain.iterate_lower_bound = &lower_bound;
    plain.iterate_upper_bound = &upper_bound;
    plain.snapshot = is_old ? reference_.snapshot : nullptr;
    const std::unique_ptr<Iterator> expected(reference_.db->NewIterator(plain));

    options.snapshot = is_old ? subject_.snapshot : nullptr;
    options.prefix_same_as_start = random_.OneIn(4);
    options.auto_prefix_mode = random_.OneIn(4);
    DB* const db = subject_.db.get();
    const auto found = is_prefix
                           ? NewPrefixIterator(db, options, nullptr, low)
                           : NewRangeIterator(db, options, nullptr, low, high);
    for (uint64_t moves = 1 + random_.Below(6); moves > 0; --moves) {
      const char* const move = MoveBoth(*found, *expected, near);
      if (RowAt(*found) == RowAt(*expected)) continue;
      throw std::runtime_error(
          std::string("DIFFERENCE: ") + move + " in a scan from 0x" +
          Slice(low).ToString(true) + " to 0x" + Slice(high).ToString(true) +
          " gave '" + RowAt(*found) + "', not '" + RowAt(*expected) + "'");
    }
    if (random_.OneIn(100)) CountSkippedTables(plain, low, high);
  }

  const char* MoveBoth(Iterator& found, Iterator& expected,
                       const std::string& near) {
    constexpr const char* kMoves[] = {"SeekToFirst", "SeekToLast", "Seek",
                                      "SeekForPrev", "Next",       "Prev"};
    const uint64_t move = expected.Valid() && !random_.OneIn(4)
                              ? 4 + random_.Below(2)
                              : random_.Below(4);
    const std::string target = AwkwardRange(near, random_.Next()).second;
    for (Iterator* row : {&found, &expected}) {
      if (move == 0) row->SeekToFirst();
      if (move == 1) row->SeekToLast();
      if (move == 2) row->Seek(target);
      if (move == 3) row->SeekForPrev(target);
      if (move == 4) row->Next();
      if (move == 5) row->Prev();
    }
    return kMoves[move];
  }

  // Shows that the filters were at work: a caller's table_filter hears only of
  // the tables that they let through.
  void CountSkippedTables(rocksdb::ReadOptions options, const std::string& low,
                          const std::string& high) {
    int64_t tables = 0;
    options.snapshot = nullptr;
    options.total_order_seek = true;
    options.table_filter = [&](const rocksdb::TableProperties& /*table*/) {
      ++tables;
      return true;
    };
    DB* const db = subject_.db.get();
    std::unique_ptr<Iterator>(db->NewIterator(options))->SeekToFirst();
    const int64_t unfiltered = std::exchange(tables, 0);
    NewRangeIterator(db, options, nullptr, low, high)->SeekToFirst();
    ledger_->skipped += std::max<int64_t>(unfiltered - tables, 0);
  }

  const std::string& folder_;
  const Life& life_;
  Random random_;
  Ledger* ledger_;
  const Settings settings_;
  Side subject_;
  Side reference_;
};

}  // namespace

void RunScanSession(const std::string& folder, const Life& life, uint64_t seed,
                    uint64_t operations, Ledger* ledger) {
  ScanSession session(folder, life, seed, ledger);
  for (uint64_t i = 0; i < operations; ++i) session.Step();
}

}  // namespace bloomline::stress
