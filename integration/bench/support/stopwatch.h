#ifndef BLOOMLINE_BENCH_SUPPORT_STOPWATCH_H_
#define BLOOMLINE_BENCH_SUPPORT_STOPWATCH_H_

#include <chrono>

namespace bloomline::bench {

class Stopwatch {
 public:
  double nanoseconds() const {
    return std::chrono::duration<double, std::nano>(Clock::now() - start_)
        .count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUPPORT_STOPWATCH_H_
