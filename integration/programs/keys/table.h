#ifndef BLOOMLINE_PROGRAMS_KEYS_TABLE_H_
#define BLOOMLINE_PROGRAMS_KEYS_TABLE_H_

#include <optional>

#include "keys/found_keys.h"
#include "keys/row.h"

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
  bool has_header = false;  // For certain, as it names the column.
  bool is_hosts_file = false;
  bool may_be_list = false;  // Of keys with a space, as "iPhone 15".
};

// Whether the cells could be those of a header: none starts with a digit, or
// has one of `marks`.
bool HasOnlyWords(const Cells& cells, const char* marks);

// Empty if more lines are needed, unless `is_all`. Throws BadInput if the table
// lacks the column, or is ambiguous.
std::optional<TableLayout> FindLayout(const KeyOptions& options,
                                      const Head& head, bool is_all);

// Throws BadInput if the row does not fit the table.
void TakeKeys(const TableLayout& layout, const Row& row, FoundKeys* found);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_TABLE_H_
