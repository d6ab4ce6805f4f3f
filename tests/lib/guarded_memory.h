#ifndef BLOOMLINE_TESTS_LIB_GUARDED_MEMORY_H_
#define BLOOMLINE_TESTS_LIB_GUARDED_MEMORY_H_

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>

#include "support/catch.h"

namespace bloomline::test {

// Memory between two inaccessible pages, so that a stray read is a crash.
class GuardedMemory {
 public:
  explicit GuardedMemory(size_t capacity)
      : page_(static_cast<size_t>(sysconf(_SC_PAGESIZE))),
        size_((capacity / page_ + 1) * page_) {
    void* mapping = mmap(nullptr, size_ + 2 * page_, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mapping != MAP_FAILED);
    begin_ = static_cast<char*>(mapping) + page_;
    REQUIRE(mprotect(begin_, size_, PROT_READ | PROT_WRITE) == 0);
  }
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory() { munmap(begin_ - page_, size_ + 2 * page_); }

  std::string_view CopyAt(size_t offset, std::string_view bytes) {
    std::copy(bytes.begin(), bytes.end(), begin_ + offset);
    return {begin_ + offset, bytes.size()};
  }

  std::string_view CopyAtEnd(std::string_view bytes) {
    return CopyAt(size_ - bytes.size(), bytes);
  }

 private:
  const size_t page_;
  const size_t size_;
  char* begin_ = nullptr;
};

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_LIB_GUARDED_MEMORY_H_
