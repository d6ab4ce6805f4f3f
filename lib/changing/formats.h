#ifndef BLOOMLINE_LIB_CHANGING_FORMATS_H_
#define BLOOMLINE_LIB_CHANGING_FORMATS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "bloomline/filter.h"
#include "changing/body.h"

// The saved forms of a filter. docs/filter-format.md gives the bytes. Whatever
// reads one throws std::bad_alloc, and sets its output only on success.
namespace bloomline::internal::changing {

inline Status Write(const Filter::Sink& sink, const uint8_t* bytes,
                    size_t size) {
  return sink({reinterpret_cast<const char*>(bytes), size});
}

// Reads from the front of `*bytes`, which the caller knows to be long enough.
inline Filter::Source SourceOver(std::string_view* bytes) {
  return [bytes](void* buffer, size_t size) {
    bytes->remove_prefix(bytes->copy(static_cast<char*>(buffer), size));
    return Status();
  };
}

uint64_t ContainerSize(const Shape& shape);
Status SaveContainer(const FilterBody& body, const Filter::Sink& sink);
Status LoadContainer(const Filter::Source& source, uint64_t size,
                     const LoadOptions& options, BodyPtr* body);
Status OpenContainer(std::string_view bytes, const LoadOptions& options,
                     std::shared_ptr<const void> owner, BodyPtr* body);

uint64_t GuavaSize(const Shape& shape);
Status SaveGuava(const FilterBody& body, const Filter::Sink& sink);
Status LoadGuava(const Filter::Source& source, uint64_t size,
                 const LoadOptions& options, BodyPtr* body);

}  // namespace bloomline::internal::changing

#endif  // BLOOMLINE_LIB_CHANGING_FORMATS_H_
