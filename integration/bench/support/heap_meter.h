#ifndef BLOOMLINE_BENCH_SUPPORT_HEAP_METER_H_
#define BLOOMLINE_BENCH_SUPPORT_HEAP_METER_H_

#include <cstddef>
#include <functional>

namespace bloomline::bench {

// The most memory that `work` held at once through operator new, on this
// thread. Code in RocksDB's library is counted too.
size_t PeakHeapBytes(const std::function<void()>& work);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUPPORT_HEAP_METER_H_
