#include "file_version.h"

#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

#include "bloomline/bloomline.h"

namespace bloomline::internal {

bool IsContainer(const InputFile& file) {
  char magic[8];
  return file.Read(0, magic, sizeof(magic)).ok() &&
         std::string_view(magic, sizeof(magic)) == "\211BLF\r\n\032\n";
}

Status ReadVersion(const InputFile& file, uint64_t* version) {
  constexpr size_t kChecksumBytes = 8;
  constexpr size_t kPieceBytes = size_t{64} << 10;
  // Each piece is hashed with the digest of those before it.
  uint64_t digest = 0;
  std::vector<char> buffer(sizeof(digest) + kPieceBytes);
  // A container ends in a checksum of all the rest, so that is enough.
  for (uint64_t at = IsContainer(file) ? file.size() - kChecksumBytes : 0;
       at < file.size(); at += kPieceBytes) {
    const size_t size = std::min<uint64_t>(kPieceBytes, file.size() - at);
    std::memcpy(buffer.data(), &digest, sizeof(digest));
    const Status status = file.Read(at, &buffer[sizeof(digest)], size);
    if (!status.ok()) return status;
    digest = bloomline_hash(buffer.data(), sizeof(digest) + size);
  }
  *version = std::max(digest, kNoVersion + 1);
  return Status();
}

}  // namespace bloomline::internal
