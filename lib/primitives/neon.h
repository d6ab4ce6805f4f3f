#ifndef BLOOMLINE_LIB_PRIMITIVES_NEON_H_
#define BLOOMLINE_LIB_PRIMITIVES_NEON_H_

// portable.h says what each operation does.

#include <arm_neon.h>

#include <cstdint>

#include "primitives/round.h"

namespace bloomline::internal {

struct Neon : ScalarRounds {
  static BLOOMLINE_INLINE bool HasBits(const uint8_t* line, uint64_t hash,
                                       const Multipliers& multipliers,
                                       uint32_t count) {
    const auto word = static_cast<uint32_t>(hash);
    const uint16x8_t tops = vcombine_u16(
        vshrn_n_u32(vmulq_n_u32(vld1q_u32(multipliers), word), 16),
        vshrn_n_u32(vmulq_n_u32(vld1q_u32(multipliers + 4), word), 16));
    const uint16x8_t positions = vshrq_n_u16(tops, kPositionShift - 16);
    const uint8x8_t bytes =
        vqtbl4_u8(vld1q_u8_x4(line), vshrn_n_u16(positions, 3));
    const uint8x8_t shifts = vand_u8(vmovn_u16(positions), vdup_n_u8(7));
    const uint8x8_t bits = vshl_u8(vdup_n_u8(1), vreinterpret_s8_u8(shifts));
    const uint64_t missing =
        vget_lane_u64(vreinterpret_u64_u8(vbic_u8(bits, bytes)), 0);
    return missing << (64 - 8 * count) == 0;
  }

  static BLOOMLINE_INLINE uint32_t Parities(const uint8_t* first,
                                            const uint8_t* second,
                                            uint32_t coefficients) {
    const auto masked = [](const uint8_t* slice, uint32_t mask) {
      const uint16x8_t masks = vdupq_n_u16(static_cast<uint16_t>(mask));
      return vandq_u8(vld1q_u8(slice), vreinterpretq_u8_u16(masks));
    };
    const uint16x8_t counts = vpaddlq_u8(vcntq_u8(veorq_u8(
        masked(first, coefficients), masked(second, coefficients >> 16))));
    const uint16x8_t places = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(vandq_u16(vtstq_u16(counts, vdupq_n_u16(1)), places));
  }

  static constexpr uint32_t kLanes = 4;
  using Vector = uint32x4_t;

  static BLOOMLINE_INLINE Vector IfAny(Vector value, Vector bits, Vector bit) {
    return vandq_u32(value, vtstq_u32(bits, bit));
  }

  static BLOOMLINE_INLINE void Gather(const uint64_t* const* rows,
                                      uint32_t first, Vector* out) {
    const auto pair = [&](int lane) {
      return vreinterpretq_u32_u64(vld1q_u64(rows[lane] + first));
    };
    const uint32x4x2_t front = vuzpq_u32(pair(0), pair(1));
    const uint32x4x2_t back = vuzpq_u32(pair(2), pair(3));
    out[0] = vuzp1q_u32(front.val[0], back.val[0]);
    out[1] = vuzp1q_u32(front.val[1], back.val[1]);
    out[2] = vuzp2q_u32(front.val[0], back.val[0]);
    out[3] = vuzp2q_u32(front.val[1], back.val[1]);
  }
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_PRIMITIVES_NEON_H_
