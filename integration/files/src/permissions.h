#ifndef BLOOMLINE_FILES_SRC_PERMISSIONS_H_
#define BLOOMLINE_FILES_SRC_PERMISSIONS_H_

// Who may use the files that a save creates. Each call takes a file that was
// created with mode 0600, so that nobody else can have opened it yet.

#include <sys/stat.h>

#include <string>

#include "bloomline/status.h"

namespace bloomline::internal {

// Gives `fd` the owner, group, mode and ACL of the file at `path`, whose stat()
// is `old`. If the group cannot be kept, it takes away whatever the members of
// either group would gain by that.
Status CopyPermissions(const std::string& path, const struct stat& old, int fd);

// Lets all who may write to `folder` open `fd`. Where an owner and a group
// cannot name them all, that is everyone.
void ShareWithWriters(const std::string& folder, int fd);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_PERMISSIONS_H_
