#include "temp_folder.h"

#include <pthread.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "console.h"

namespace bloomline::cli {
namespace {

// Tells the deleter that the work has ended by itself.
constexpr int kDoneSignal = SIGUSR1;

sigset_t AwaitedSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, kDoneSignal);
  for (int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action;
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);  // nohup
  }
  return signals;
}

}  // namespace

bool TempFolder::Create(std::string parent) {
  if (parent.empty()) {
    const char* const chosen = std::getenv("TMPDIR");
    parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  }
  // A blocked SIGPIPE makes the write fail, and arrives in our destructor.
  const sigset_t awaited = AwaitedSignals();
  sigset_t blocked = awaited;
  sigaddset(&blocked, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &blocked, &old_mask_);

  path_ = parent + "/bloomline-XXXXXX";
  if (mkdtemp(path_.data()) == nullptr) {
    Fail("cannot make a folder in " + parent + ": " + std::strerror(errno));
    pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
    return false;
  }
  deleter_ = std::thread([this, awaited] { DeleteOnSignal(awaited); });
  return true;
}

TempFolder::~TempFolder() {
  if (!deleter_.joinable()) return;
  pthread_kill(deleter_.native_handle(), kDoneSignal);
  deleter_.join();
  pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
}

void TempFolder::DeleteOnSignal(const sigset_t& awaited) const {
  int number = 0;
  sigwait(&awaited, &number);
  // Other threads may still be making and deleting files in it.
  std::error_code error;
  for (int attempt = 0; attempt < 100; ++attempt) {
    std::filesystem::remove_all(path_, error);
    if (!error) break;
  }
  if (error) Warn("cannot delete " + path_ + ": " + error.message());
  if (number == kDoneSignal) return;
  pthread_sigmask(SIG_UNBLOCK, &awaited, nullptr);
  std::raise(number);
}

}  // namespace bloomline::cli
