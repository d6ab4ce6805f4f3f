#include "overwrite_watch.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <tuple>

#include "commands.h"
#include "console.h"
#include "same_file.h"

namespace bloomline::cli {
namespace {

std::atomic<const OverwriteWatch*> current_watch = nullptr;

bool operator==(const timespec& a, const timespec& b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

}  // namespace

// A file that cannot be opened is left for its reader to report.
OverwriteWatch::OverwriteWatch(const std::string& path)
    : message_(path +
               " was overwritten while it was being read; deliver a new filter "
               "under another name, and mv it into place"),
      fd_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  fstat(fd_, &first_);
  last_bytes_ = LastBytes();
  current_watch = this;
  // A shorter file gives SIGBUS, and another layer table can give SIGSEGV.
  for (const int number : {SIGBUS, SIGSEGV}) std::signal(number, OnFault);
}

OverwriteWatch::~OverwriteWatch() {
  for (const int number : {SIGBUS, SIGSEGV}) std::signal(number, SIG_DFL);
  if (fd_ >= 0) close(fd_);
}

bool OverwriteWatch::IsStillAt(const std::string& path) const {
  return IsSameFile(fd_, path);
}

bool OverwriteWatch::Check() const { return IsIntact() || Fail(message_); }

void OverwriteWatch::OnFault(int signal_number) {
  const OverwriteWatch& watch = *current_watch;
  if (!watch.IsIntact()) {
    for (const char* piece : {"bloomline: ", watch.message_.c_str(), "\n"}) {
      std::ignore = write(STDERR_FILENO, piece, std::strlen(piece));
    }
    _exit(static_cast<int>(Exit::kError));
  }
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

// A write sets the modification time before it changes a byte. `cp -p` may end
// by setting the same time again, which like a rename shows only in the change
// time. Then the container's checksum, which comes last, tells the two apart.
bool OverwriteWatch::IsIntact() const {
  struct stat now = {};
  return fstat(fd_, &now) != 0 ||
         (now.st_size == first_.st_size && now.st_mtim == first_.st_mtim &&
          (now.st_ctim == first_.st_ctim || LastBytes() == last_bytes_));
}

uint64_t OverwriteWatch::LastBytes() const {
  uint64_t bytes = 0;
  std::ignore = pread(fd_, &bytes, sizeof(bytes),
                      first_.st_size - static_cast<off_t>(sizeof(bytes)));
  return bytes;
}

}  // namespace bloomline::cli
