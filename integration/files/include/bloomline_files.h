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
} bloomline_save_options;

/* Zeroes `*options` and records its size. Pass sizeof *options. */
void bloomline_save_options_init(bloomline_save_options* options,
                                 size_t struct_size);

/* Creates or replaces the file, and syncs it to the disk. Whatever happens, a
 * kill or a full disk included, `path` holds the whole old file or the whole
 * new one; after an error, the new one only if its folder could not be synced.
 * Filters opened from the old file stay valid.
 *
 * A symbolic link is followed, and permissions are kept. The file's folder must
 * be writable. */
int32_t bloomline_filter_save_file(const bloomline_filter* filter,
                                   const char* path,
                                   const bloomline_save_options* options,
                                   const char** message);

/* Maps the file as a read-only filter, whose memory all processes share. While
 * the filter lives, the file may be replaced or deleted but not written to. An
 * LZ4 frame or Guava's form cannot be mapped, so it is loaded instead.
 *
 * `*filter` is set to NULL on failure. */
int32_t bloomline_filter_open_file(const char* path,
                                   const bloomline_load_options* options,
                                   bloomline_filter** filter,
                                   const char** message);

/* The same, but reads the file into memory, where the filter can change. */
int32_t bloomline_filter_load_file(const char* path,
                                   const bloomline_load_options* options,
                                   bloomline_filter** filter,
                                   const char** message);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* BLOOMLINE_FILES_C_H_ */
