#ifndef BLOOMLINE_PROGRAMS_KEYS_SHAPES_H_
#define BLOOMLINE_PROGRAMS_KEYS_SHAPES_H_

#include <optional>

#include "bloomline/internal/key_options.h"
#include "keys/text.h"

namespace bloomline::internal {

// What most of a file's first rows look like, if not like bare keys.
struct Shape {
  char separator = kNoSeparator;
  bool is_hosts_file = false;
  std::optional<BadInput> refusal = {};  // If they are too many to be keys.
};

// In a list, a mark within a remark is no sign of a table.
Shape ShapeOf(const Head& head, bool is_list);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_SHAPES_H_
