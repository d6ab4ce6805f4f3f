#include "bloomline/internal/key_reader.h"

#include <sodium/utils.h>

#include <utility>

#include "keys/bare_keys.h"
#include "keys/column_reader.h"
#include "keys/line_reader.h"

namespace bloomline::internal {

struct KeyReader::Parts {
  Parts(const std::string& path, const KeyOptions& options)
      : lines(path, options.format == KeyFormat::kNul ? '\0' : '\n'),
        column(options) {}

  LineReader lines;
  ShapeCheck shape;
  ColumnReader column;
  bool is_column_complete = false;
  std::vector<unsigned char> decoded;
};

KeyReader::KeyReader(const std::string& path, KeyOptions options)
    : options_(std::move(options)),
      name_(path == "-" ? "standard input" : path) {
  Attempt([&] {
    if (options_.format == KeyFormat::kNul && !options_.column.empty()) {
      throw BadInput(0, "--column needs lines, so leave out --key-format nul");
    }
    parts_ = std::make_unique<Parts>(path, options_);
  });
}

KeyReader::~KeyReader() = default;

// A later step sees only the lines before an error, so its own comes first.
template <typename Step>
bool KeyReader::Attempt(const Step& step) try {
  step();
  return true;
} catch (const BadInput& bad) {
  error_ = (bad.line == 0 ? name_ : PlaceOfLine(bad.line)) + ": " + bad.what();
  return false;
}

bool KeyReader::Next() {
  if (!ok()) return false;
  options_.column.empty() ? ReadLines() : ReadColumn();
  size_t good = keys_.size();
  if (!options_.format) {
    Attempt([&] {
      for (good = 0; good < keys_.size(); ++good) {
        RequireTypable({keys_[good], LineOf(good)});
      }
    });
  } else if (options_.format == KeyFormat::kHex) {
    Attempt([&] { DecodeHex(&good); });
  }
  keys_.resize(good);
  lines_.resize(good);
  return good > 0;
}

void KeyReader::ReadLines() {
  lines_.clear();
  first_line_ = parts_->lines.lines_read() + 1;
  Attempt([&] { parts_->lines.Next(kMaxBatch, &lines_); });
  if ((!options_.format || options_.format == KeyFormat::kHex) &&
      !Attempt([&] { parts_->shape.RequireBareKeys(lines_); })) {
    lines_.clear();
  }
  keys_ = lines_;
}

void KeyReader::ReadColumn() {
  ColumnReader& column = parts_->column;
  auto& queue = column.keys();
  queue.erase(queue.begin(),
              queue.begin() + static_cast<std::ptrdiff_t>(keys_.size()));
  Attempt([&] {
    while (queue.empty() && !parts_->is_column_complete) {
      lines_.clear();
      uint64_t number = parts_->lines.lines_read();
      parts_->is_column_complete = !parts_->lines.Next(kMaxBatch, &lines_);
      for (const std::string_view line : lines_) column.Feed({line, ++number});
      column.Finish(parts_->is_column_complete);
    }
  });
  keys_.clear();
  lines_.clear();
  for (size_t i = 0; i < std::min(queue.size(), kMaxBatch); ++i) {
    keys_.emplace_back(queue[i].cell);
    lines_.emplace_back(queue[i].row);
  }
}

// Counts the keys that it has decoded in `*count`.
void KeyReader::DecodeHex(size_t* count) {
  size_t digits_in_all = 0;
  for (const std::string_view key : keys_) digits_in_all += key.size();
  parts_->decoded.resize(digits_in_all / 2 + 1);
  unsigned char* out = parts_->decoded.data();
  for (*count = 0; *count < keys_.size(); ++*count) {
    std::string_view digits = Trimmed(keys_[*count]);
    if (StartsWith(digits, "0x") || StartsWith(digits, "0X")) {
      digits.remove_prefix(2);
    }
    size_t size = 0;
    if (sodium_hex2bin(out, digits.size() / 2, digits.data(), digits.size(),
                       nullptr, &size, nullptr) != 0) {
      throw BadInput(LineOf(*count),
                     "not hex: expected pairs of the digits 0-9 and a-f. For "
                     "a table, a header or comments, give --column");
    }
    keys_[*count] = {reinterpret_cast<const char*>(out), size};
    out += size;
  }
}

bool KeyReader::drained() const { return parts_->lines.drained(); }

uint64_t KeyReader::bytes_read() const {
  return parts_->lines.source().bytes_read();
}

uint64_t KeyReader::file_size() const {
  return parts_->lines.source().file_size();
}

uint64_t KeyReader::LineOf(size_t index) const {
  return options_.column.empty() ? first_line_ + index
                                 : parts_->column.keys()[index].line;
}

std::string KeyReader::PlaceOfLine(uint64_t number) const {
  return name_ + (options_.format == KeyFormat::kNul ? ": key " : ": line ") +
         std::to_string(number);
}

}  // namespace bloomline::internal
