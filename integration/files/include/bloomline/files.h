#ifndef BLOOMLINE_FILES_H_
#define BLOOMLINE_FILES_H_

// Filters of every kind in files. Any number of threads may make these calls.
// After Status::Code::kIoError, errno says why.

#include <string>

#include "bloomline/filter.h"
#include "bloomline/status.h"

namespace bloomline {

struct SaveOptions {
  FilterFormat format = FilterFormat::kContainer;

  // Wraps the file in an LZ4 frame. That shrinks a filter that is far below its
  // capacity, but the file can no longer be mapped.
  bool lz4 = false;
};

// Creates or replaces the file, and syncs it to the disk. Whatever happens, a
// kill or a full disk included, `path` holds the whole old file or the whole
// new one; after an error, the new one only if its folder could not be synced.
// Filters opened from the old file stay valid.
//
// A symbolic link is followed, and permissions are kept. The file's folder must
// be writable.
Status SaveFile(const Filter& filter, const std::string& path,
                const SaveOptions& options = {}) noexcept;

// Maps the file as a read-only filter, whose memory all processes share. While
// the filter lives, the file may be replaced or deleted but not written to.
//
// An LZ4 frame or Guava's form cannot be mapped, so it is loaded instead.
// `*saved_as` is set to the options that would save the file the same way.
Status OpenFile(const std::string& path, const LoadOptions& options,
                Filter* filter, SaveOptions* saved_as = nullptr) noexcept;

// Reads the file into memory, where the filter can change again.
Status LoadFile(const std::string& path, const LoadOptions& options,
                Filter* filter, SaveOptions* saved_as = nullptr) noexcept;

}  // namespace bloomline

#endif  // BLOOMLINE_FILES_H_
