// What a save refuses to replace.

#include "bloomline/builder.h"
#include "files/samples.h"

namespace bloomline {
namespace {

constexpr SaveOptions AtLeast(uint64_t keys) {
  return {FilterFormat::kContainer, false, keys};
}

constexpr SaveOptions kForced = {FilterFormat::kContainer, false, std::nullopt,
                                 true};

TEST_CASE("A filter does not replace one of over twice its keys") {
  const ScratchFolder folder;
  const std::string path = folder.Path("f");
  const SaveOptions form = {
      GENERATE(FilterFormat::kContainer, FilterFormat::kGuava),
      GENERATE(false, true)};
  REQUIRE_OK(SaveFile(FilterOf(1000, 5000, FilterKind::kClassic), path, form));
  const std::string before = folder.Read("f");

  for (int keys : {0, 450}) {
    const Status status = SaveFile(FilterOf(keys, 5000), path);
    CHECK(status.code() == Status::Code::kLimitExceeded);
    CHECK_THAT(StatusText(status), HasSubstring("min_keys"));
    CHECK_FALSE(SaveFile(FilterOf(keys, 5000), path, kForced).ok());
  }
  CHECK(folder.Read("f") == before);
  REQUIRE_OK(SaveFile(FilterOf(550, 5000), path));
}

TEST_CASE("A minimum of keys takes the place of half") {
  const ScratchFolder folder;
  const std::string path = folder.Path("f");
  CHECK(SaveFile(FilterOf(1000, 5000), path, AtLeast(1100)).code() ==
        Status::Code::kLimitExceeded);
  CHECK(FileCount(folder) == 0);
  REQUIRE_OK(SaveFile(FilterOf(1000, 5000), path, AtLeast(900)));
  REQUIRE_OK(SaveFile(FilterOf(100, 5000), path, AtLeast(90)));
  REQUIRE_OK(SaveFile(FilterOf(0, 5000), path, AtLeast(0)));
}

TEST_CASE("An empty block does not replace a filter") {
  const ScratchFolder folder;
  REQUIRE_OK(SaveFile(FilterOf(1, 10), folder.Path("f")));
  std::string block;
  Filter empty;
  REQUIRE_OK(Builder(Sizing()).Finish(&block));
  REQUIRE_OK(Filter::OpenBlock(block, &empty));
  CHECK(SaveFile(empty, folder.Path("f")).code() ==
        Status::Code::kLimitExceeded);
}

TEST_CASE("A filter too full to count, or with keys removed, is saved") {
  const ScratchFolder folder;
  const std::string path = folder.Path("f");
  REQUIRE_OK(SaveFile(FilterOf(5000, 5000, FilterKind::kCounting), path));
  REQUIRE_OK(UpdateFile(path, {}, [](Filter* filter) {
    Status status;
    for (int i = 2000; status.ok() && i < 5000; ++i) {
      status = filter->Remove(Key(i));
    }
    return status;
  }));
  REQUIRE_OK(SaveFile(FilterOf(5000, 10), path));
}

TEST_CASE("Only a filter or an empty file is replaced, unless forced") {
  const ScratchFolder folder;
  const Filter filter = FilterOf(100, 100);
  const std::string not_a_filter =
      GENERATE(std::string("a\n"), std::string("a list\nof keys\n"),
               std::string(100, '\1'), std::string("\x04\x22\x4D\x18 damaged"));
  const std::string path = folder.Write("f", not_a_filter);
  for (const SaveOptions& options : {SaveOptions(), AtLeast(0)}) {
    const Status status = SaveFile(filter, path, options);
    CHECK(status.code() == Status::Code::kUnknownFormat);
    CHECK_THAT(StatusText(status), HasSubstring("force"));
  }
  CHECK(folder.Read("f") == not_a_filter);
  REQUIRE_OK(SaveFile(filter, path, kForced));
  REQUIRE_OK(SaveFile(FilterOf(1, 1), folder.Write("f", "")));
}

TEST_CASE("A damaged filter can be replaced, and a newer one with a minimum") {
  const ScratchFolder folder;
  std::string bytes = BytesOf(FilterOf(1000, 1000));
  REQUIRE_OK(SaveFile(FilterOf(1, 1), folder.Write("f", bytes.substr(0, 99))));

  bytes[500] ^= 1;
  CHECK(SaveFile(FilterOf(1, 1), folder.Write("f", bytes)).code() ==
        Status::Code::kLimitExceeded);
  REQUIRE_OK(SaveFile(FilterOf(1000, 1000), folder.Path("f")));

  ++bytes[8];  // The container's version.
  CHECK(SaveFile(FilterOf(1, 1), folder.Write("f", bytes)).code() ==
        Status::Code::kUnsupported);
  REQUIRE_OK(SaveFile(FilterOf(1, 1), folder.Path("f"), AtLeast(0)));
}

TEST_CASE("A save does not undo another's") {
  const ScratchFolder folder;
  const std::string path = folder.Path("f");
  std::filesystem::create_symlink("f", folder.Path("link"));
  const SaveOptions form = {
      GENERATE(FilterFormat::kContainer, FilterFormat::kGuava),
      GENERATE(false, true)};
  const Filter creator = FilterOf(100, 100'000, FilterKind::kClassic);
  REQUIRE_OK(SaveFile(creator, path, form));

  Filter first;
  Filter second;
  REQUIRE_OK(LoadFile(path, {form.format}, &first));
  REQUIRE_OK(LoadFile(folder.Path("link"), {form.format}, &second));
  for (const char* key : {"one", "two"}) {
    REQUIRE_OK(first.Add(key));
    REQUIRE_OK(SaveFile(first, path, form));
  }
  const std::string before = folder.Read("f");

  REQUIRE_OK(SaveFile(second, folder.Path("backup"), form));
  CHECK(SaveFile(second, path, form).code() == Status::Code::kConflict);
  CHECK(SaveFile(second, folder.Path("./f"), AtLeast(0)).code() ==
        Status::Code::kConflict);
  CHECK(SaveFile(creator, path, form).code() == Status::Code::kConflict);
  CHECK(folder.Read("f") == before);
  REQUIRE_OK(SaveFile(second, path, kForced));
}

TEST_CASE("A file that was only copied back or deleted has not changed") {
  const ScratchFolder folder;
  const Filter filter = FilterOf(100, 100);
  REQUIRE_OK(SaveFile(filter, folder.Path("f")));
  REQUIRE_OK(SaveFile(filter, folder.Write("f", folder.Read("f"))));
  std::filesystem::remove(folder.Path("f"));
  REQUIRE_OK(SaveFile(filter, folder.Path("f")));
}

}  // namespace
}  // namespace bloomline
