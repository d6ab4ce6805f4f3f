/* Bloomline's filters in files. The conventions are those of bloomline.h, and
 * any number of threads may make these calls. A path is NUL-terminated.
 *
 * To save a block from a builder, make it a filter with
 * bloomline_filter_open_block().
 */

#ifndef BLOOMLINE_FILES_C_H_
#define BLOOMLINE_FILES_C_H_

#include "bloomline/bloomline.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* After BLOOMLINE_IO_ERROR, errno says why. */

/* It grows as bloomline_filter_options does. NULL means the defaults. */
typedef struct {
  uint64_t struct_size;
  int32_t format;
  /* Not 0: wraps the file in an LZ4 frame. That shrinks a filter that is far
   * below its capacity, but the file can no longer be mapped. */
  int32_t lz4;
  /* Not 0: also replaces a file that is no filter, or that another writer has
   * changed. */
  int32_t force;
  /* Not 0: a `min_keys` of zero means zero, and not the default. */
  int32_t allow_empty;
  /* The fewest keys to save, as the stats estimate them, so leave a margin.
   * Default: half the keys of the filter that is replaced. */
  uint64_t min_keys;
} bloomline_save_options;

/* Zeroes `*options` and records its size. Pass sizeof *options. */
void bloomline_save_options_init(bloomline_save_options* options,
                                 size_t struct_size);

/* Creates or replaces the file, and syncs it to the disk. Whatever happens, a
 * kill or a full disk included, `path` holds the whole old file or the whole
 * new one; after an error, the new one only if its folder could not be synced.
 * Filters opened from the old file stay valid.
 *
 * A symbolic link is followed. Permissions and the ACL are kept, or narrowed if
 * the file's group cannot be. The file's folder must be writable. Writers of
 * one file take turns, and a save refuses to replace:
 *
 *   BLOOMLINE_CONFLICT        a file that has changed since this filter was
 *                             last read from it or saved to it;
 *   BLOOMLINE_LIMIT_EXCEEDED  another filter, of over twice the keys;
 *   BLOOMLINE_UNKNOWN_FORMAT  a file that is neither a filter nor empty. */
int32_t bloomline_filter_save_file(const bloomline_filter* filter,
                                   const char* path,
                                   const bloomline_save_options* options,
                                   const char** message);

/* Changes `*filter`, or destroys it and puts another in its place. Any result
 * but BLOOMLINE_OK ends the update, which returns that result. */
typedef int32_t (*bloomline_change)(void* context, bloomline_filter** filter);

/* Loads the file, calls `change`, saves the filter in the form that the file
 * had, and destroys it. Other writers, the command included, wait meanwhile. So
 * `change` must not write to the file itself. */
int32_t bloomline_filter_update_file(const char* path,
                                     const bloomline_load_options* options,
                                     bloomline_change change, void* context,
                                     const char** message);

/* Reads the file into memory as a read-only filter, which nothing that later
 * happens to the file affects. An LZ4 frame or Guava's form is loaded instead.
 *
 * `*filter` is set to NULL on failure. */
int32_t bloomline_filter_open_file(const char* path,
                                   const bloomline_load_options* options,
                                   bloomline_filter** filter,
                                   const char** message);

/* The same, but maps the file, so that all processes share its memory. While
 * the filter lives, the file may be replaced or deleted, but NEVER WRITTEN TO
 * as by `cp`: that loses keys, or raises SIGBUS. */
int32_t bloomline_filter_map_file(const char* path,
                                  const bloomline_load_options* options,
                                  bloomline_filter** filter,
                                  const char** message);

/* Reads the file into memory, where the filter can change again. */
int32_t bloomline_filter_load_file(const char* path,
                                   const bloomline_load_options* options,
                                   bloomline_filter** filter,
                                   const char** message);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* BLOOMLINE_FILES_C_H_ */
