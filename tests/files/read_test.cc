#include <sys/stat.h>

#include <cerrno>
#include <fstream>

#include "bloomline/builder.h"
#include "files/samples.h"
#include "transfer.h"

namespace bloomline {
namespace {

constexpr SaveOptions kLz4 = {FilterFormat::kContainer, true};

void CheckRoundTrip(const Filter& filter, int keys) {
  const ScratchFolder folder;
  for (bool lz4 : {false, true}) {
    REQUIRE_OK(
        SaveFile(filter, folder.Path("f"), {FilterFormat::kContainer, lz4}));
    for (auto* read : {OpenFile, MapFile, LoadFile}) {
      Filter copy;
      SaveOptions saved_as;
      REQUIRE_OK(read(folder.Path("f"), {}, &copy, &saved_as));
      CHECK(saved_as.lz4 == lz4);
      CHECK(copy.read_only() ==
            (filter.read_only() || (read != LoadFile && !lz4)));
      CHECK(LostKeys(copy, keys) == 0);
      CHECK((BytesOf(copy) == BytesOf(filter)));
    }
  }
}

TEST_CASE("Every kind that changes comes back from a file") {
  const FilterKind kind = GENERATE(
      FilterKind::kBlocked, FilterKind::kConcurrent, FilterKind::kClassic,
      FilterKind::kCounting, FilterKind::kScalable);
  // Several LZ4 blocks, and for kScalable several stages.
  CheckRoundTrip(
      FilterOf(20'000, kind == FilterKind::kScalable ? 100 : 200'000, kind),
      20'000);
}

TEST_CASE("Both layouts of block come back from a file") {
  Sizing sizing;
  REQUIRE_OK(Sizing::ForRate(GENERATE(Layout::kBloom, Layout::kCompact), 0.01,
                             &sizing));
  const int keys = GENERATE(0, 5000);
  Builder builder(sizing);
  for (int i = 0; i < keys; ++i) builder.Add(Key(i));
  std::string block;
  Filter filter;
  REQUIRE_OK(builder.Finish(&block));
  REQUIRE_OK(Filter::OpenBlock(block, &filter));
  CheckRoundTrip(filter, keys);
}

TEST_CASE("Guava's form comes back from a file") {
  const ScratchFolder folder;
  const SaveOptions save = {FilterFormat::kGuava, GENERATE(false, true)};
  CHECK_FALSE(SaveFile(FilterOf(1, 1), folder.Path("f"), save).ok());
  REQUIRE_OK(SaveFile(FilterOf(500, 500, FilterKind::kClassic),
                      folder.Path("f"), save));
  Filter copy;
  REQUIRE_OK(OpenFile(folder.Path("f"), {FilterFormat::kGuava}, &copy));
  CHECK(LostKeys(copy, 500) == 0);
  CHECK_FALSE(copy.MayContain("other"));
}

TEST_CASE("LZ4 shrinks a sparse filter") {
  const ScratchFolder folder;
  const Filter filter = FilterOf(100, 1'000'000);
  REQUIRE_OK(SaveFile(filter, folder.Path("f"), kLz4));
  CHECK(folder.Read("f").size() < filter.Stats().bytes / 50);
}

TEST_CASE("A mapped filter outlives its file") {
  const ScratchFolder folder;
  Filter mapped;
  REQUIRE_OK(SaveFile(FilterOf(5000, 5000), folder.Path("f")));
  REQUIRE_OK(MapFile(folder.Path("f"), {}, &mapped));
  REQUIRE_OK(SaveFile(FilterOf(0, 1), folder.Path("f"),
                      {FilterFormat::kContainer, false, 0}));
  CHECK(LostKeys(mapped, 5000) == 0);
}

TEST_CASE("An opened filter is unharmed by a copy over its file") {
  const ScratchFolder folder;
  Filter opened;
  REQUIRE_OK(SaveFile(FilterOf(20'000, 20'000), folder.Path("f")));
  REQUIRE_OK(OpenFile(folder.Path("f"), {}, &opened));
  std::ofstream(folder.Path("f")) << BytesOf(FilterOf(0, GENERATE(1, 20'000)));
  CHECK(LostKeys(opened, 20'000) == 0);
}

TEST_CASE("A copy over a file that is being read is noticed") {
  const ScratchFolder folder;
  const std::string path = folder.Write("f", "one file");
  std::filesystem::last_write_time(
      path, std::filesystem::last_write_time(path) - std::chrono::hours(1));
  internal::KnownVersion version = 0;
  const auto load = [&](const Filter::Source& /*source*/, uint64_t /*size*/) {
    std::ofstream(path) << "another.";
    return Status();
  };
  bool lz4 = false;
  CHECK(internal::ReadFile(path, internal::ReadMode::kLoad, 100,
                           {load, nullptr, [&](uint64_t) { return &version; }},
                           &lz4)
            .code() == Status::Code::kConflict);
}

TEST_CASE("A cut, longer or damaged file is refused") {
  const ScratchFolder folder;
  const Filter filter = FilterOf(20, 100);
  REQUIRE_OK(SaveFile(filter, folder.Path("f"), GENERATE(SaveOptions(), kLz4)));
  const std::string whole = folder.Read("f");

  for (auto* read : {OpenFile, MapFile, LoadFile}) {
    Filter copy;
    CHECK_FALSE(read(folder.Write("g", whole + "x"), {}, &copy, nullptr).ok());
    for (size_t at = 0; at < whole.size(); ++at) {
      CAPTURE(at);
      const std::string cut = folder.Write("g", whole.substr(0, at));
      CHECK_FALSE(read(cut, {}, &copy, nullptr).ok());

      std::string damaged = whole;
      damaged[at] ^= 0x10;
      // LZ4 can spell the same content in more than one way.
      if (read(folder.Write("g", damaged), {}, &copy, nullptr).ok()) {
        CHECK((BytesOf(copy) == BytesOf(filter)));
      }
    }
  }
}

TEST_CASE("The checksum is skipped only on request") {
  const ScratchFolder folder;
  std::string bytes = BytesOf(FilterOf(1000, 1000));
  bytes[bytes.size() / 2] ^= 1;
  const std::string path = folder.Write("f", bytes);
  Filter filter;
  LoadOptions options;
  CHECK(OpenFile(path, options, &filter).code() == Status::Code::kCorruption);
  options.skip_checksum = true;
  REQUIRE_OK(OpenFile(path, options, &filter));
}

TEST_CASE("The memory limit is the same however the file is stored") {
  const ScratchFolder folder;
  const Filter filter = FilterOf(10, 1'000'000);
  REQUIRE_OK(SaveFile(filter, folder.Path("f"), GENERATE(SaveOptions(), kLz4)));
  for (auto* read : {OpenFile, MapFile, LoadFile}) {
    Filter copy;
    LoadOptions options;
    for (uint64_t limit : {uint64_t{1}, filter.Stats().bytes - 1}) {
      options.max_bytes = limit;
      CHECK(read(folder.Path("f"), options, &copy, nullptr).code() ==
            Status::Code::kLimitExceeded);
    }
    for (uint64_t limit : {filter.Stats().bytes, UINT64_MAX}) {
      options.max_bytes = limit;
      REQUIRE_OK(read(folder.Path("f"), options, &copy, nullptr));
    }
  }
}

TEST_CASE("What is no filter file is named") {
  const ScratchFolder folder;
  REQUIRE(mkfifo(folder.Path("pipe").c_str(), 0600) == 0);
  const auto cause = [](const std::string& path) {
    Filter filter;
    return StatusText(OpenFile(path, {}, &filter));
  };
  CHECK_THAT(cause(folder.path()), HasSubstring("is a folder"));
  CHECK_THAT(cause(folder.Path("pipe")), HasSubstring("is a pipe"));
  CHECK_THAT(cause(folder.Write("empty", "")), HasSubstring("is empty"));
  CHECK_THAT(cause(std::string("a\0b", 3)), HasSubstring("NUL"));

  Filter filter;
  const Status status = LoadFile(folder.Path("gone"), {}, &filter);
  const int number = errno;
  CHECK(status.code() == Status::Code::kIoError);
  CHECK(number == ENOENT);
}

}  // namespace
}  // namespace bloomline
