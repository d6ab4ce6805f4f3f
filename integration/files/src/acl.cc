#include "acl.h"

#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <cerrno>

namespace bloomline::internal {

#ifdef __linux__

namespace {

constexpr char kAttribute[] = "system.posix_acl_access";
constexpr size_t kMaxAttributeBytes = size_t{64} << 10;

bool HasNoAcl(int error) { return error == ENODATA || error == ENOTSUP; }

}  // namespace

bool Acl::Read(const std::string& path) {
  bytes_.resize(kMaxAttributeBytes);
  const ssize_t size =
      getxattr(path.c_str(), kAttribute, bytes_.data(), bytes_.size());
  bytes_.resize(size < 0 ? 0 : size);
  return size >= 0 || HasNoAcl(errno);
}

bool Acl::Write(int fd) const {
  if (!empty()) {
    return fsetxattr(fd, kAttribute, bytes_.data(), bytes_.size(), 0) == 0;
  }
  // Some file systems refuse to remove even an attribute that is not there.
  if (fgetxattr(fd, kAttribute, nullptr, 0) < 0) return HasNoAcl(errno);
  return fremovexattr(fd, kAttribute) == 0;
}

#else

bool Acl::Read(const std::string& /*path*/) { return true; }
bool Acl::Write(int /*fd*/) const { return true; }

#endif

void Acl::NarrowForAnotherGroup() {
  // After a header, each entry has a tag of 16 bits, rights of 16 and an id of
  // 32. They are little-endian, and the first two fit in their first bytes.
  constexpr size_t kHeaderBytes = 4;
  constexpr size_t kEntryBytes = 8;
  constexpr int kGroup = 0x04;
  constexpr int kNamedGroup = 0x08;
  constexpr int kMask = 0x10;
  constexpr int kOthers = 0x20;
  const auto for_rights_of = [this](int tags, const auto& visit) {
    for (size_t at = kHeaderBytes; at + kEntryBytes <= bytes_.size();
         at += kEntryBytes) {
      if ((bytes_[at] & tags) != 0) visit(bytes_[at + 2]);
    }
  };
  int common = 07;
  const auto intersect = [&](char rights) { common &= rights; };
  const auto assign = [&](char& rights) { rights = static_cast<char>(common); };

  // The old group's members become others.
  for_rights_of(kGroup | kMask | kOthers, intersect);
  for_rights_of(kOthers, assign);
  // The new group's members were others, or in the old group or a named one.
  for_rights_of(kNamedGroup, intersect);
  for_rights_of(kGroup, assign);
}

}  // namespace bloomline::internal
