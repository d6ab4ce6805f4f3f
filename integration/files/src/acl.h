#ifndef BLOOMLINE_FILES_SRC_ACL_H_
#define BLOOMLINE_FILES_SRC_ACL_H_

#include <string>

namespace bloomline::internal {

// A file's POSIX access control list. It is empty if the mode says it all, and
// on any system but Linux. After a failure, errno says why.
class Acl {
 public:
  [[nodiscard]] bool Read(const std::string& path);

  // Replaces the file's ACL, such as one that it inherited from its folder.
  // Unless this one is empty, that also sets the file's mode.
  [[nodiscard]] bool Write(int fd) const;

  // Takes away whatever anyone would gain if the file had another group.
  void NarrowForAnotherGroup();

  bool empty() const { return bytes_.empty(); }

 private:
  std::string bytes_;  // As in the extended attribute that holds it.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_ACL_H_
