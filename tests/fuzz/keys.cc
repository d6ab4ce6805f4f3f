#include "bloomline/internal/key_reader.h"
#include "samples.h"

using bloomline::internal::KeyFormat;
using bloomline::internal::KeyOptions;
using bloomline::internal::KeyReader;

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
  for (const char* const column : {"1", "2", "a"}) {
    for (KeyReader reader(path, {{}, column}); reader.Next();) {
      for (size_t i = 0; i < reader.keys().size(); ++i) {
        Require(!reader.keys()[i].empty() &&
                reader.keys()[i].size() <= reader.lines()[i].size());
      }
    }
  }
}
