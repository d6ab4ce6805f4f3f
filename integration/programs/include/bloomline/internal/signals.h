#ifndef BLOOMLINE_INTERNAL_SIGNALS_H_
#define BLOOMLINE_INTERNAL_SIGNALS_H_

#include <functional>
#include <list>

namespace bloomline::internal {

// If SIGINT, SIGTERM, SIGHUP or SIGPIPE arrives while this lives, another
// thread runs `clean_up`, and then lets the signal end the process. A signal
// that the process ignores, as under nohup, stays ignored.
class CleanUpOnSignal {
 public:
  // Throws std::system_error.
  explicit CleanUpOnSignal(std::function<void()> clean_up);
  CleanUpOnSignal(const CleanUpOnSignal&) = delete;
  CleanUpOnSignal& operator=(const CleanUpOnSignal&) = delete;
  ~CleanUpOnSignal();

 private:
  std::list<std::function<void()>>::iterator place_;
};

// Never returns once such a signal has arrived. Call it before a step that must
// not follow one: Ctrl-C also ends a pipe's writer, which looks like the end of
// its keys.
void HaltIfSignalled();

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_SIGNALS_H_
