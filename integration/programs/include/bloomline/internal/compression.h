#ifndef BLOOMLINE_INTERNAL_COMPRESSION_H_
#define BLOOMLINE_INTERNAL_COMPRESSION_H_

#include <cstddef>
#include <string_view>

namespace bloomline::internal {

inline constexpr size_t kCompressionMagicBytes = 10;

// If a file that begins with `start` is compressed, a message that says how to
// unpack it. Otherwise null.
inline const char* CompressionAdvice(std::string_view start) {
  const auto has = [&](std::string_view magic, size_t offset = 0) {
    return start.size() >= offset &&
           start.substr(offset, magic.size()) == magic;
  };
  if (has("\x1F\x8B\x08"))
    return "is compressed with gzip; unpack it with: gzip -dc";
  if (has("\x28\xB5\x2F\xFD"))
    return "is compressed with zstd; unpack it with: zstd -dc";
  if (has("\xFD\x37zXZ"))
    return "is compressed with xz; unpack it with: xz -dc";
  if (has("\x04\x22\x4D\x18"))
    return "is compressed with LZ4; unpack it with: lz4 -dc";
  if (has("BZh") && has("1AY&SY", 4))
    return "is compressed with bzip2; unpack it with: bzip2 -dc";
  if (has("PK\x03\x04")) {
    return "is a zip archive or a spreadsheet; unpack it with: unzip -p, or "
           "save the sheet as CSV";
  }
  return nullptr;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_COMPRESSION_H_
