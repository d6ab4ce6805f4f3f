#include <algorithm>
#include <memory>

#include "bloomline/builder.h"
#include "bloomline/internal/key_hash.h"
#include "filter_support.h"

namespace bloomline::test {
namespace {

std::string Block(Layout layout, uint64_t keys, uint32_t key_transform = 0) {
  Sizing sizing;
  REQUIRE_OK(Sizing::ForRate(layout, 0.01, &sizing));
  Builder builder(sizing, key_transform);
  for (uint64_t i = 0; i < keys; ++i) builder.Add(Key(i));
  std::string block;
  REQUIRE_OK(builder.Finish(&block));
  return block;
}

// Of 200 keys. The scalable one has three stages.
std::string EachSmallContainer() {
  const auto kind = static_cast<FilterKind>(GENERATE(range(1, 7)));
  if (kind != FilterKind::kFrozen) {
    return Saved(Filled(kind, kind == FilterKind::kScalable ? 64 : 200, 200));
  }
  const std::string block = Block(Layout::kCompact, 200);
  Filter frozen;
  REQUIRE_OK(Filter::OpenBlock(block, &frozen));
  return Saved(frozen);
}

// Both ways to read must agree. A sanitizer sees any read past the end.
Status ReadBothWays(std::string_view bytes, const LoadOptions& options = {}) {
  const std::vector<char> exact(bytes.begin(), bytes.end());
  Filter loaded;
  Filter opened;
  bytes = {exact.data(), exact.size()};
  const Status status = Filter::Load(bytes, options, &loaded);
  if (Filter::Open(bytes, options, &opened).code() != status.code() ||
      Matches(loaded, 0, 20) != Matches(opened, 0, 20) ||
      (!status.ok() && Matches(loaded, 0, 20) != 20)) {
    FAIL("loading and opening disagree");
  }
  if (status.ok() && !loaded.read_only()) {
    AddKeys(loaded, 1000, 1100);
    REQUIRE(Matches(loaded, 1000, 1100) == 100);
    REQUIRE(loaded.Stats().rate <= 1);
  }
  return status;
}

size_t HeaderSize(std::string_view container) {
  return (static_cast<uint8_t>(container[11]) + 2) / 2 * 64;
}

// Overwrites a field, and makes both checksums right again.
template <typename Integer>
std::string Forged(std::string container, size_t offset, Integer value) {
  auto* const bytes = reinterpret_cast<uint8_t*>(container.data());
  internal::Store(bytes + offset, value);
  internal::Store<uint32_t>(bytes + 12, 0);
  const size_t header = std::min(HeaderSize(container), container.size());
  internal::Store(bytes + 12,
                  static_cast<uint32_t>(XXH3_64bits(bytes, header)));
  const size_t covered = container.size() - 8;
  internal::Store<uint64_t>(bytes + covered, XXH3_64bits(bytes, covered));
  return container;
}

}  // namespace

TEST_CASE("A loaded filter goes on as if it had never been saved") {
  const FilterKind kind = EachKind();
  Filter filter = Filled(kind, 30000, 50000);
  uint64_t size = 0;
  REQUIRE_OK(filter.SavedSize(&size));
  CHECK(Saved(filter).size() == size);
  Filter loaded = Loaded(Saved(filter));
  AddKeys(filter, 50000, 100000);
  AddKeys(loaded, 50000, 100000);
  CHECK(SameBytes(loaded, filter));
}

TEST_CASE("A container opens in place at any offset, read-only") {
  const std::string container = EachSmallContainer();
  const Filter loaded = Loaded(container);
  for (size_t offset = 0; offset < 64; ++offset) {
    auto owner = std::make_shared<std::vector<char>>(offset + container.size());
    container.copy(owner->data() + offset, container.size());
    Filter opened;
    REQUIRE_OK(Filter::Open({owner->data() + offset, container.size()}, {},
                            &opened, owner));
    CHECK(Matches(opened, 0, 200) == 200);
    CHECK(Matches(opened, 200, 1000) == Matches(loaded, 200, 1000));
    CHECK(opened.Stats().fill == loaded.Stats().fill);
    CHECK_THAT(opened.Add("key").message(), HasSubstring("read-only"));
    CHECK_FALSE(opened.Remove(Key(1)).ok());
    CHECK_FALSE(opened.Merge(loaded).ok());
    CHECK(SameBytes(opened, loaded));
    CHECK(owner.use_count() == 2);
    opened = Filter();
    CHECK(owner.use_count() == 1);
  }
}

TEST_CASE("A block goes into a container and comes out the same") {
  const Layout layout = GENERATE(Layout::kBloom, Layout::kCompact);
  const uint64_t keys = GENERATE(0, 50000);
  const std::string block = Block(layout, keys);
  Filter frozen;
  CHECK(Filter::OpenBlock("", &frozen).code() == Code::kUnknownFormat);
  CHECK(Filter::OpenBlock(Block(layout, 1, 7), &frozen).code() ==
        Code::kTransformMismatch);
  REQUIRE_OK(Filter::OpenBlock(block, &frozen));
  const Filter loaded = Loaded(Saved(frozen));
  CHECK(loaded.read_only());
  CHECK(Matches(loaded, 0, keys) == keys);
  CHECK(loaded.Stats().estimated_keys == keys);
  CHECK(loaded.Stats().layout == (keys > 0 ? layout : Layout::kBloom));
  std::string again;
  REQUIRE_OK(loaded.Freeze(&again));
  CHECK((again == block));
}

TEST_CASE("Every truncation, extension and flipped bit is refused") {
  const std::string container = EachSmallContainer();
  LoadOptions unchecked;
  unchecked.skip_checksum = true;
  size_t accepted = ReadBothWays(container + '\n').ok();
  for (size_t i = 0; i < container.size(); ++i) {
    accepted += ReadBothWays(container.substr(0, i), unchecked).ok();
    std::string damaged = container;
    damaged[i] = static_cast<char>(damaged[i] ^ 1 << i % 8);
    accepted += ReadBothWays(damaged).ok();
    if (i < HeaderSize(container)) {
      accepted += ReadBothWays(damaged, unchecked).ok();
    }
  }
  CHECK(accepted == 0);

  std::string bad_trailer = container;
  bad_trailer.back() ^= 1;
  CHECK_THAT(ReadBothWays(bad_trailer).message(), HasSubstring("checksum"));
  CHECK(ReadBothWays(bad_trailer, unchecked).ok());
}

TEST_CASE("No forged header is more than an error or a working filter") {
  const std::string container = EachSmallContainer();
  for (size_t offset = 8; offset < HeaderSize(container); ++offset) {
    for (uint8_t value : {0, 1, 2, 3, 4, 5, 6, 25, 64, 127, 255}) {
      (void)ReadBothWays(Forged(container, offset, value));
    }
  }
  const auto forge = [&](size_t offset, auto value) {
    return ReadBothWays(Forged(container, offset, value)).code();
  };
  CHECK(forge(8, uint8_t{1}) == Code::kOk);
  CHECK(forge(8, uint8_t{2}) == Code::kUnsupported);   // Version.
  CHECK(forge(9, uint8_t{7}) == Code::kUnsupported);   // Kind.
  CHECK(forge(10, uint8_t{4}) == Code::kUnsupported);  // Hash.
  for (size_t offset : {8, 9, 10, 11}) {
    CHECK(forge(offset, uint8_t{0}) == Code::kCorruption);
  }
  CHECK(forge(24, UINT64_MAX) == Code::kCorruption);     // The rate is NaN.
  CHECK(forge(32, UINT64_MAX) == Code::kCorruption);     // Bytes.
  CHECK(forge(56, uint32_t{256}) == Code::kCorruption);  // Probes.
  CHECK(forge(60, uint32_t{1}) == Code::kCorruption);    // Reserved.
}

TEST_CASE("A header that claims too much is refused from the header alone") {
  constexpr uint64_t kClaim = uint64_t{100} << 30;
  const std::string container =
      Forged(Forged(Saved(Make(FilterKind::kBlocked, 1)), 32, kClaim), 16,
             kClaim + 72);
  CHECK_THAT(ReadBothWays(container).message(), HasSubstring("cut off"));

  size_t read = 0;
  const auto source = [&](void* buffer, size_t size) {
    read += container.copy(static_cast<char*>(buffer), size, read);
    return Status();
  };
  Filter filter;
  CHECK(Filter::Load(source, kClaim + 72, {}, &filter).code() ==
        Code::kLimitExceeded);
  CHECK(read == 64);
}

TEST_CASE("The error of a sink or source ends the call at any piece") {
  const FilterFormat format =
      GENERATE(FilterFormat::kContainer, FilterFormat::kGuava);
  const Filter filter = Filled(FilterKind::kClassic, 60000, 10);
  const std::string saved = Saved(filter, format);
  const Status failure(Code::kLimitExceeded, "failed");
  for (size_t room : {size_t{0}, size_t{40}, size_t{40000}, saved.size() - 1}) {
    size_t done = 0;
    const auto sink = [&](std::string_view piece) {
      REQUIRE(done <= room);
      return (done += piece.size()) > room ? failure : Status();
    };
    CHECK(filter.Save(sink, format).message() == failure.message());

    done = 0;
    const auto source = [&](void* buffer, size_t size) {
      done += saved.copy(static_cast<char*>(buffer), size, done);
      return done > room ? failure : Status();
    };
    Filter loaded;
    CHECK(Filter::Load(source, saved.size(), {format}, &loaded).message() ==
          failure.message());
    CHECK(loaded.read_only());
  }
}

}  // namespace bloomline::test
