#include "files/guess_format.h"

#include <cstdint>
#include <filesystem>
#include <fstream>

#include "bloomline/internal/packed_files.h"
#include "bloomline/internal/units.h"

namespace bloomline::cli {

std::string GuessFormat(const std::string& path, Status as_guava) {
  std::ifstream file(path, std::ios::binary);
  std::string start(4096, '\0');
  start.resize(
      file.read(start.data(), static_cast<std::streamsize>(start.size()))
          .gcount());
  if (start.empty()) return "";

  // Guava's header is a strategy, the probes, and a big-endian count of words.
  constexpr size_t kHeaderBytes = 6;
  const bool starts_as_guava = start[0] == 0 || start[0] == 1;
  if (starts_as_guava && start.size() < kHeaderBytes) {
    return "if it is in Guava's form, it is cut short within its header";
  }
  if (starts_as_guava && start[1] != 0) {
    uint64_t words = 0;
    for (size_t i = 2; i < kHeaderBytes; ++i) {
      words = words << 8 | static_cast<uint8_t>(start[i]);
    }
    std::error_code ignored;
    return "if it is in Guava's form, its length is wrong: its header calls "
           "for " +
           FormatCount(kHeaderBytes + 8 * words) + " bytes, and it has " +
           FormatCount(std::filesystem::file_size(path, ignored));
  }
  // So it may be in an LZ4 frame, which the reader has unpacked.
  if (as_guava.code() == Status::Code::kCorruption &&
      start.size() >= kHeaderBytes && !starts_as_guava) {
    return std::string("if it is in Guava's form, ") + as_guava.message();
  }
  const std::string advice = internal::UnpackingAdvice(start);
  return advice.empty() ? "" : "it " + advice;
}

}  // namespace bloomline::cli
