#ifndef BLOOMLINE_LIB_API_OPEN_VIEW_H_
#define BLOOMLINE_LIB_API_OPEN_VIEW_H_

#include <cstdint>
#include <string_view>

#include "dispatch/table.h"

namespace bloomline::internal {

// Reader::Open(), with the kernels of the given table.
Status OpenView(std::string_view block, uint32_t key_transform,
                const LayoutTable& layouts, View* view);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_API_OPEN_VIEW_H_
