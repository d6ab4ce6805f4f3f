#ifndef BLOOMLINE_PROGRAMS_KEYS_COLUMN_READER_H_
#define BLOOMLINE_PROGRAMS_KEYS_COLUMN_READER_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "keys/found_keys.h"
#include "keys/table_layout.h"

namespace bloomline::internal {

// Turns the lines of a table into the keys of one column. Feed() and Finish()
// may throw BadInput.
class ColumnReader {
 public:
  ColumnReader(KeyOptions options, FoundKeys* found)
      : options_(std::move(options)), found_(found) {}

  void Feed(const Line& line);
  void Finish();

 private:
  void ReadHead(bool is_all);
  void Read(const Line& line);
  bool Fits(const Cells& cells) const;
  void TakeKeys(const Cells& cells, const Line& row);
  void TakeHiddenRows(const Line& row, const std::string& key);

  const KeyOptions options_;
  FoundKeys* const found_;
  // The lines wait here until there is a layout.
  std::deque<std::string> head_texts_;
  std::vector<Line> head_;
  size_t rows_in_head_ = 0;
  std::optional<TableLayout> layout_;
  CellSplitter splitter_{kNoSeparator};
  std::string row_;  // Not empty while a quote is open.
  uint64_t row_line_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_COLUMN_READER_H_
