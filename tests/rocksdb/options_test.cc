#include <rocksdb/cache.h>
#include <rocksdb/convenience.h>
#include <rocksdb/utilities/options_util.h>

#include <utility>

#include "support.h"

namespace bloomline {
namespace {

rocksdb::Status OptionsWithPolicy(const std::string& spec,
                                  rocksdb::Options* options) {
  REQUIRE_OK(RegisterFilterPolicies());
  return rocksdb::GetOptionsFromString(
      rocksdb::Options(),
      "block_based_table_factory={filter_policy=" + spec + ";block_size=512}",
      options);
}

const rocksdb::BlockBasedTableOptions& TableOf(
    const rocksdb::ColumnFamilyOptions& options) {
  return *options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
}

TEST_CASE("A spec survives an option string and an OPTIONS file") {
  const std::string spec = GENERATE(
      "bloomline.bloom:10", "bloomline.compact:9.5", "bloomline.auto:1e-3%",
      "bloomline.compact:10,L0:bloom:12,L1-2:compact:0.1%,last:none,"
      "transform:ascii-lowercase");
  rocksdb::Options parsed;
  REQUIRE_OK(OptionsWithPolicy(spec, &parsed));
  REQUIRE_OK(VerifyFilterPolicy(parsed));

  Database db;
  db.table = TableOf(parsed);
  db.Open();
  REQUIRE_OK(VerifyFilterPolicy(db->GetOptions()));

  rocksdb::DBOptions db_options;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  REQUIRE_OK(rocksdb::LoadLatestOptions(rocksdb::ConfigOptions(), db.path(),
                                        &db_options, &families));
  REQUIRE_OK(VerifyFilterPolicy(families.at(0).options));
  CHECK(TableOf(families[0].options).filter_policy->GetId() == spec);
  CHECK(TableOf(families[0].options).block_size == 512);
}

TEST_CASE("The ends of each range give a working filter") {
  for (const char* spec :
       {"bloomline.bloom:1", "bloomline.bloom:64", "bloomline.bloom:90%",
        "bloomline.compact:1", "bloomline.compact:64", "bloomline.compact:90%",
        "bloomline.compact:0.0000001%", "bloomline.auto:1", "bloomline.auto:64",
        "bloomline.auto:10,L0-99:none"}) {
    CAPTURE(spec);
    const Filters filters(spec);
    const std::string block = filters.Build(2000);
    CHECK(filters.CountMatches(block, PresentKey, 2000) == 2000);
    CHECK(filters.CountMatches(block, AbsentKey, 2000) < 1900);
  }
}

TEST_CASE("A bad spec is refused with its cause") {
  const char* const bits = "bits per key must be a number from 1 to 64";
  const char* const rate = "rate must be from 0.0000001% to 90%";
  const char* const levels = "levels must be from 0 to 99";
  const std::pair<const char*, const char*> cases[] = {
      {"bloomline", "such as bloomline.auto:10"},
      {"bloomline_auto:10", "such as bloomline.auto:10"},
      {"bloomline.", "bloom, compact or auto"},
      {"bloomline.blom:10", "'blom:10'"},
      {"bloomline.none", "bloom, compact or auto"},
      {"bloomline.bloom", bits},
      {"bloomline.bloom:", bits},
      {"bloomline.bloom:0", bits},
      {"bloomline.bloom:0.01", bits},
      {"bloomline.bloom:-10", bits},
      {"bloomline.bloom:65", bits},
      {"bloomline.bloom:nan", bits},
      {"bloomline.bloom:1e999", bits},
      {"bloomline.bloom: 10", bits},
      {"bloomline.bloom:10:false", bits},
      {"bloomline.compact:%", rate},
      {"bloomline.compact:0%", rate},
      {"bloomline.compact:100%", rate},
      {"bloomline.compact:nan%", rate},
      {"bloomline.auto:9,5", "'5': a clause must start with"},
      {"bloomline.auto:10,", "ends in a comma"},
      {"bloomline.auto:10,,last:none", "a clause must start with"},
      {"bloomline.auto:10,L0", "the filter is missing"},
      {"bloomline.auto:10,L0:bloom:99", "'bloom:99'"},
      {"bloomline.auto:10,L:none", levels},
      {"bloomline.auto:10,L-1:none", levels},
      {"bloomline.auto:10,L1-:none", levels},
      {"bloomline.auto:10,L3-2:none", levels},
      {"bloomline.auto:10,L100:none", levels},
      {"bloomline.auto:10,L0-2:none,L2:bloom:5", "level 2 is given twice"},
      {"bloomline.auto:10,last:none,last:none", "given twice"},
      {"bloomline.auto:10,transform:", "the name is missing"},
      {"bloomline.auto:10,transform:a,transform:b", "given twice"},
      {"bloomline.auto:10,transform:upper", "'upper' is not registered"},
  };
  for (const auto& [spec, cause] : cases) {
    INFO(spec);
    rocksdb::BlockBasedTableOptions table;
    const rocksdb::Status status = UseFilter(spec, &table);
    CHECK(status.IsInvalidArgument());
    CHECK_THAT(status.ToString(), HasSubstring(cause));
    CHECK((table.filter_policy == nullptr && table.block_cache == nullptr));

    rocksdb::Options options;
    CHECK_THAT(OptionsWithPolicy(spec, &options).ToString(),
               HasSubstring(cause));
  }

  std::shared_ptr<const rocksdb::FilterPolicy> policy;
  CHECK(NewFilterPolicy("", &policy).IsInvalidArgument());
  CHECK(NewFilterPolicy("bloomfilter:10", &policy).IsInvalidArgument());
}

TEST_CASE("VerifyFilterPolicy says what is in force instead") {
  rocksdb::Options options;
  std::string cause;
  SECTION("a policy that RocksDB dropped") {
    REQUIRE_OK(OptionsWithPolicy("blomline.auto:10", &options));
    cause = "there is no filter policy";
  }
  SECTION("a stock policy") {
    REQUIRE_OK(OptionsWithPolicy("ribbonfilter:10", &options));
    cause = "ribbonfilter:10";
  }
  SECTION("another table format") {
    options.table_factory.reset(rocksdb::NewPlainTableFactory());
    cause = "not block-based";
  }
  const rocksdb::Status status = VerifyFilterPolicy(options);
  CHECK(status.IsNotFound());
  CHECK_THAT(status.ToString(), HasSubstring(cause));
}

TEST_CASE("Column families keep the cache that they share") {
  const auto cache =
      rocksdb::HyperClockCacheOptions(8 << 20, 4096).MakeSharedCache();
  rocksdb::BlockBasedTableOptions tables[2];
  for (rocksdb::BlockBasedTableOptions& table : tables) {
    table.block_cache = cache;
    REQUIRE_OK(UseFilter("bloomline.auto:10", &table));
    CHECK(UseFilter("bloomline.atuo:10", &table).IsInvalidArgument());
    CHECK(table.block_cache == cache);
    CHECK(table.filter_policy->GetId() == "bloomline.auto:10");
  }
}

TEST_CASE("Verification fails if SetOptions kept the earlier spec") {
  Database db;
  db.Open("bloomline.bloom:10");
  const auto set_policy = [&](const std::string& spec) {
    return db->SetOptions(
        {{"block_based_table_factory", "{filter_policy=" + spec + "}"}});
  };
  (void)set_policy("bloomline.atuo:10");
  const rocksdb::Status status =
      VerifyFilterPolicy(db->GetOptions(), "bloomline.atuo:10");
  CHECK(status.IsNotFound());
  CHECK_THAT(status.ToString(), HasSubstring("policy is bloomline.bloom:10"));
  REQUIRE_OK(VerifyFilterPolicy(db->GetOptions(), "bloomline.bloom:10"));

  const bool can_switch = BLOOMLINE_ROCKSDB_SINCE(9, 8);
  CHECK(set_policy("bloomline.auto:10").ok() == can_switch);
  CHECK(VerifyFilterPolicy(db->GetOptions(), "bloomline.auto:10").ok() ==
        can_switch);
  db.AddFile(0, 100);
  CHECK(db.Report().groups.at(0).policy ==
        (can_switch ? "bloomline.auto:10" : "bloomline.bloom:10"));
}

}  // namespace
}  // namespace bloomline
