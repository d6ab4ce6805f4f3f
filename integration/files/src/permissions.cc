#include "permissions.h"

#include <tuple>

#include "acl.h"
#include "descriptor.h"

namespace bloomline::internal {
namespace {

// Only root may give a file away, but a member may choose its group. Some file
// systems refuse even a call that changes nothing, so these look first.
bool SetOwner(int fd, uid_t owner) {
  struct stat info;
  return (fstat(fd, &info) == 0 && info.st_uid == owner) ||
         fchown(fd, owner, static_cast<gid_t>(-1)) == 0;
}

bool SetGroup(int fd, gid_t group) {
  struct stat info;
  return (fstat(fd, &info) == 0 && info.st_gid == group) ||
         fchown(fd, static_cast<uid_t>(-1), group) == 0;
}

// The old group's members become others, and some others become the group. So
// each class keeps only what both had: 664 becomes 644, and 640 becomes 600.
mode_t ForAnotherGroup(mode_t mode) {
  const mode_t common = mode & mode >> 3 & S_IRWXO;
  return (mode & S_IRWXU) | common << 3 | common;
}

}  // namespace

Status CopyPermissions(const std::string& path, const struct stat& old,
                       int fd) {
  Acl acl;
  if (!acl.Read(path)) {
    return SystemError(errno, "its ACL cannot be read, and so cannot be kept");
  }
  mode_t mode = old.st_mode & 0777;
  if (!SetGroup(fd, old.st_gid)) {
    mode = ForAnotherGroup(mode);
    acl.NarrowForAnotherGroup();
  }
  // Before the mode, which would put an inherited ACL's entries in force.
  if (!acl.Write(fd)) {
    return SystemError(errno,
                       "its ACL cannot be given to the new file; save it as "
                       "its owner, or remove the ACL with setfacl -b");
  }
  // An ACL sets the mode too. File systems without permissions, such as FAT,
  // refuse with EPERM.
  if (acl.empty() && fchmod(fd, mode) != 0 && errno != EPERM) {
    return SystemError();
  }
  // Last, as the steps above need us to be the owner.
  std::ignore = SetOwner(fd, old.st_uid);
  return Status();
}

void ShareWithWriters(const std::string& folder, int fd) {
  std::ignore = Acl().Write(fd);  // An inherited ACL would overrule the mode.
  struct stat info;
  Acl acl;
  mode_t mode = 0666;
  if (stat(folder.c_str(), &info) == 0 && (info.st_mode & S_IWOTH) == 0) {
    // Under an ACL, the group's bits limit every named user and group too.
    if ((info.st_mode & S_IWGRP) == 0) {
      mode = 0600;
    } else if (acl.Read(folder) && acl.empty() && SetGroup(fd, info.st_gid)) {
      mode = 0660;
    }
  }
  fchmod(fd, mode);
  // Root needs no permission, but any other owner of the folder does.
  if (mode != 0666 && info.st_uid != 0 && !SetOwner(fd, info.st_uid)) {
    fchmod(fd, 0666);
  }
}

}  // namespace bloomline::internal
