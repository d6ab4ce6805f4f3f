#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_SOLVE_KERNEL_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_SOLVE_KERNEL_H_

// Gaussian elimination over GF(2), where adding is XOR. Each vector lane solves
// its own chain of buckets, one bucket per step, and no branch depends on the
// data.
//
// An example with slices of two columns rather than 16, and one fingerprint
// bit. A bucket has a key in each cell, and each key is an equation, or row:
//
//        first   second  finger-       first   second  finger-
//        x0 x1   x2 x3   print         x0 x1   x2 x3   print
//     A   1  1    0  1     1        A   1  1    0  1     1     pivot of x0
//     B   1  0    1  0     0   ->   B   0  1    1  1     1     pivot of x1
//     C   0  1    0  1     1        C   0  0    1  0     0     carried
//     D   0  0    1  0     1        D   0  0    1  0     1     bumped
//
// Eliminate() makes the earliest unused row with a 1 the pivot of a column, and
// adds it to the later rows with a 1 there: A to B, and then B to C. Now C and
// D need only the second slice, where D repeats C, so both cannot be promised.
// The threshold keeps three cells, and D is bumped to the next layer. That
// undoes nothing, because no row was added to an earlier one. C is carried to
// the next step, whose first slice is x2 and x3.
//
// Substitute() then goes through the steps backwards. If the later ones gave
// x2 = 0 and x3 = 1, then B gives x1 = 0, and A gives x0 = 0.
//
// The matrix is held by columns. A lane has a bit for each of 32 rows, the
// carried ones first, so x0 above starts as 0b0011.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "layouts/compact/transpose_kernel.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal::compact {

template <typename Isa>
class ChainSolver {
 public:
  static void Solve(const Chains& chains) noexcept {
    ChainSolver solver(chains);
    const uint32_t steps = std::min(chains.length, chains.slices);
    for (uint32_t step = 0; step < steps; ++step) solver.Eliminate(step);
    for (uint32_t step = steps; step-- > 0;) solver.Substitute(step);
  }

 private:
  using Vector = typename Isa::Vector;
  static constexpr uint32_t kLanes = Isa::kLanes;

  // What is kept of a step: the pivot rows of its first slice, the columns of
  // both slices, and the fingerprints' bit planes.
  static constexpr uint32_t kPivots = 0;
  static constexpr uint32_t kFirst = kSliceColumns;
  static constexpr uint32_t kSecond = 2 * kSliceColumns;
  static constexpr uint32_t kPlanes = 3 * kSliceColumns;

  explicit ChainSolver(const Chains& chains)
      : chains_(chains),
        passes_(DivideRoundingUp(chains.planes, kPlanesPerPass)),
        step_vectors_(VectorsPerStep(chains.planes)) {}

  Vector* Saved(uint32_t step) const {
    return static_cast<Vector*>(chains_.scratch) + step * step_vectors_;
  }

  // At or past `chains_.slices` for a lane that has run out of work.
  uint32_t SliceOf(uint32_t lane, uint32_t step) const {
    return lane * chains_.length + step;
  }

  static BLOOMLINE_INLINE Vector LowestBit(Vector bits) { return bits & -bits; }

  void Eliminate(uint32_t step) {
    Vector* const saved = Saved(step);
    LoadRows(step, saved);

    Vector targets[kSliceColumns];  // The rows that each pivot is added to.
    Vector unused = ~Vector{};
    BLOOMLINE_UNROLL
    for (uint32_t j = 0; j < kSliceColumns; ++j) {
      Vector column = saved[kFirst + j];
      BLOOMLINE_UNROLL
      for (uint32_t k = 0; k < j; ++k) {
        column ^= Isa::IfAny(targets[k], column, saved[kPivots + k]);
      }
      const Vector pivot = LowestBit(column & unused);
      unused ^= pivot;
      targets[j] = column & unused;
      saved[kFirst + j] = column;
      saved[kPivots + j] = pivot;
    }
    for (size_t i = kSecond; i < step_vectors_; i += kPlanesPerPass) {
      AddPivots(saved + kPivots, targets, saved + i);
    }

    const Vector kept =
        ChooseThresholds(step, ~unused, Independent(saved + kSecond, unused));
    BLOOMLINE_UNROLL
    for (uint32_t j = 0; j < kSliceColumns; ++j) saved[kPivots + j] &= kept;
  }

  // Puts this step's rows after the carried ones, whose second slice is now the
  // first.
  BLOOMLINE_INLINE void LoadRows(uint32_t step, Vector* saved) const {
    const Row* rows[kLanes];
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      const size_t slice = std::min(SliceOf(lane, step), chains_.slices);
      rows[lane] = chains_.rows + chains_.cell_starts[slice * kCellsPerBucket];
    }
    Vector fresh[64];
    Transposer<Isa>::Run(rows, passes_, fresh);

    if (step == 0) {
      std::memcpy(saved + kFirst, fresh,
                  (step_vectors_ - kFirst) * sizeof(Vector));
      return;
    }
    const Vector* const before = Saved(step - 1);
    const Vector carried = carried_;
    const Vector drop = first_carried_;
    const Vector slots = carried_slots_;
    for (uint32_t j = 0; j < kSliceColumns; ++j) {
      saved[kFirst + j] =
          (before[kSecond + j] & carried) >> drop | fresh[j] << slots;
      saved[kSecond + j] = fresh[kSliceColumns + j] << slots;
    }
    for (size_t i = kPlanes; i < step_vectors_; ++i) {
      saved[i] = (before[i] & carried) >> drop | fresh[i - kFirst] << slots;
    }
  }

  // Repeats the first slice's row additions on kPlanesPerPass more columns.
  static BLOOMLINE_INLINE void AddPivots(const Vector* pivots,
                                         const Vector* targets, Vector* saved) {
    Vector columns[kPlanesPerPass];
    BLOOMLINE_UNROLL
    for (uint32_t i = 0; i < kPlanesPerPass; ++i) columns[i] = saved[i];
    for (uint32_t j = 0; j < kSliceColumns; ++j) {
      BLOOMLINE_UNROLL
      for (Vector& column : columns) {
        column ^= Isa::IfAny(targets[j], column, pivots[j]);
      }
    }
    BLOOMLINE_UNROLL
    for (uint32_t i = 0; i < kPlanesPerPass; ++i) saved[i] = columns[i];
  }

  // Those of `rows` that no earlier ones add up to, within one slice.
  static BLOOMLINE_INLINE Vector Independent(const Vector* slice, Vector rows) {
    Vector pivots[kSliceColumns];
    Vector targets[kSliceColumns];
    Vector independent = {};
    BLOOMLINE_UNROLL
    for (uint32_t j = 0; j < kSliceColumns; ++j) {
      Vector column = slice[j] & rows;
      BLOOMLINE_UNROLL
      for (uint32_t k = 0; k < j; ++k) {
        column ^= Isa::IfAny(targets[k], column, pivots[k]);
      }
      column &= ~independent;
      pivots[j] = LowestBit(column);
      targets[j] = column ^ pivots[j];
      independent |= pivots[j];
    }
    return independent;
  }

  // Keeps as many whole cells as come before the first dependent row, and
  // returns the rows kept. Those that pivot in the second slice are carried on.
  BLOOMLINE_INLINE Vector ChooseThresholds(uint32_t step, Vector first_pivots,
                                           Vector second_pivots) {
    constexpr uint32_t kLastSlot = 1U << (kRowSlots - 1);
    // Isa::IfAny() could not substitute a first-slice pivot in the last slot.
    const Vector solvable = (first_pivots & ~kLastSlot) | second_pivots;
    // Counting at most 31 new rows keeps every later shift under 32.
    const Vector unsolvable = ~(solvable >> carried_slots_) | kLastSlot;
    // A chain's last bucket reaches into the next chain, so it keeps no row.
    const uint32_t ends_chain = step + 1 == chains_.length;
    Vector kept = {};
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      const size_t slice = SliceOf(lane, step);
      if (slice >= chains_.slices) break;
      const uint32_t* starts = chains_.cell_starts + slice * kCellsPerBucket;
      const uint32_t end =
          starts[0] + __builtin_ctz(unsolvable[lane] | ends_chain);
      const uint32_t threshold =
          (starts[2] <= end) + (starts[3] <= end) + (starts[4] <= end);
      chains_.thresholds[slice] = static_cast<uint8_t>(threshold);

      const uint32_t rows =
          carried_slots_[lane] + starts[KeptCells(threshold)] - starts[0];
      const auto mask = static_cast<uint32_t>((uint64_t{1} << rows) - 1);
      const uint32_t carried = second_pivots[lane] & mask;
      const uint32_t first = __builtin_ctz(carried | kLastSlot);
      kept[lane] = mask;
      first_carried_[lane] = first;
      carried_slots_[lane] = 31 - __builtin_clz((carried >> first) * 2 + 1);
    }
    carried_ = second_pivots & kept;
    return kept;
  }

  // Solves the first slice of a step, its second being known. Columns without a
  // pivot stay zero.
  void Substitute(uint32_t step) {
    const Vector* const saved = Saved(step);
    for (uint32_t pass = 0; pass < passes_; ++pass) {
      for (uint32_t i = 0; i < kPlanesPerPass; i += kPlanesAtOnce) {
        const uint32_t plane = pass * kPlanesPerPass + i;
        if (plane < chains_.planes) {
          SubstitutePlanes(saved, saved + kPlanes + plane, words_ + plane);
        }
      }
    }
    const size_t pairs = WordPairs(chains_.planes);
    const size_t lane_stride = chains_.length * pairs;
    const size_t end = chains_.slices * pairs;
    for (size_t pair = 0; pair < pairs; ++pair) {
      const Vector both = words_[2 * pair] | words_[2 * pair + 1] << 16;
      size_t index = step * pairs + pair;
      BLOOMLINE_UNROLL
      for (uint32_t lane = 0; lane < kLanes; ++lane, index += lane_stride) {
        if (index < end) chains_.word_pairs[index] = both[lane];
      }
    }
  }

  // Enough independent work to hide latency, in the 16 registers of AVX2.
  static constexpr uint32_t kPlanesAtOnce = 4;

  static BLOOMLINE_INLINE void SubstitutePlanes(const Vector* saved,
                                                const Vector* planes,
                                                Vector* words) {
    Vector unmet[kPlanesAtOnce];  // Rows whose equation does not hold yet.
    Vector solved[kPlanesAtOnce] = {};
    BLOOMLINE_UNROLL
    for (uint32_t i = 0; i < kPlanesAtOnce; ++i) unmet[i] = planes[i];
    Vector bit = Vector{} + 1;
    for (uint32_t j = 0; j < kSliceColumns; ++j, bit += bit) {
      BLOOMLINE_UNROLL
      for (uint32_t i = 0; i < kPlanesAtOnce; ++i) {
        unmet[i] ^= Isa::IfAny(saved[kSecond + j], words[i], bit);
      }
    }
    for (uint32_t j = kSliceColumns; j-- > 0;) {
      bit >>= 1;
      BLOOMLINE_UNROLL
      for (uint32_t i = 0; i < kPlanesAtOnce; ++i) {
        solved[i] ^= Isa::IfAny(bit, unmet[i], saved[kPivots + j]);
        unmet[i] ^= Isa::IfAny(saved[kFirst + j], unmet[i], saved[kPivots + j]);
      }
    }
    BLOOMLINE_UNROLL
    for (uint32_t i = 0; i < kPlanesAtOnce; ++i) words[i] = solved[i];
  }

  const Chains chains_;
  const uint32_t passes_;
  const size_t step_vectors_;
  Vector carried_ = {};        // Rows of the last step that go on to the next,
  Vector first_carried_ = {};  // the lowest of them,
  Vector carried_slots_ = {};  // and their span, with any gaps.
  Vector words_[kMaxNarrowBits + 2] = {};  // The slice last solved.
};

template <typename Isa>
void SolveChains(const Chains& chains) noexcept {
  if constexpr (Isa::kLanes > kFewChains) {
    if (chains.slices <= kFewChains * chains.length) {
      return ChainSolver<typename Isa::FourLanes>::Solve(chains);
    }
  }
  ChainSolver<Isa>::Solve(chains);
}

}  // namespace bloomline::internal::compact
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_SOLVE_KERNEL_H_
