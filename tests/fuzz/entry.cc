#include <cstddef>
#include <cstdint>

#include "require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  Fuzz({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
