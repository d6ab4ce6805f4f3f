#ifndef BLOOMLINE_CLI_KEY_DOUBTS_H_
#define BLOOMLINE_CLI_KEY_DOUBTS_H_

// Signs that the lines of a file are not the keys that its user has in mind.
// They only lead to warnings: a key is always its line, byte for byte.

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include "bloomline/internal/key_reader.h"

namespace bloomline::cli {

// Names the batch's first line that is not UTF-8, or has decomposed accents.
std::optional<std::string> DoubtEncoding(const internal::KeyReader& batch);

// Notices a file that is a table or a hosts file, from its first lines.
class TableDetector {
 public:
  // Takes each batch of one file in turn.
  std::optional<std::string> Doubt(const internal::KeyReader& batch);

 private:
  struct Tally {
    size_t rows = 0;
    std::string first_place;
  };

  size_t lines_ = 0;
  size_t rows_ = 0;               // Lines that are neither blank nor comments.
  std::array<Tally, 5> tallies_;  // One for each sign.
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_KEY_DOUBTS_H_
