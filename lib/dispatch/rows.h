#ifndef BLOOMLINE_LIB_DISPATCH_ROWS_H_
#define BLOOMLINE_LIB_DISPATCH_ROWS_H_

#include <iterator>

#include "dispatch/table.h"
#include "layouts/bloom/kernels.h"
#include "layouts/compact/kernels.h"

namespace bloomline::internal {

// Indexed by the footer's layout byte, which is the value of a Layout.
template <typename Isa>
inline constexpr const BlockLayout* kRows[] = {
    nullptr,
    &bloom::kLayout<Isa>,
    &compact::kLayout<Isa>,
};

template <typename Isa>
constexpr LayoutTable MakeLayoutTable() {
  return {kRows<Isa>, std::size(kRows<Isa>)};
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_DISPATCH_ROWS_H_
