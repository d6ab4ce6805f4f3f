#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_TRANSPOSE_KERNEL_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_TRANSPOSE_KERNEL_H_

#include <cstdint>

#include "layouts/compact/chains.h"
#include "primitives/target.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal::compact {

// Turns rows into columns.
template <typename Isa>
class Transposer {
 public:
  using Vector = typename Isa::Vector;

  // Reads kRowSlots rows per lane. Bit i of `columns[j]` becomes bit j of row
  // i, for the coefficients and the first `passes` bytes of the fingerprint.
  static BLOOMLINE_INLINE void Run(const Row* const* rows, uint32_t passes,
                                   Vector* columns) {
    Vector halves[2 * kRowSlots];
    for (uint32_t i = 0; i < kRowSlots; i += 2) {
      Isa::Gather(rows, i, &halves[2 * i]);
    }
    TransposeBytes<4>(halves, columns);
    if (passes == 1) {
      TransposeBytes<1>(halves + 1, columns + 32);
    } else {
      TransposeBytes<4>(halves + 1, columns + 32);
    }
    for (uint32_t byte = 0; byte < 4 + passes; ++byte) {
      TransposeBits(columns + 8 * byte);
    }
  }

 private:
  // Exchanges the odd fields of `a` with the even fields of `b`.
  template <int kFieldBits>
  static BLOOMLINE_INLINE void Exchange(Vector& a, Vector& b) {
    constexpr uint32_t kEvenFields = ~0U / ((1U << kFieldBits) + 1);
    const Vector difference = ((a >> kFieldBits) ^ b) & kEvenFields;
    b ^= difference;
    a ^= difference << kFieldBits;
  }

  // `out[8 * j + i]` gets byte j of rows i, i + 8, i + 16 and i + 24.
  template <int kBytes>
  static BLOOMLINE_INLINE void TransposeBytes(const Vector* halves,
                                              Vector* out) {
    for (int i = 0; i < 8; ++i) {
      Vector v[4] = {halves[2 * i], halves[2 * (i + 8)], halves[2 * (i + 16)],
                     halves[2 * (i + 24)]};
      Exchange<16>(v[0], v[2]);
      Exchange<16>(v[1], v[3]);
      Exchange<8>(v[0], v[1]);
      Exchange<8>(v[2], v[3]);
      BLOOMLINE_UNROLL
      for (int j = 0; j < kBytes; ++j) out[8 * j + i] = v[j];
    }
  }

  // Transposes the 8 x 8 bits at each byte position of eight vectors.
  static BLOOMLINE_INLINE void TransposeBits(Vector* v) {
    BLOOMLINE_UNROLL
    for (int i = 0; i < 4; ++i) Exchange<4>(v[i], v[i + 4]);
    BLOOMLINE_UNROLL
    for (int i = 0; i < 4; ++i) Exchange<2>(v[i + (i & 2)], v[i + (i & 2) + 2]);
    BLOOMLINE_UNROLL
    for (int i = 0; i < 4; ++i) Exchange<1>(v[2 * i], v[2 * i + 1]);
  }
};

}  // namespace bloomline::internal::compact
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_TRANSPOSE_KERNEL_H_
