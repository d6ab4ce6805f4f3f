#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>

#include "files/samples.h"

namespace bloomline {
namespace {

namespace fs = std::filesystem;

TEST_CASE("A full disk leaves the old file whole, and no other") {
  const ScratchFolder folder;
  const std::string old = BytesOf(FilterOf(1, 1));
  const std::string path = folder.Write("f", old);
  const Filter filter = FilterOf(50'000, 50'000);
  const SaveOptions options = {FilterFormat::kContainer, GENERATE(false, true)};
  const rlim_t room = GENERATE(0, 30'000);

  CHECK(Wait(Spawn([&] {
          const rlimit limit = {room, room};
          setrlimit(RLIMIT_FSIZE, &limit);
          std::signal(SIGXFSZ, SIG_IGN);
          return SaveFile(filter, path, options).code() ==
                     Status::Code::kIoError &&
                 errno == EFBIG;
        })) == 0);
  CHECK(folder.Read("f") == old);
  CHECK(FileCount(folder) == 1);
}

TEST_CASE("A kill in the middle of a write leaves the old file whole") {
  const ScratchFolder folder;
  const std::string old = BytesOf(FilterOf(1, 1));
  const std::string path = folder.Write("f", old);
  const Filter filter = FilterOf(100, 100'000);

  CHECK(WTERMSIG(Wait(Spawn([&] {
          const rlimit limit = {30'000, 30'000};
          setrlimit(RLIMIT_FSIZE, &limit);
          std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
          return SaveFile(filter, path).ok();
        }))) == SIGKILL);
  CHECK(folder.Read("f") == old);
}

TEST_CASE("A kill at any moment leaves one whole file or the other") {
  const ScratchFolder folder;
  const Filter filters[] = {FilterOf(10, 500'000), FilterOf(20, 700'000)};
  REQUIRE_OK(SaveFile(filters[0], folder.Path("f")));
  const SaveOptions always = {FilterFormat::kContainer, false, 0, true};
  for (int round = 0; round < 12; ++round) {
    const pid_t saver = Spawn([&] {
      for (int i = 0; SaveFile(filters[i], folder.Path("f"), always).ok();)
        i ^= 1;
      return false;
    });
    usleep(1000 * round);
    kill(saver, SIGKILL);
    CHECK(WTERMSIG(Wait(saver)) == SIGKILL);
    const std::string bytes = folder.Read("f");
    CHECK((bytes == BytesOf(filters[0]) || bytes == BytesOf(filters[1])));
  }
}

TEST_CASE("A new file obeys the umask, and an old one keeps its permissions") {
  const ScratchFolder folder;
  const std::string path = folder.Path("f");
  const mode_t old_mask = umask(027);
  REQUIRE_OK(SaveFile(FilterOf(1, 1), path));
  CHECK(fs::status(path).permissions() == fs::perms{0640});
  fs::permissions(path, fs::perms{0606});
  REQUIRE_OK(SaveFile(FilterOf(1, 1), path));
  CHECK(fs::status(path).permissions() == fs::perms{0606});
  umask(old_mask);
  CHECK(FileCount(folder) == 1);
}

TEST_CASE("Links are followed, even to a file that is not there yet") {
  const ScratchFolder folder;
  fs::create_directory(folder.Path("sub"));
  fs::create_symlink("sub/second", folder.Path("first"));
  fs::create_symlink("../real", folder.Path("sub/second"));
  for (int keys : {1, 2}) {
    const Filter filter = FilterOf(keys, 10);
    REQUIRE_OK(SaveFile(filter, folder.Path("first")));
    CHECK(fs::is_symlink(folder.Path("first")));
    CHECK(fs::is_symlink(folder.Path("sub/second")));
    CHECK(folder.Read("real") == BytesOf(filter));
  }
}

TEST_CASE("Only a regular file is replaced") {
  const ScratchFolder folder;
  REQUIRE(mkfifo(folder.Path("pipe").c_str(), 0600) == 0);
  fs::create_symlink("loop", folder.Path("loop"));
  const Filter filter = FilterOf(1, 1);
  for (const char* name : {"", "pipe", "loop", "gone/f", "gone/"}) {
    CHECK(SaveFile(filter, folder.Path(name)).code() == Status::Code::kIoError);
  }
  CHECK_FALSE(SaveFile(Filter(), folder.Path("f")).ok());
  CHECK(fs::is_fifo(folder.Path("pipe")));
  CHECK(FileCount(folder) == 2);
  REQUIRE_OK(SaveFile(filter, folder.Path(std::string(255, 'n'))));
}

}  // namespace
}  // namespace bloomline
