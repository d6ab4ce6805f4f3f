#ifndef BLOOMLINE_BENCH_SUBJECTS_BOOST_POLICY_H_
#define BLOOMLINE_BENCH_SUBJECTS_BOOST_POLICY_H_

#include <rocksdb/filter_policy.h>

#include <memory>
#include <string>
#include <string_view>

namespace bloomline::bench {

inline constexpr std::string_view kBoostPrefix = "boost.bloom:";

// Boost.Bloom's filter of 64-byte blocks behind RocksDB's interface, with our
// hash. `spec` is kBoostPrefix and the bits per key. Throws if that is faulty,
// or if this build has no Boost.Bloom.
std::shared_ptr<const rocksdb::FilterPolicy> NewBoostPolicy(
    const std::string& spec);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUBJECTS_BOOST_POLICY_H_
