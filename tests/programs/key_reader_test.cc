#include "bloomline/internal/key_reader.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <iomanip>
#include <random>
#include <sstream>
#include <thread>

#include "support/catch.h"
#include "support/scratch_folder.h"

namespace bloomline::internal {
namespace {

using namespace std::string_literals;
using Keys = std::vector<std::string>;

struct Outcome {
  Keys keys;
  std::string error;
};

Outcome ReadPath(const std::string& path, const KeyOptions& options) {
  KeyReader reader(path, options);
  Keys keys;
  while (reader.Next()) {
    keys.insert(keys.end(), reader.keys().begin(), reader.keys().end());
  }
  return {keys, reader.error() + reader.suspicion()};
}

Outcome Read(const std::string& text, KeyFormat format = KeyFormat::kLines) {
  return ReadPath(ScratchFolder().Write("keys", text), {format});
}

Keys KeysOf(const std::string& text, KeyFormat format = KeyFormat::kLines) {
  const Outcome outcome = Read(text, format);
  CHECK(outcome.error.empty());
  return outcome.keys;
}

TEST_CASE("However a text was saved, its keys are the same") {
  for (const char* text :
       {"one\ntwo\n", "one\r\ntwo\r\n", "one\ntwo", "one\r\r\ntwo\r",
        "\xEF\xBB\xBFone\r\ntwo", "\xEF\xBB\xBFone\n\xEF\xBB\xBFtwo\n"}) {
    CHECK(KeysOf(text) == Keys{"one", "two"});
  }
  CHECK(KeysOf("\xFF\xFEx\0\r\0\n\0y\0"s) == Keys{"x", "y"});
  CHECK(KeysOf("").empty());
  CHECK(KeysOf("\xEF\xBB\xBF").empty());
}

TEST_CASE("Blank lines, spaces and inner CRs are kept") {
  CHECK(KeysOf("a\rb\n\n c \n\xE9\n") == Keys{"a\rb", "", " c ", "\xE9"});
}

TEST_CASE("NUL-separated and hex keys hold any bytes") {
  CHECK(KeysOf("a\nb\r\0\0c"s, KeyFormat::kNul) == Keys{"a\nb\r", "", "c"});
  const std::string mark = "\xEF\xBB\xBF";
  CHECK(KeysOf(mark + "x\0"s + mark, KeyFormat::kNul) ==
        Keys{mark + "x", mark});
  CHECK(KeysOf("00fF\r\n\n0x0A", KeyFormat::kHex) == Keys{"\0\xFF"s, "", "\n"});
  CHECK(KeysOf(" 0x61\t\n \n62 \r\n", KeyFormat::kHex) == Keys{"a", "", "b"});
}

TEST_CASE("Lines are not taken for one NUL-separated key") {
  const Outcome outcome = Read("a\nb\n", KeyFormat::kNul);
  CHECK(outcome.keys.empty());
  CHECK_THAT(outcome.error, HasSubstring("has lines but no NUL"));
  CHECK(KeysOf("a\nb\n\0"s, KeyFormat::kNul) == Keys{"a\nb\n"});
  CHECK(KeysOf("a", KeyFormat::kNul) == Keys{"a"});
}

TEST_CASE("Any cells survive quoting, under any separator") {
  const char separator = GENERATE(',', ';', '\t');
  std::mt19937 random(1);
  const auto any_text = [&](std::string_view letters) {
    std::string text = "a";
    for (size_t size = random() % 6; size > 0; --size) {
      text += letters[random() % letters.size()];
    }
    return text + "z";
  };
  const auto quoted = [](const std::string& cell) {
    std::ostringstream text;
    text << std::quoted(cell, '"', '"');
    return text.str();
  };
  Keys keys;
  std::string text = "note"s + separator + "key\n";
  for (int row = 0; row < 20'000; ++row) {
    keys.push_back(any_text("b ,;\t\"#"));
    text += quoted(any_text("b ,;\t\"#\n")) + separator + quoted(keys.back()) +
            "\r\n";
  }
  const Outcome outcome =
      ReadPath(ScratchFolder().Write("keys", text), {{}, "Key"});
  CHECK(outcome.error.empty());
  CHECK((outcome.keys == keys));
}

TEST_CASE("A bad hex line is named, after the keys before it") {
  for (const char* bad : {"abc", "zz", "1z", "-1", "ab cd"}) {
    const Outcome outcome = Read("61\n62\n"s + bad + "\n63\n", KeyFormat::kHex);
    CHECK(outcome.keys == Keys{"a", "b"});
    CHECK_THAT(outcome.error, HasSubstring("line 3: not hex"));
  }
}

TEST_CASE("Text that would be misread is refused") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"\xFF\xFEx\0\0\xD8x\0"s, "is damaged"},
      {"x\0\r\0\n\0"s, "UTF-16"},
      {"one\rtwo\r", "CR alone"},
      {"\x1F\x8B\x08\0\0"s, "compressed with gzip"},
  }));
  const Outcome outcome = Read(text);
  CHECK(outcome.keys.empty());
  CHECK_THAT(outcome.error, HasSubstring(cause));
}

TEST_CASE("Lines of any length up to the limit cross buffer boundaries") {
  std::mt19937 random(1);
  Keys keys;
  std::string text;
  for (int i = 0; i < 50'000; ++i) {
    keys.emplace_back(i % 10'000 == 9 ? 300'000 : random() % 20, 'a' + i % 26);
    text += keys.back() + (i % 2 == 0 ? "\n" : "\r\n");
  }
  keys.emplace_back(size_t{16} << 20, 'x');
  text += keys.back();
  CHECK((KeysOf(text) == keys));
  CHECK_THAT(Read(text + "x\n").error, HasSubstring("line 50001: longer"));
  CHECK_THAT(Read(text + "\nx\0"s).error, HasSubstring("line 50002: holds"));
}

TEST_CASE("A missing file and a folder are named") {
  const ScratchFolder folder;
  CHECK_THAT(ReadPath(folder.Path("gone"), {}).error,
             HasSubstring("gone: No such file"));
  CHECK_THAT(ReadPath(folder.path(), {}).error, HasSubstring("is a folder"));
}

// Each read gets one byte.
Outcome ReadSlowPipe(const std::string& text, const KeyOptions& options) {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  std::atomic<bool> is_done = false;
  std::thread writer([&] {
    for (const char byte : text) {
      int unread = static_cast<int>(write(ends[1], &byte, 1));
      while (unread > 0 && !is_done) {
        std::this_thread::yield();
        ioctl(ends[0], FIONREAD, &unread);
      }
    }
    close(ends[1]);
  });
  Outcome outcome = ReadPath("/dev/fd/" + std::to_string(ends[0]), options);
  is_done = true;
  writer.join();
  close(ends[0]);
  return outcome;
}

TEST_CASE("A slow pipe gives the outcome of a file") {
  const auto [text, options] = GENERATE(table<std::string, KeyOptions>({
      {"a,1\nb,2\nann\nbob\ncy\n", {}},
      {"ann\na,1\nb,2\nc,3\n", {}},
      {"Users\nid,name\n1,ann\n2,bob\n", {{}, "2", ','}},
      {"name\nid,name\n1,ann\n2,bob,x\n", {{}, "name", ','}},
      {"admin,staff\nuser1,staff\n", {{}, "1"}},
      {"\0\0\xFE\xFF\0\0\0a"s, {}},
      {"\x1F\x8B\x08\0\0\0\0\0\0\3"s, {KeyFormat::kNul}},
      {"]\0\0\x80\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\x18"s, {KeyFormat::kNul}},
  }));
  KeyOptions used = options;
  used.use = GENERATE(KeyUse::kExact, KeyUse::kAdd, KeyUse::kAsk);
  const auto cause = [](const Outcome& outcome) {
    return outcome.error.substr(outcome.error.find(": ") + 1);
  };
  const Outcome at_once = ReadPath(ScratchFolder().Write("keys", text), used);
  const Outcome slowly = ReadSlowPipe(text, used);
  CHECK(slowly.keys == at_once.keys);
  CHECK(cause(slowly) == cause(at_once));
}

TEST_CASE("A key from a pipe is delivered without waiting for more") {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  KeyReader reader("/dev/fd/" + std::to_string(ends[0]), {});
  REQUIRE(write(ends[1], "one\ntw", 6) == 6);
  REQUIRE(reader.Next());
  CHECK(reader.keys() == std::vector<std::string_view>{"one"});
  CHECK(reader.drained());
  REQUIRE(write(ends[1], "o", 1) == 1);
  close(ends[1]);
  REQUIRE(reader.Next());
  CHECK(reader.keys() == std::vector<std::string_view>{"two"});
  CHECK_FALSE(reader.Next());
  close(ends[0]);
}

}  // namespace
}  // namespace bloomline::internal
