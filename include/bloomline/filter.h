#ifndef BLOOMLINE_FILTER_H_
#define BLOOMLINE_FILTER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "bloomline/filter_options.h"
#include "bloomline/status.h"

namespace bloomline {

namespace internal {
struct FilterBody;
struct FilterOrigin;
}  // namespace internal

// A filter that takes keys one at a time, and can be probed in between.
//
//   Filter filter;
//   Status status = Filter::Create({FilterKind::kBlocked, 500, 0.01}, &filter);
//   if (status.ok()) status = filter.Add("key");
//   if (!filter.MayContain("other")) { /* certainly never added */ }
//
// Any number of threads may make const calls at once. Adding, removing and
// merging need the filter to themselves, except in FilterKind::kConcurrent,
// where they may run beside each other and beside const calls.
//
// A call that fails changes nothing, neither a filter nor an output.
class Filter {
 public:
  // Takes the next piece of the output. Must not throw; an error ends the save.
  using Sink = std::function<Status(std::string_view piece)>;

  // Fills all of `buffer` with the next bytes of the input. Must not throw.
  using Source = std::function<Status(void* buffer, size_t size)>;

  // Read-only, and answers "maybe" for every key. So does a moved-from filter.
  Filter() noexcept = default;
  Filter(Filter&& other) noexcept = default;
  Filter& operator=(Filter&& other) noexcept = default;

  static Status Create(const FilterOptions& options, Filter* filter) noexcept;

  // The Stats() of the filter that Create() would make, without making it and
  // whatever `options.max_bytes` is.
  static Status Plan(const FilterOptions& options, FilterStats* stats) noexcept;

  // Fails only if the filter is read-only. A kScalable filter that cannot grow
  // still takes the key, and in time reports itself saturated.
  //
  // `*was_new` is true if the key would have been answered "absent". So a new
  // key gives false at the false-positive rate, and a key whose earlier Add()
  // has returned always does. Threads that add one key at the same time can all
  // get true; unless it is a false positive, at least one does.
  Status Add(std::string_view key, bool* was_new = nullptr) noexcept;

  // For kCounting. Undoes one Add() of the key, or sets `*was_present` to false
  // if the key is answered "absent". Remove only keys that you added: removing
  // a false positive takes other keys' counts, and can lose those keys.
  Status Remove(std::string_view key, bool* was_present = nullptr) noexcept;

  bool MayContain(std::string_view key) const noexcept;

  // The same for Hash(key). kClassic has a hash of its own, so it refuses to
  // add these and answers "maybe".
  Status AddHash(uint64_t hash, bool* was_new = nullptr) noexcept;
  Status RemoveHash(uint64_t hash, bool* was_present = nullptr) noexcept;
  bool MayContainHash(uint64_t hash) const noexcept;

  // The same as `count` single calls in order, with their cache misses
  // overlapped. `was_new` is null or has room for `count` answers.
  Status AddBatch(const std::string_view* keys, size_t count,
                  bool* was_new = nullptr) noexcept;
  Status AddHashBatch(const uint64_t* hashes, size_t count,
                      bool* was_new = nullptr) noexcept;
  void MayContainBatch(const std::string_view* keys, size_t count,
                       bool* answers) const noexcept;
  void MayContainHashBatch(const uint64_t* hashes, size_t count,
                           bool* answers) const noexcept;

  // Adds all keys of `other`, which must have been created with the same kind,
  // capacity and rate. kBlocked and kConcurrent mix; kScalable does not merge.
  Status Merge(const Filter& other) noexcept;

  FilterKind kind() const noexcept;
  bool read_only() const noexcept;

  // Reads the whole filter, so keep it off the lookup path.
  FilterStats Stats() const noexcept;

  // Writes a filter block for Reader, with the same answers as this filter. For
  // all kinds but kClassic and kScalable. `*size` is set to the block's length
  // even if `capacity` is too small, so a capacity of zero asks for it.
  Status Freeze(void* buffer, size_t capacity, size_t* size) const noexcept;
  Status Freeze(std::string* block) const noexcept;

  // Writes SavedSize() bytes, in pieces, with no second copy of the filter.
  // Beside concurrent adds it saves at least the keys added before the call.
  Status Save(const Sink& sink,
              FilterFormat format = FilterFormat::kContainer) const noexcept;
  Status SavedSize(uint64_t* size, FilterFormat format =
                                       FilterFormat::kContainer) const noexcept;

  // Copies a saved filter into memory of its own, where it can change again.
  // The second form reads the `size` bytes from `source`.
  static Status Load(std::string_view bytes, const LoadOptions& options,
                     Filter* filter) noexcept;
  static Status Load(const Source& source, uint64_t size,
                     const LoadOptions& options, Filter* filter) noexcept;

  // A read-only filter that borrows a container's bytes, a mapped file's for
  // one. Any alignment works, and 64 bytes is fastest. The bytes must outlive
  // the filter, which keeps `owner` until then.
  static Status Open(std::string_view bytes, const LoadOptions& options,
                     Filter* filter,
                     std::shared_ptr<const void> owner = nullptr) noexcept;

  // The same for a block from Builder or Freeze(), built with no key transform.
  // The result is kFrozen. Save() puts it in a container like any other kind.
  static Status OpenBlock(std::string_view block, Filter* filter,
                          std::shared_ptr<const void> owner = nullptr) noexcept;

 private:
  friend class FilterHolder;
  friend struct internal::FilterOrigin;

  std::shared_ptr<internal::FilterBody> body_;
};

}  // namespace bloomline

#endif  // BLOOMLINE_FILTER_H_
