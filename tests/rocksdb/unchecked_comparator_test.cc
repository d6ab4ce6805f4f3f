// SetOptions(), CreateColumnFamily() and a read-only open show a policy no
// options that it could refuse.

#include <rocksdb/sst_file_writer.h>

#include "budget_support.h"
#include "case_blind.h"

namespace bloomline {
namespace {

constexpr int kCapitalKeys = 1000;

void AddCapitals(Database& db, rocksdb::ColumnFamilyHandle* family) {
  for (int i = 0; i < kCapitalKeys; ++i) {
    REQUIRE_OK(db->Put({}, family, InCapitals(PresentKey(i)), "v"));
  }
  REQUIRE_OK(db->Flush({}, family));
}

// Asks in the other case.
int CountLowercase(Database& db, rocksdb::ColumnFamilyHandle* family) {
  int found = 0;
  std::string value;
  for (int i = 0; i < kCapitalKeys; ++i) {
    found += db->Get({}, family, PresentKey(i), &value).ok();
  }
  return found;
}

#if BLOOMLINE_ROCKSDB_SINCE(9, 8)
void SwitchTo(const std::string& spec, Database& db) {
  REQUIRE_OK(db->SetOptions(
      {{"block_based_table_factory", "{filter_policy=" + spec + "}"}}));
}

TEST_CASE("No key is lost if SetOptions drops the transform") {
  const CaseBlindComparator comparator;
  Database db;
  db.options.comparator = &comparator;
  REQUIRE_OK(UseFilter(GENERATE("bloomline.auto:10,transform:ascii-lowercase",
                                "bloomline.budget,transform:ascii-lowercase"),
                       &db.options));
  db.OpenAsConfigured();
  SwitchTo(GENERATE("bloomline.auto:12", "bloomline.budget",
                    "bloomline.budget,write:bloomfilter:10"),
           db);
  AddCapitals(db, db->DefaultColumnFamily());
  CHECK(CountLowercase(db, db->DefaultColumnFamily()) == kCapitalKeys);
  CHECK(StoredIn(*db).bytes == 0);
  CHECK_THAT(Catch::Detail::stringify(db.Report().warnings),
             Catch::Contains("transform:NAME"));
  db.Close();
  CHECK_THAT(ContentsOf(db.path() + "/LOG"),
             Catch::Contains("builds no filter"));
}

TEST_CASE("After SetOptions, a safe comparator still gets filters") {
  Database db;
  db.Open("bloomfilter:10");
  SwitchTo("bloomline.auto:12", db);
  db.AddFile(0, kKeysPerFile);
  CHECK(db.CheckReads(kKeysPerFile) < 0.01);
  CHECK(db.Report().warnings.empty());
}
#endif

TEST_CASE("A family that is created later gets filters only if they are safe") {
  const CaseBlindComparator comparator;
  Database db;
  rocksdb::ColumnFamilyOptions options;
  SECTION("A policy of its own, on the table options") {
    db.Open("bloomfilter:10");
    REQUIRE_OK(UseFilter("bloomline.auto:10", &db.table));
    options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(db.table));
  }
  SECTION("The default family's factory") {
    REQUIRE_OK(UseFilter(GENERATE("bloomline.auto:10", "bloomline.budget"),
                         &db.options));
    db.OpenAsConfigured();
    options = db.options;
  }
  const auto create = [&](const std::string& name) {
    rocksdb::ColumnFamilyHandle* handle = nullptr;
    REQUIRE_OK(db->CreateColumnFamily(options, name, &handle));
    return std::unique_ptr<rocksdb::ColumnFamilyHandle>(handle);
  };
  const auto bytewise = create("bytewise");
  options.comparator = &comparator;
  const auto blind = create("blind");

  for (int i = 0; i < kKeysPerFile; ++i)
    db->Put({}, bytewise.get(), PresentKey(i), "");
  REQUIRE_OK(db->Flush({}, bytewise.get()));
  AddCapitals(db, blind.get());
  CHECK(CountLowercase(db, blind.get()) == kCapitalKeys);

  const std::string path = db.path() + "/external";
  rocksdb::SstFileWriter writer({}, {db.options, options});
  REQUIRE_OK(writer.Open(path));
  REQUIRE_OK(writer.Put("INGESTED", "v"));
  REQUIRE_OK(writer.Finish());
  REQUIRE_OK(db->IngestExternalFile(blind.get(), {path}, {}));
  std::string value;
  REQUIRE_OK(db->Get({}, blind.get(), "ingested", &value));

  CHECK(MissIn(db, 0, 2000, {}, bytewise.get()) < 0.02);
}

TEST_CASE("A read-only open trusts no filter under an unsafe comparator") {
  const CaseBlindComparator comparator;
  Database db;
  db.options.comparator = &comparator;
  // Both build filters that miss keys.
  db.Open(GENERATE("bloomfilter:10", "bloomline.compact:10,transform:none"));
  AddCapitals(db, db->DefaultColumnFamily());
  REQUIRE(CountLowercase(db, db->DefaultColumnFamily()) < kCapitalKeys / 10);

  db.Close();
  db.table = {};
  db.read_only = true;
  SECTION("A fixed policy") { db.Open("bloomline.auto:10"); }
  SECTION("A budget that was set before the comparator") {
    db.options = {};
    REQUIRE_OK(UseFilter("bloomline.budget", &db.options));
    db.options.comparator = &comparator;
    db.OpenAsConfigured();
  }
  CHECK(CountLowercase(db, db->DefaultColumnFamily()) == kCapitalKeys);
  CHECK(VerifyFilterPolicy(db->GetOptions()).IsInvalidArgument());
  CHECK(CountLowercase(db, db->DefaultColumnFamily()) == kCapitalKeys);
}

TEST_CASE("A read-only open filters once its comparator has been checked") {
  Database db;
  db.Open("bloomline.auto:10");
  FillForReadOnly(db);
  db.read_only = true;
  db.Open("bloomline.auto:10");
  CHECK(MissIn(db, 0) >= 1);
  CHECK_THAT(db.Report().warnings.at(0), Catch::Contains("VerifyFilterPolicy"));

  REQUIRE_OK(VerifyFilterPolicy(db->GetOptions()));
  CHECK(MissIn(db, 0) < 0.02);
  CHECK(db.Report().warnings.empty());

  db.Open("bloomline.auto:10,transform:none");
  CHECK(MissIn(db, 0) < 0.02);
}

}  // namespace
}  // namespace bloomline
