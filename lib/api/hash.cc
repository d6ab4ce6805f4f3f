#include "bloomline/hash.h"

#include "bloomline/internal/key_hash.h"

namespace bloomline {

uint64_t Hash(std::string_view key) noexcept { return internal::HashKey(key); }

}  // namespace bloomline
