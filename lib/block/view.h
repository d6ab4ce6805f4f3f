#ifndef BLOOMLINE_LIB_BLOCK_VIEW_H_
#define BLOOMLINE_LIB_BLOCK_VIEW_H_

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <type_traits>

#include "bloomline/internal/bits.h"
#include "bloomline/reader.h"

// A View is an opened block: its bytes, the functions that look keys up in
// them, and the numbers that those functions need.
namespace bloomline::internal {

// A batch lookup works on this many keys at once, so that their cache misses
// overlap. RocksDB sends at most 32.
inline constexpr size_t kBatch = 32;

// A batch of keys as C passes it.
struct SplitKeys {
  std::string_view operator[](size_t i) const { return {data[i], sizes[i]}; }

  const char* const* data;
  const size_t* sizes;
};

// The lookups of every Reader.
struct BlockLookups : Lookups {
  void (*split_keys)(const View&, SplitKeys, size_t, bool*) noexcept;
};

extern const BlockLookups kAlwaysMaybe;
extern const BlockLookups kAlwaysAbsent;

inline View ViewOfNothing() { return {&kAlwaysMaybe, nullptr, 0, {}}; }

template <typename State>
void SetView(const Lookups& lookups, const uint8_t* bytes, size_t size,
             const State& state, View* view) {
  static_assert(std::is_trivially_copyable_v<State> &&
                sizeof(State) <= sizeof(View::state) &&
                alignof(State) <= alignof(View));
  view->lookups = &lookups;
  view->bytes = bytes;
  view->size = size;
  new (view->state) State(state);
}

// `State` must be the type that SetView() was given.
template <typename State>
BLOOMLINE_INLINE const State& StateOf(const View& view) {
  return *reinterpret_cast<const State*>(view.state);
}

// Reader::MayContainBatch() for the C interface. Converting its keys to
// string_views first would add a tenth to the time.
inline void MayContainSplitKeys(const Reader& reader, SplitKeys keys,
                                size_t count, bool* answers) {
  static_assert(
      std::is_standard_layout_v<Reader> && sizeof(Reader) == sizeof(View),
      "the cast needs the View to be a Reader's only member");
  const auto& view = reinterpret_cast<const View&>(reader);
  static_cast<const BlockLookups*>(view.lookups)
      ->split_keys(view, keys, count, answers);
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_BLOCK_VIEW_H_
