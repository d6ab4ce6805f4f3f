#ifndef BLOOMLINE_BENCH_MEMORY_GET_MIX_H_
#define BLOOMLINE_BENCH_MEMORY_GET_MIX_H_

namespace bloomline::bench {

// Which keys are looked up.
struct GetMix {
  const char* name;
  const char* summary;
  double absent;    // The share of Gets for keys that the store lacks.
  double zipf;      // The exponent of the keys' popularity; 0 for uniform.
  double hot_gets;  // The share of Gets in one twentieth of the key range.
};

inline constexpr GetMix kGetMixes[] = {
    {"hot-keys", "Zipf 0.99, 5% absent", 0.05, 0.99, 0},
    {"mixed", "Zipf 0.8, 35% absent", 0.35, 0.8, 0},
    {"new-keys", "Uniform, 90% absent", 0.9, 0, 0},
    {"hot-range", "95% in 5% of the range, half absent", 0.5, 0, 0.95}};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_GET_MIX_H_
