#include "database/database.h"
#include "output/console.h"

namespace bloomline::cli {
namespace {

constexpr char kNeedsRocksDb[] =
    " needs RocksDB, and this bloomline was built without it. Install it "
    "(Debian: librocksdb-dev) and build again";

}  // namespace

bool DescribeDatabase(const std::string& path, Report* /*report*/) {
  return Fail(path + ": inspecting a folder" + kNeedsRocksDb);
}

bool PlanDatabase(const std::string& path,
                  const std::vector<std::string>& /*specs*/,
                  Report* /*report*/) {
  return Fail(path + ": planning for a folder" + kNeedsRocksDb);
}

std::unique_ptr<ExactStore> ExactStore::Create(
    const std::string& /*temp_dir*/) {
  Say(std::string("an exact dedupe") + kNeedsRocksDb +
      ", or use --approximate");
  return nullptr;
}

}  // namespace bloomline::cli
