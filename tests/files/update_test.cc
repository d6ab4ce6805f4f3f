// Several writers of one file.

#include <sys/file.h>

#include <cstdio>
#include <thread>
#include <vector>

#include "files/samples.h"

namespace bloomline {
namespace {

constexpr int kKeysEach = 20;

bool AddByUpdate(const std::string& path, const std::string& key) {
  return UpdateFile(path, {}, [&](Filter* filter) { return filter->Add(key); })
      .ok();
}

bool AddByRetrying(const std::string& path, const std::string& key) {
  Status status;
  do {
    Filter filter;
    status = LoadFile(path, {}, &filter);
    if (status.ok()) status = filter.Add(key);
    if (status.ok()) status = SaveFile(filter, path);
  } while (status.code() == Status::Code::kConflict);
  return status.ok();
}

bool AddShare(const std::string& path, int writer) {
  const auto add = writer % 2 == 0 ? AddByUpdate : AddByRetrying;
  for (int i = 0; i < kKeysEach; ++i) {
    if (!add(path, Key(writer * kKeysEach + i))) return false;
  }
  return true;
}

TEST_CASE("Processes and threads lose none of each other's keys") {
  const ScratchFolder folder;
  const std::string path = folder.Path("f");
  REQUIRE_OK(SaveFile(FilterOf(0, 10'000), path));

  std::vector<pid_t> processes;
  for (int writer : {0, 1}) {
    processes.push_back(Spawn([&] { return AddShare(path, writer); }));
  }
  bool thread_succeeded = false;
  std::thread thread([&] { thread_succeeded = AddShare(path, 2); });
  CHECK(AddShare(path, 3));
  thread.join();
  CHECK(thread_succeeded);
  for (pid_t process : processes) CHECK(Wait(process) == 0);

  Filter filter;
  REQUIRE_OK(OpenFile(path, {}, &filter));
  CHECK(LostKeys(filter, 4 * kKeysEach) == 0);
  CHECK(FileCount(folder) == 1);
}

TEST_CASE("An update keeps the file's form, and a failed one its content") {
  const ScratchFolder folder;
  const std::string path = folder.Path("f");
  REQUIRE_OK(
      SaveFile(FilterOf(100, 1000), path, {FilterFormat::kContainer, true}));
  const std::string before = folder.Read("f");

  CHECK(UpdateFile(path, {}, [](Filter* filter) {
          const Status status = filter->Add("new");
          return status.ok() ? filter->Remove("new") : status;
        }).code() == Status::Code::kInvalidArgument);
  CHECK(UpdateFile(path, {}, [](Filter* filter) {
          return Filter::Create({}, filter);
        }).code() == Status::Code::kLimitExceeded);
  CHECK(folder.Read("f") == before);

  CHECK(AddByUpdate(path, "new"));
  Filter filter;
  SaveOptions saved_as;
  REQUIRE_OK(OpenFile(path, {}, &filter, &saved_as));
  CHECK(saved_as.lz4);
  CHECK(filter.MayContain("new"));
}

TEST_CASE("An update does not undo a delivery that took no lock") {
  const ScratchFolder folder;
  const std::string delivered = BytesOf(FilterOf(200, 1000));
  REQUIRE_OK(SaveFile(FilterOf(100, 1000), folder.Path("f")));
  CHECK(UpdateFile(folder.Path("f"), {}, [&](Filter* filter) {
          folder.Write("f", delivered);
          return filter->Add("new");
        }).code() == Status::Code::kConflict);
  CHECK(folder.Read("f") == delivered);
}

TEST_CASE("A program may hold a lock of its own on the file") {
  const ScratchFolder folder;
  REQUIRE_OK(SaveFile(FilterOf(1, 10), folder.Path("f")));
  std::FILE* const file = std::fopen(folder.Path("f").c_str(), "r");
  REQUIRE(file != nullptr);
  CHECK(flock(fileno(file), LOCK_EX) == 0);
  CHECK(AddByRetrying(folder.Path("f"), "new"));
  std::fclose(file);
}

}  // namespace
}  // namespace bloomline
