// Ordinary iterators of each kind of transaction and instance return the same
// rows under a budget as under stock RocksDB.

#include <rocksdb/cache.h>
#include <rocksdb/utilities/optimistic_transaction_db.h>
#include <rocksdb/utilities/transaction_db.h>

#include <random>

#include "support.h"

namespace bloomline {
namespace {

// One side of the comparison. Both sides get the same writes and scans.
class SeekSide {
 public:
  // Four sorted runs, each with an eighth of the rows of the one before.
  explicit SeekSide(bool has_budget) : has_budget_(has_budget) {
    folder.options.allow_fallocate = false;
    folder.table.block_size = 512;
    folder.table.block_cache = rocksdb::NewLRUCache(256 << 10, 0);
    folder.table.cache_index_and_filter_blocks = true;
    Open(folder);
    for (int count = 10'240; count >= 20; count /= 8) {
      rocksdb::WriteBatch batch;
      Write(batch, count);
      REQUIRE_OK(folder->Write({}, &batch));
      REQUIRE_OK(folder->Flush({}));
      if (count == 10'240) folder.Compact(0, 2);
    }
  }

  void Open(Database& database) const {
    if (!has_budget_) return database.Open();
    std::shared_ptr<FilterBudget> budget;
    REQUIRE_OK(NewFilterBudget("bloomline.budget", &budget));
    database.Open(budget);
  }

  // `writer` is a batch or a transaction. Lanes 1 to 3 share no key, so that
  // transactions in them never wait for each other. Lane 0 has every key.
  template <typename Writer>
  void Write(Writer& writer, int count, uint64_t lane = 0) {
    for (int i = 0; i < count; ++i) {
      const std::string key = Key(random_() % 5000 * 4 + (lane ? lane : i % 4));
      const rocksdb::Status status =
          i % 5 == 4 ? writer.Delete(key)
                     : writer.Put(key, std::to_string(random_()) +
                                           std::string(60, '.'));
      if (!status.ok()) FAIL(status.ToString());
    }
  }

  // Gives the budget the seeks from which it builds its filters.
  void WarmUp(rocksdb::DB& db) const {
    if (!has_budget_) return;
    const std::unique_ptr<rocksdb::Iterator> row(db.NewIterator({}));
    for (uint64_t i = 0; i < 20'000; ++i) row->Seek(Key(i + 20'000));
    REQUIRE_OK(row->status());
  }

  // Adds what `db` shows to `rows`, or what `transaction` does if it is set.
  void Scan(rocksdb::DB& db, rocksdb::Transaction* transaction = nullptr,
            const rocksdb::Snapshot* snapshot = nullptr) {
    for (int scan = 0; scan < 300; ++scan) {
      const std::string target = Key(random_() % 40'000);
      const std::string end = target.substr(0, 4) + '~';
      const rocksdb::Slice bound = end;
      rocksdb::ReadOptions options;
      options.snapshot = snapshot;
      if (scan % 3 == 0) options.iterate_upper_bound = &bound;
      const std::unique_ptr<rocksdb::Iterator> row(
          transaction ? transaction->GetIterator(options)
                      : db.NewIterator(options));
      scan % 7 == 0 ? row->SeekForPrev(target) : row->Seek(target);
      std::string& seen = rows.emplace_back(target + ":");
      for (int step = 0; step <= scan % 8 && row->Valid(); ++step) {
        seen += " " + row->key().ToString() + "=" + row->value().ToString();
        scan % 5 == 0 && step % 3 == 1 ? row->Prev() : row->Next();
      }
      if (!row->status().ok()) FAIL(row->status().ToString());
    }
  }

  Database folder;
  std::vector<std::string> rows;  // One entry for each scan.

 private:
  static std::string Key(uint64_t number) {
    return std::to_string((number + 1) * 0x9E3779B97F4A7C15);
  }

  const bool has_budget_;
  std::mt19937_64 random_{1};
};

template <typename Script>
void RequireStockRows(const Script& script) {
  SeekSide stock(/*has_budget=*/false);
  SeekSide ours(/*has_budget=*/true);
  script(stock);
  script(ours);
  REQUIRE(ours.rows.size() == stock.rows.size());
  for (size_t i = 0; i < stock.rows.size(); ++i) {
    if (ours.rows[i] != stock.rows[i]) REQUIRE(ours.rows[i] == stock.rows[i]);
  }
}

using OwnedTransaction = std::unique_ptr<rocksdb::Transaction>;

TEST_CASE("Seeks find stock's rows under each write policy") {
  rocksdb::TransactionDBOptions options;
  options.write_policy =
      GENERATE(rocksdb::WRITE_COMMITTED, rocksdb::WRITE_PREPARED,
               rocksdb::WRITE_UNPREPARED);
  // WRITE_UNPREPARED then moves uncommitted rows into the database.
  options.default_write_batch_flush_threshold = 1000;
  CAPTURE(options.write_policy);
  RequireStockRows([&](SeekSide& side) {
    side.folder.Close();
    rocksdb::TransactionDB* opened = nullptr;
    REQUIRE_OK(rocksdb::TransactionDB::Open(side.folder.options, options,
                                            side.folder.path(), &opened));
    const std::unique_ptr<rocksdb::TransactionDB> db(opened);
    const OwnedTransaction prepared(db->BeginTransaction({}));
    const OwnedTransaction pending(db->BeginTransaction({}));
    REQUIRE_OK(prepared->SetName("prepared"));
    REQUIRE_OK(pending->SetName("pending"));
    side.Write(*prepared, 300, /*lane=*/1);
    side.Write(*pending, 300, /*lane=*/2);
    REQUIRE_OK(prepared->Prepare());
    REQUIRE_OK(db->Flush({}));
    side.WarmUp(*db);
    side.Scan(*db);
    side.Scan(*db, prepared.get());
    side.Scan(*db, pending.get());

    rocksdb::ManagedSnapshot before_commit(db.get());
    REQUIRE_OK(prepared->Commit());
    side.Scan(*db, pending.get());
    side.Scan(*db, nullptr, before_commit.snapshot());
    REQUIRE_OK(pending->Rollback());
    side.Scan(*db);
  });
}

TEST_CASE("Seeks find stock's rows in an optimistic transaction") {
  RequireStockRows([](SeekSide& side) {
    side.folder.Close();
    rocksdb::OptimisticTransactionDB* opened = nullptr;
    REQUIRE_OK(rocksdb::OptimisticTransactionDB::Open(
        side.folder.options, side.folder.path(), &opened));
    const std::unique_ptr<rocksdb::OptimisticTransactionDB> db(opened);
    const OwnedTransaction pending(db->BeginTransaction({}));
    side.Write(*pending, 300);
    side.WarmUp(*db);
    side.Scan(*db);
    side.Scan(*db, pending.get());
    REQUIRE_OK(pending->Commit());
    side.Scan(*db);
  });
}

TEST_CASE("Seeks find stock's rows in a read-only instance") {
  RequireStockRows([](SeekSide& side) {
    side.folder.read_only = true;
    side.Open(side.folder);
    side.WarmUp(*side.folder);
    side.Scan(*side.folder);
  });
}

TEST_CASE("Seeks find stock's rows in a secondary, as it catches up") {
  RequireStockRows([](SeekSide& side) {
    Database secondary;
    secondary.primary_path = side.folder.path();
    secondary.table = side.folder.table;
    side.Open(secondary);
    side.WarmUp(*secondary);
    side.Scan(*secondary);
    for (const bool flushes : {true, false}) {
      rocksdb::WriteBatch batch;
      side.Write(batch, 300);
      REQUIRE_OK(side.folder->Write({}, &batch));
      if (flushes) REQUIRE_OK(side.folder->Flush({}));
      REQUIRE_OK(secondary->TryCatchUpWithPrimary());
      side.Scan(*secondary);
    }
  });
}

}  // namespace
}  // namespace bloomline
