#include "bloomline/internal/key_reader.h"
#include "samples.h"

using bloomline::internal::KeyFormat;
using bloomline::internal::KeyReader;

// A key file is refused, or else each of its lines is a key.
void Fuzz(std::string_view input) {
  const std::string path = AsFile(input);
  for (const KeyFormat format :
       {KeyFormat::kLines, KeyFormat::kNul, KeyFormat::kHex}) {
    const char terminator = format == KeyFormat::kNul ? '\0' : '\n';
    KeyReader reader(path, format);
    std::string_view rest = input;
    while (reader.Next()) {
      Require(reader.keys().size() == reader.lines().size());
      for (const std::string_view line : reader.lines()) {
        const size_t end = std::min(rest.find(terminator), rest.size());
        Require(!rest.empty() &&
                rest.substr(0, end).find(line) != std::string_view::npos);
        rest.remove_prefix(std::min(end + 1, rest.size()));
      }
    }
    Require(!reader.ok() || rest.empty() || rest == "\xEF\xBB\xBF");
  }
}
