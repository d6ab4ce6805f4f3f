#ifndef BLOOMLINE_FILES_SRC_LZ4_FRAME_H_
#define BLOOMLINE_FILES_SRC_LZ4_FRAME_H_

#include <lz4frame.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "atomic_file.h"
#include "input_file.h"

namespace bloomline::internal {

// Writes one standard LZ4 frame.
class Lz4Writer {
 public:
  explicit Lz4Writer(AtomicFile* file) : file_(file) {}
  Lz4Writer(const Lz4Writer&) = delete;
  Lz4Writer& operator=(const Lz4Writer&) = delete;
  ~Lz4Writer() { LZ4F_freeCompressionContext(context_); }

  Status Begin(uint64_t content_size);
  Status Write(std::string_view bytes);
  Status End();

 private:
  Status Flush(size_t size_or_error);

  AtomicFile* file_;
  LZ4F_cctx* context_ = nullptr;
  std::vector<char> buffer_;
};

// Reads a file that is one LZ4 frame.
class Lz4Reader {
 public:
  static bool IsFrame(const InputFile& file);

  explicit Lz4Reader(const InputFile& file) : file_(file) {}
  Lz4Reader(const Lz4Reader&) = delete;
  Lz4Reader& operator=(const Lz4Reader&) = delete;
  ~Lz4Reader() { LZ4F_freeDecompressionContext(context_); }

  // Measures the content by decoding it once, in constant memory: the size in a
  // frame's header is optional, and only a claim.
  Status Begin(uint64_t max_size, uint64_t* content_size);

  // Fills all of `buffer` with the next bytes of the content.
  Status Read(void* buffer, size_t size);

 private:
  Status ReadSome(char* buffer, size_t* size);

  const InputFile& file_;
  LZ4F_dctx* context_ = nullptr;
  std::vector<char> buffer_;
  std::string_view unread_;  // Within buffer_.
  uint64_t offset_ = 0;      // In the file, of the byte after unread_.
  bool at_end_ = false;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_LZ4_FRAME_H_
