#ifndef BLOOMLINE_PROGRAMS_KEYS_BARE_KEYS_H_
#define BLOOMLINE_PROGRAMS_KEYS_BARE_KEYS_H_

// Signs that a line is not the key that its user has in mind. A filter of such
// lines would answer "absent" for every real key.

#include <cstddef>
#include <string_view>
#include <vector>

#include "keys/text.h"

namespace bloomline::internal {

// Throws BadInput if `key` holds bytes that nobody sees, or would type.
void RequireTypable(const Line& key);

// Whether `row` is evidently of a table with this separator.
bool IsRowWith(char separator, std::string_view row);

// Judges a file by the shape that most of its first lines have.
class ShapeCheck {
 public:
  // Takes each batch of one file in turn. Throws BadInput.
  void RequireBareKeys(const std::vector<std::string_view>& lines);

 private:
  struct Tally {
    size_t rows = 0;
    uint64_t first_line = 0;
    bool is_in_first_row = false;
  };

  uint64_t lines_ = 0;
  size_t rows_ = 0;             // Lines that are neither blank nor comments.
  std::vector<Tally> tallies_;  // One for each shape.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_BARE_KEYS_H_
