#ifndef BLOOMLINE_BENCH_SUPPORT_WRONG_ANSWER_H_
#define BLOOMLINE_BENCH_SUPPORT_WRONG_ANSWER_H_

#include <stdexcept>

namespace bloomline::bench {

// The one failure that is a contender's fault. It has its own exit status.
struct WrongAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUPPORT_WRONG_ANSWER_H_
