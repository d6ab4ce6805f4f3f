#include "paths.h"

#include "bloomline/bloomline.h"

namespace bloomline::internal {

namespace fs = std::filesystem;

Status CheckPath(const std::string& path) {
  if (path.find('\0') == std::string::npos) return Status();
  return {Status::Code::kInvalidArgument, "the path holds a NUL byte"};
}

// A loop of links ends here after as many as Linux follows, and is then refused
// by stat().
fs::path FollowLinks(fs::path path) {
  for (int links = 0; links < 40; ++links) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

uint64_t FileId(const std::string& path) {
  const fs::path target = FollowLinks(path);
  std::error_code error;
  const fs::path folder = fs::canonical(target.parent_path() / ".", error);
  const std::string name = error ? target : folder / target.filename();
  return bloomline_hash(name.data(), name.size());
}

}  // namespace bloomline::internal
