#include "lz4_frame.h"

#include <algorithm>

namespace bloomline::internal {
namespace {

constexpr size_t kChunk = size_t{64} << 10;
constexpr Status kNoMemory(Status::Code::kOutOfMemory, "out of memory");
constexpr Status kCutShort(Status::Code::kCorruption,
                           "the LZ4 frame is cut short");

}  // namespace

Status Lz4Writer::Begin(uint64_t content_size) {
  if (LZ4F_isError(LZ4F_createCompressionContext(&context_, LZ4F_VERSION))) {
    return kNoMemory;
  }
  LZ4F_preferences_t preferences = {};
  preferences.frameInfo.contentSize = content_size;
  // Guava's form has no checksum of its own, and `lz4 --test` looks for this.
  preferences.frameInfo.contentChecksumFlag = LZ4F_contentChecksumEnabled;
  buffer_.resize(LZ4F_compressBound(kChunk, &preferences));
  return Flush(LZ4F_compressBegin(context_, buffer_.data(), buffer_.size(),
                                  &preferences));
}

Status Lz4Writer::Write(std::string_view bytes) {
  Status status;
  while (status.ok() && !bytes.empty()) {
    const size_t size = std::min(bytes.size(), kChunk);
    status = Flush(LZ4F_compressUpdate(context_, buffer_.data(), buffer_.size(),
                                       bytes.data(), size, nullptr));
    bytes.remove_prefix(size);
  }
  return status;
}

Status Lz4Writer::End() {
  return Flush(
      LZ4F_compressEnd(context_, buffer_.data(), buffer_.size(), nullptr));
}

Status Lz4Writer::Flush(size_t size_or_error) {
  // The buffer is large enough, so that only an allocation can fail.
  if (LZ4F_isError(size_or_error)) return kNoMemory;
  return file_->Write({buffer_.data(), size_or_error});
}

bool Lz4Reader::IsFrame(const InputFile& file) {
  char magic[4];
  return file.Read(0, magic, sizeof(magic)).ok() &&
         std::string_view(magic, sizeof(magic)) == "\x04\x22\x4D\x18";
}

Status Lz4Reader::Begin(uint64_t max_size, uint64_t* content_size) {
  if (LZ4F_isError(LZ4F_createDecompressionContext(&context_, LZ4F_VERSION))) {
    return kNoMemory;
  }
  buffer_.resize(kChunk);
  std::vector<char> discarded(kChunk);
  for (*content_size = 0; !at_end_;) {
    size_t size = discarded.size();
    const Status status = ReadSome(discarded.data(), &size);
    if (!status.ok()) return status;
    *content_size += size;
    if (*content_size > max_size) {
      return {Status::Code::kLimitExceeded,
              "the LZ4 frame unpacks to more than the memory limit"};
    }
  }
  if (!unread_.empty() || offset_ != file_.size()) {
    return {Status::Code::kCorruption, "other bytes follow the LZ4 frame"};
  }
  offset_ = 0;
  at_end_ = false;
  return Status();
}

Status Lz4Reader::Read(void* buffer, size_t size) {
  for (size_t done = 0; done < size;) {
    if (at_end_) return kCutShort;
    size_t count = size - done;
    const Status status = ReadSome(static_cast<char*>(buffer) + done, &count);
    if (!status.ok()) return status;
    done += count;
  }
  return Status();
}

Status Lz4Reader::ReadSome(char* buffer, size_t* size) {
  if (unread_.empty()) {
    const size_t count = std::min<uint64_t>(kChunk, file_.size() - offset_);
    const Status status = file_.Read(offset_, buffer_.data(), count);
    if (!status.ok()) return status;
    unread_ = {buffer_.data(), count};
    offset_ += count;
  }
  size_t used = unread_.size();
  const size_t wanted =
      LZ4F_decompress(context_, buffer, size, unread_.data(), &used, nullptr);
  if (LZ4F_isError(wanted)) {
    return {Status::Code::kCorruption, "the LZ4 frame is damaged"};
  }
  unread_.remove_prefix(used);
  at_end_ = wanted == 0;
  return !at_end_ && used == 0 && *size == 0 ? kCutShort : Status();
}

}  // namespace bloomline::internal
