#ifndef BLOOMLINE_PROGRAMS_KEYS_SHAPES_H_
#define BLOOMLINE_PROGRAMS_KEYS_SHAPES_H_

// Signs that a line is more than the key that its user has in mind.

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>

#include "keys/text.h"

namespace bloomline::internal {

// Whether it is an IP address, as starts each row of a hosts file.
bool IsAddress(std::string_view cell);

// What would part the cells if `line` were a row, or kNoSeparator.
char SeparatorOf(std::string_view line);

// The same, unless that separator may be part of a URL.
char EvidentSeparatorOf(std::string_view line);

// Finds out whether most of a file's first rows are not bare keys.
class ShapeCheck {
 public:
  explicit ShapeCheck(bool takes_tables = false)
      : takes_tables_(takes_tables) {}

  // Takes each line in turn. Returns the verdict at the last row that counts.
  std::optional<BadInput> Feed(const Line& line);

  // The verdict on a shorter file.
  std::optional<BadInput> Finish();

  bool is_done() const { return is_done_; }

 private:
  struct Tally {
    size_t rows = 0;
    uint64_t first_line = 0;
  };

  const bool takes_tables_;
  bool is_done_ = false;
  size_t rows_ = 0;
  char header_separator_ = 0;
  std::map<size_t, Tally> tallies_;  // By shape.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_SHAPES_H_
