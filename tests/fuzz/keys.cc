#include <magic.h>

#include <algorithm>
#include <set>

#include "bloomline/internal/key_reader.h"
#include "samples.h"

using bloomline::internal::KeyFormat;
using bloomline::internal::KeyOptions;
using bloomline::internal::KeyReader;
using bloomline::internal::KeyUse;

// libmagic only names a packed file's type, and is slow under ASan. So here it
// fails to start, as it does without its database.
magic_t magic_open(int /*flags*/) { return nullptr; }

namespace {

// Whatever `remove` would take out, `add` has put in and `query` asks for.
void RequireUsesAgree(const std::string& path, const char* column) {
  std::set<std::string> exact;
  for (const KeyUse use : {KeyUse::kExact, KeyUse::kAdd, KeyUse::kAsk}) {
    std::set<std::string> keys;
    KeyReader reader(path, {{}, column, {}, use});
    while (reader.Next()) {
      for (const std::string_view key : reader.keys()) keys.emplace(key);
    }
    if (use == KeyUse::kExact) exact = keys;
    Require(
        std::includes(keys.begin(), keys.end(), exact.begin(), exact.end()));
  }
}

}  // namespace

// A key file is refused, or else each of its lines is a key. A table's keys
// come from its rows.
void Fuzz(std::string_view input) {
  const std::string path = AsFile(input);
  const bool is_decoded = input.substr(0, 3).find('\xFE') != input.npos;
  for (const KeyOptions& options : {KeyOptions{},
                                    {KeyFormat::kLines},
                                    {KeyFormat::kNul},
                                    {KeyFormat::kHex}}) {
    const char terminator = options.format == KeyFormat::kNul ? '\0' : '\n';
    KeyReader reader(path, options);
    std::string_view rest = input;
    while (reader.Next()) {
      Require(reader.keys().size() == reader.lines().size());
      if (is_decoded) continue;
      for (const std::string_view line : reader.lines()) {
        const size_t end = std::min(rest.find(terminator), rest.size());
        Require(!rest.empty() &&
                rest.substr(0, end).find(line) != std::string_view::npos);
        rest.remove_prefix(std::min(end + 1, rest.size()));
      }
    }
    Require(!reader.ok() || is_decoded || rest.empty() ||
            rest == "\xEF\xBB\xBF");
  }
  RequireUsesAgree(path, "");
  for (const char* const column : {"1", "2", "a"}) {
    RequireUsesAgree(path, column);
    for (KeyReader reader(path, {{}, column}); reader.Next();) {
      for (size_t i = 0; i < reader.keys().size(); ++i) {
        Require(!reader.keys()[i].empty() &&
                reader.keys()[i].size() <= reader.lines()[i].size());
      }
    }
  }
}
