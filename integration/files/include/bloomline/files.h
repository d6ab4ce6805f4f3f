#ifndef BLOOMLINE_FILES_H_
#define BLOOMLINE_FILES_H_

// Filters of every kind in files. Any number of threads may make these calls.
// After Status::Code::kIoError, errno says why.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "bloomline/filter.h"
#include "bloomline/status.h"

namespace bloomline {

struct SaveOptions {
  FilterFormat format = FilterFormat::kContainer;

  // Wraps the file in an LZ4 frame. That shrinks a filter that is far below its
  // capacity, but the file can no longer be mapped.
  bool lz4 = false;

  // The fewest keys to save, as Stats() estimates them, so leave a margin.
  // Without it, that is half the keys of the filter that is replaced.
  std::optional<uint64_t> min_keys = std::nullopt;

  // Also replaces a file that is no filter, or that another writer has changed.
  bool force = false;
};

// Creates or replaces the file, and syncs it to the disk. Whatever happens, a
// kill or a full disk included, `path` holds the whole old file or the whole
// new one; after an error, the new one only if its folder could not be synced.
// Filters opened from the old file stay valid.
//
// A symbolic link is followed. Permissions and the ACL are kept, or narrowed if
// the file's group cannot be. The file's folder must be writable. Writers of
// one file take turns, and a save refuses to replace:
//
//   kConflict       a file that has changed since this filter was last read
//                   from it or saved to it;
//   kLimitExceeded  another filter, of over twice the keys;
//   kUnknownFormat  a file that is neither a filter nor empty.
Status SaveFile(const Filter& filter, const std::string& path,
                const SaveOptions& options = {}) noexcept;

// Loads the file, calls `change`, and unless that fails saves the filter in the
// form that the file had. Other writers, the command included, wait meanwhile.
// So `change` must not write to the file itself. Nor may it throw.
Status UpdateFile(const std::string& path, const LoadOptions& options,
                  const std::function<Status(Filter*)>& change) noexcept;

// Reads the file into memory as a read-only filter, which nothing that later
// happens to the file affects. An LZ4 frame or Guava's form is loaded instead.
// `*saved_as` is set to the options that would save the file the same way.
Status OpenFile(const std::string& path, const LoadOptions& options,
                Filter* filter, SaveOptions* saved_as = nullptr) noexcept;

// The same, but maps the file, so that all processes share its memory. While
// the filter lives, the file may be replaced or deleted, but never written to
// as by `cp`: that loses keys, or raises SIGBUS.
Status MapFile(const std::string& path, const LoadOptions& options,
               Filter* filter, SaveOptions* saved_as = nullptr) noexcept;

// Reads the file into memory, where the filter can change again.
Status LoadFile(const std::string& path, const LoadOptions& options,
                Filter* filter, SaveOptions* saved_as = nullptr) noexcept;

}  // namespace bloomline

#endif  // BLOOMLINE_FILES_H_
