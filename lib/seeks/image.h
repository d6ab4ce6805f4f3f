#ifndef BLOOMLINE_SEEKS_IMAGE_H_
#define BLOOMLINE_SEEKS_IMAGE_H_

// A filter's one allocation, in whole words:
//
//   header | the code's table, the keys' common prefix | entries | a spare word

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

#include "bloomline/seek.h"
#include "seeks/byte_code.h"

namespace bloomline::seeks {

// How the entries are stored: see trie.h and slots.h.
enum class Form : uint8_t { kTrie, kSlots };

struct Header {
  uint64_t prefix_size;
  uint64_t stream_bits;  // Of the entries and their index.
  uint32_t entries;
  uint16_t longest;  // No entry has more bits.
  uint16_t code_rows;
  uint8_t code_first;
  Form form;
  uint8_t precision;
  uint8_t offset_width;  // Of each number in the index.
  uint8_t step_order;    // Of a trie's code for the steps between depths.
  uint8_t low_width;     // Of the low bits of each slot.
};

// A view of those words.
class Image {
 public:
  explicit Image(const uint64_t* words) : words_(words) {
    std::memcpy(&header_, words, sizeof(header_));
  }

  // Fills in all but the entries, which are zeros from `*stream` on. May throw
  // std::bad_alloc.
  static std::unique_ptr<uint64_t[]> Allocate(Header header,
                                              std::string_view prefix,
                                              const ByteCode& code,
                                              uint64_t** stream) {
    header.prefix_size = prefix.size();
    header.code_first = static_cast<uint8_t>(code.first());
    header.code_rows = static_cast<uint16_t>(code.rows());
    auto words = std::make_unique<uint64_t[]>(Words(header));
    std::memcpy(words.get(), &header, sizeof(header));
    auto* const table = reinterpret_cast<char*>(words.get()) + sizeof(header);
    std::copy_n(code.table(), 2 * code.rows(), table);
    std::copy(prefix.begin(), prefix.end(), table + 2 * code.rows());
    *stream = words.get() + WordsBeforeStream(header);
    return words;
  }

  const Header& header() const { return header_; }
  size_t words() const { return Words(header_); }
  const uint64_t* stream() const { return words_ + WordsBeforeStream(header_); }

  ByteCode code() const {
    return {table(), header_.code_first, header_.code_rows};
  }

  std::string_view prefix() const {
    return {reinterpret_cast<const char*>(table()) + 2 * header_.code_rows,
            header_.prefix_size};
  }

 private:
  static size_t WordsBeforeStream(const Header& header) {
    return internal::DivideRoundingUp(
        sizeof(header) + 2 * header.code_rows + header.prefix_size, 8);
  }

  static size_t Words(const Header& header) {
    return WordsBeforeStream(header) + header.stream_bits / 64 + 2;
  }

  const uint8_t* table() const {
    return reinterpret_cast<const uint8_t*>(words_) + sizeof(header_);
  }

  const uint64_t* words_;
  Header header_;
};

// What a search of the entries finds for a target's bits.
struct Found {
  SeekFilter::Bound answer;
  // With kAbove, the search has turned the target's bits into the next entry,
  // which has `length` bits and zeros after them. The first `shared` bits are
  // still the target's.
  size_t shared = 0;
  size_t length = 0;
};

}  // namespace bloomline::seeks

#endif  // BLOOMLINE_SEEKS_IMAGE_H_
