#ifndef BLOOMLINE_LIB_BLOCK_VIEW_H_
#define BLOOMLINE_LIB_BLOCK_VIEW_H_

#include <cstdint>
#include <string_view>

#include "bloomline/reader.h"
#include "isa/kernels.h"

namespace bloomline::internal {

// Answers "maybe" for every key.
View ViewOfNothing();

// Reader::Open(), on the given instruction set.
Status OpenView(std::string_view block, uint32_t key_transform,
                const Kernels& kernels, View* view);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_BLOCK_VIEW_H_
