#include <rocksdb/merge_operator.h>
#include <rocksdb/utilities/transaction_db.h>

#include <map>
#include <random>

#include "bloomline/rocksdb_scan.h"
#include "support.h"
#include "support/awkward_keys.h"

namespace bloomline {
namespace {

using Rows = std::map<std::string, std::string>;

// Moves `row` at random. Returns false if it ever differs from `expected`.
bool WalksLike(rocksdb::Iterator& row, const Rows& expected,
               const std::string& near, std::mt19937_64& random) {
  auto at = expected.end();
  const auto before = [&](Rows::const_iterator next) {
    return next == expected.begin() ? expected.end() : std::prev(next);
  };
  for (int move = 0; move < 8; ++move) {
    const std::string target = AwkwardRange(near, random()).second;
    switch (random() % (at == expected.end() ? 4 : 10)) {
      case 0:
        row.SeekToFirst();
        at = expected.begin();
        break;
      case 1:
        row.SeekToLast();
        at = before(expected.end());
        break;
      case 2:
        row.Seek(target);
        at = expected.lower_bound(target);
        break;
      case 3:
        row.SeekForPrev(target);
        at = before(expected.upper_bound(target));
        break;
      case 4:
      case 5:
      case 6:
        row.Next();
        ++at;
        break;
      default:
        row.Prev();
        at = before(at);
    }
    if (row.Valid() != (at != expected.end()) || !row.status().ok() ||
        (row.Valid() &&
         (row.key() != at->first || row.value() != at->second))) {
      return false;
    }
  }
  return true;
}

class NeedsABase : public rocksdb::AssociativeMergeOperator {
  const char* Name() const override { return "NeedsABase"; }
  bool Merge(const rocksdb::Slice& /*key*/, const rocksdb::Slice* base,
             const rocksdb::Slice& /*operand*/, std::string* /*value*/,
             rocksdb::Logger* /*log*/) const override {
    return base != nullptr;
  }
};

std::unique_ptr<rocksdb::TransactionDB> OpenForTransactions(
    const Database& folder, const rocksdb::TransactionDBOptions& options = {}) {
  rocksdb::TransactionDB* db = nullptr;
  REQUIRE_OK(rocksdb::TransactionDB::Open(folder.options, options,
                                          folder.path(), &db));
  return std::unique_ptr<rocksdb::TransactionDB>(db);
}

TEST_CASE("A transaction's scan never merges the row at its end by halves") {
  Database folder;
  folder.options.merge_operator = std::make_shared<NeedsABase>();
  REQUIRE_OK(UseScanFilter("lengths:1", &folder.options));
  const auto db = OpenForTransactions(folder);
  for (const char* key : {"b", "a"}) {
    REQUIRE_OK(db->Put({}, key, ""));
    REQUIRE_OK(db->Flush({}));
  }
  REQUIRE_OK(db->Merge({}, "b", ""));
  const std::unique_ptr<rocksdb::Transaction> transaction(
      db->BeginTransaction({}));
  const auto row =
      NewPrefixIterator(db.get(), {}, nullptr, "a", transaction.get());
  row->SeekToLast();
  CHECK(row->Valid());
  row->Next();
  REQUIRE_OK(row->status());
}

TEST_CASE("A transaction's scan shows its own writes, within the bounds") {
  Database folder;
  REQUIRE_OK(UseScanFilter("lengths:1+2+3", &folder.options));
  rocksdb::TransactionDBOptions options;
  options.write_policy =
      GENERATE(rocksdb::WRITE_COMMITTED, rocksdb::WRITE_PREPARED);
  const auto db = OpenForTransactions(folder, options);

  std::mt19937_64 random(2);
  const auto any_key = [&] { return AwkwardKey(random()).substr(0, 3); };
  Rows committed;
  for (int i = 1; i <= 150; ++i) {
    const std::string key = any_key();
    REQUIRE_OK(db->Put({}, key, committed[key] = std::to_string(i)));
    if (i % 50 == 0) REQUIRE_OK(db->Flush({}));
  }
  const std::unique_ptr<rocksdb::Transaction> transaction(
      db->BeginTransaction({}));
  Rows pending = committed;
  for (int i = 0; i < 100; ++i) {
    const std::string key = any_key();
    REQUIRE_OK(transaction->Put(key, pending[key] = "pending"));
    const std::string gone = any_key();
    REQUIRE_OK(transaction->Delete(gone));
    pending.erase(gone);
  }

  for (int scan = 0; scan < 4000; ++scan) {
    rocksdb::Transaction* const own = scan % 4 ? transaction.get() : nullptr;
    const bool is_prefix = scan % 3 == 0;
    const std::string near = any_key();
    const auto [low, high] = AwkwardRange(near, random());
    Rows expected;
    for (const auto& [key, value] : own ? pending : committed) {
      if (is_prefix ? key.rfind(low, 0) == 0 : key >= low && key < high) {
        expected[key] = value;
      }
    }
    const auto row =
        is_prefix ? NewPrefixIterator(db.get(), {}, nullptr, low, own)
                  : NewRangeIterator(db.get(), {}, nullptr, low, high, own);
    if (!WalksLike(*row, expected, near, random)) FAIL("scan " << scan);
  }
}

}  // namespace
}  // namespace bloomline
