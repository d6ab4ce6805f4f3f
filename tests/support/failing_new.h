#ifndef BLOOMLINE_TESTS_SUPPORT_FAILING_NEW_H_
#define BLOOMLINE_TESTS_SUPPORT_FAILING_NEW_H_

#include <atomic>
#include <cstdint>

namespace bloomline {

// In a program that links bloomline_failing_new: how many more allocations
// succeed on this thread before one fails. It is negative if none is to fail,
// and after the failure.
inline thread_local int allocations_left = -1;

// What all its threads hold through operator new.
inline std::atomic<int64_t> heap_bytes{0};

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_SUPPORT_FAILING_NEW_H_
