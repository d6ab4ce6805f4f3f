#include "keys/cell_splitter.h"

#include <algorithm>
#include <utility>

#include "bloomline/internal/key_options.h"
#include "keys/text.h"

namespace bloomline::internal {

CellSplitter::CellSplitter(char separator, bool is_strict)
    : separator_(separator) {
  csv_init(&parser_, is_strict ? CSV_STRICT : 0);
  csv_set_delim(&parser_, separator);
  csv_set_term_func(&parser_,
                    [](unsigned char byte) -> int { return byte == '\n'; });
  // libcsv grows a cell by this step, which would be slow for a long one.
  csv_set_blk_size(&parser_, 64 << 10);
}

bool CellSplitter::Feed(std::string_view line) {
  if (std::exchange(is_row_complete_, false)) cells_.clear();
  line_.assign(line).push_back('\n');
  if (separator_ == kBlanks)
    std::replace(line_.begin(), line_.end(), '\t', ' ');
  const auto add_cell = [](void* bytes, size_t size, void* self) {
    static_cast<CellSplitter*>(self)->cells_.emplace_back(
        Trimmed({static_cast<const char*>(bytes), size}));
  };
  const auto end_row = [](int /*terminator*/, void* self) {
    static_cast<CellSplitter*>(self)->is_row_complete_ = true;
  };
  csv_parse(&parser_, line_.data(), line_.size(), add_cell, end_row, this);
  if (is_row_complete_ && separator_ == kBlanks) {
    cells_.erase(std::remove(cells_.begin(), cells_.end(), ""), cells_.end());
    // As in a hosts file, a comment may follow the cells.
    cells_.erase(
        std::find_if(cells_.begin() + (cells_.empty() ? 0 : 1), cells_.end(),
                     [](const std::string& cell) { return cell[0] == '#'; }),
        cells_.end());
  }
  return is_row_complete_;
}

Cells CellsOf(std::string_view line, char separator) {
  CellSplitter splitter(separator);
  splitter.Feed(line);
  return splitter.cells();
}

size_t WidthOf(const Cells& cells) {
  size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

}  // namespace bloomline::internal
