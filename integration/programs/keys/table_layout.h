#ifndef BLOOMLINE_PROGRAMS_KEYS_TABLE_LAYOUT_H_
#define BLOOMLINE_PROGRAMS_KEYS_TABLE_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "bloomline/internal/key_options.h"
#include "keys/cell_splitter.h"
#include "keys/text.h"

namespace bloomline::internal {

// Where a table's keys are.
struct TableLayout {
  char separator = kNoSeparator;
  size_t column = 0;  // From 0.
  // A row has at least `least` cells, and fills at most `most`.
  size_t least = 1;
  size_t most = 1;
  // Where a header would be. The lines before it may be a title.
  uint64_t top_line = 0;
  bool has_header = false;   // For certain, as it names the column.
  bool may_be_list = false;  // Of keys that hold the separator, as "iPhone 15".
};

// Whether the cells could be those of a header.
bool HasOnlyWords(const Cells& cells);

inline bool StartsWithHash(std::string_view line) {
  return StartsWith(Trimmed(line), "#");
}

// From a table's first lines. Empty if more are needed, unless `is_all`. Throws
// BadInput if the table lacks the column, or is ambiguous.
std::optional<TableLayout> FindLayout(const KeyOptions& options,
                                      const std::vector<Line>& head,
                                      bool is_all);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_TABLE_LAYOUT_H_
