#include "bloomline/internal/packed_files.h"

#include <magic.h>

#include <map>
#include <memory>

namespace bloomline::internal {

std::string UnpackingAdvice(std::string_view start) {
  const std::unique_ptr<magic_set, decltype(&magic_close)> magic(
      magic_open(MAGIC_MIME_TYPE), magic_close);
  if (magic == nullptr || magic_load(magic.get(), nullptr) != 0) return "";
  const char* const found =
      magic_buffer(magic.get(), start.data(), start.size());
  const std::string type = found != nullptr ? found : "";

  const std::map<std::string, std::string> programs = {
      {"application/gzip", "gzip"},   {"application/zstd", "zstd"},
      {"application/x-xz", "xz"},     {"application/x-lzma", "xz"},
      {"application/x-lzip", "lzip"}, {"application/x-compress", "gzip"},
      {"application/x-lz4", "lz4"},   {"application/x-bzip2", "bzip2"}};
  if (const auto program = programs.find(type); program != programs.end()) {
    return "is compressed with " + program->second +
           "; unpack it with: " + program->second + " -dc";
  }
  if (type == "application/x-7z-compressed" || type == "application/x-rar") {
    return "is an archive; unpack it first";
  }
  if (type == "application/zip" || type.rfind("application/vnd.o", 0) == 0) {
    return "is a zip archive or a spreadsheet; unpack it with: unzip -p, or "
           "save the sheet as CSV";
  }
  return "";
}

}  // namespace bloomline::internal
