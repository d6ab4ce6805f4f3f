// RocksDB's own tools, which cast what they are given, run under a budget.

#include <rocksdb/ldb_tool.h>
#include <rocksdb/system_clock.h>
#include <rocksdb/utilities/cache_dump_load.h>

#include "guest_support.h"
#include "own_process.h"

namespace bloomline {
namespace {

TEST_CASE("CacheDumper dumps a cache that holds filters") {
  RunInOwnProcess({kStock, kBudget}, [](const std::string& spec) {
    Database db;
    CacheFilters(db, CacheOf(8 << 20));
    OpenUnder(db, spec);
    FillLastLevel(db);
    db.CheckReads(kAllKeys, /*step=*/7);

    const std::string path = db.path() + "/dump";
    std::unique_ptr<rocksdb::CacheDumpWriter> writer;
    REQUIRE_OK(rocksdb::NewToFileCacheDumpWriter(rocksdb::FileSystem::Default(),
                                                 {}, path, &writer));
    rocksdb::CacheDumpOptions options = {};
    options.clock = rocksdb::SystemClock::Default().get();
    std::unique_ptr<rocksdb::CacheDumper> dumper;
    REQUIRE_OK(rocksdb::NewDefaultCacheDumper(options, db.table.block_cache,
                                              std::move(writer), &dumper));
    REQUIRE_OK(dumper->SetDumpFilter({&*db}));
    REQUIRE_OK(dumper->DumpCacheEntriesToWriter());
    // Every data block is there, and a key takes over 10 bytes in one.
    CHECK(std::filesystem::file_size(path) > 10 * kAllKeys);
  });
}

TEST_CASE("LDBTool dumps the live files with the program's options") {
  const auto dump = [](const std::string& spec) {
    Database db;
    OpenUnder(db, spec);
    db.AddFile(0, 10);
    db.Close();
    std::string words[] = {"ldb", "--db=" + db.path(),
                           "--try_load_options=false", "dump_live_files"};
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    // This ends in exit(), with the command's status.
    rocksdb::LDBTool().Run(static_cast<int>(arguments.size()), arguments.data(),
                           db.options);
  };
  for (const std::string& output : RunInOwnProcess({kStock, kBudget}, dump)) {
    // The manifest's dump names the first and last keys, but not this one.
    CHECK_THAT(output, HasSubstring(PresentKey(5)));
  }
}

}  // namespace
}  // namespace bloomline
