#include "transfer.h"

#include <algorithm>

#include "file_version.h"
#include "lz4_frame.h"
#include "paths.h"

namespace bloomline::internal {
namespace {

// max_bytes is about the filter alone. No file adds 64 KiB to its filter.
uint64_t MaxContentBytes(uint64_t max_bytes) {
  return std::max(max_bytes, max_bytes + (uint64_t{64} << 10));
}

Status WriteFrame(AtomicFile* file, uint64_t size, const Saver& save) {
  Lz4Writer frame(file);
  Status status = frame.Begin(size);
  if (!status.ok()) return status;
  status = save([&](std::string_view piece) { return frame.Write(piece); });
  return status.ok() ? frame.End() : status;
}

Status LoadFrame(const InputFile& file, uint64_t max_bytes,
                 const Loader& load) {
  Lz4Reader frame(file);
  uint64_t size = 0;
  const Status status = frame.Begin(MaxContentBytes(max_bytes), &size);
  if (!status.ok()) return status;
  return load(
      [&](void* buffer, size_t count) { return frame.Read(buffer, count); },
      size);
}

Status LoadPlain(const InputFile& file, const Loader& load) {
  uint64_t offset = 0;
  return load(
      [&](void* buffer, size_t count) {
        offset += count;
        return file.Read(offset - count, buffer, count);
      },
      file.size());
}

Status MakeFilter(const InputFile& file, ReadMode mode, uint64_t max_bytes,
                  const Receiver& receiver) {
  // A load refuses a wrong or oversized file before it sets memory aside.
  if (mode == ReadMode::kLoad || !IsContainer(file) ||
      file.size() > MaxContentBytes(max_bytes)) {
    return StreamFile(file, max_bytes, receiver.load);
  }
  std::shared_ptr<const void> bytes;
  const Status status =
      mode == ReadMode::kMap ? file.Map(&bytes) : file.Copy(&bytes);
  if (!status.ok()) return status;
  return receiver.open(
      {static_cast<const char*>(bytes.get()), static_cast<size_t>(file.size())},
      bytes);
}

}  // namespace

Status WriteFile(AtomicFile* file, bool lz4, uint64_t size, const Saver& save) {
  return lz4 ? WriteFrame(file, size, save)
             : save([&](std::string_view piece) { return file->Write(piece); });
}

Status StreamFile(const InputFile& file, uint64_t max_bytes,
                  const Loader& load) {
  return Lz4Reader::IsFrame(file) ? LoadFrame(file, max_bytes, load)
                                  : LoadPlain(file, load);
}

Status ReadFile(const std::string& path, ReadMode mode, uint64_t max_bytes,
                const Receiver& receiver, bool* lz4) {
  InputFile file;
  Status status = CheckPath(path);
  if (status.ok()) status = file.Open(path);
  if (!status.ok()) return status;

  *lz4 = Lz4Reader::IsFrame(file);
  uint64_t version = kNoVersion;
  status = MakeFilter(file, mode, max_bytes, receiver);
  if (status.ok()) status = ReadVersion(file, &version);
  // Without a checksum, a mix of two files would pass for a filter.
  if (file.WasOverwritten()) {
    return {Status::Code::kConflict,
            "the file was overwritten while it was being read; try again"};
  }
  if (!status.ok()) return status;

  KnownVersion* const known_version = receiver.known_version(FileId(path));
  if (known_version == nullptr) return kOutOfMemory;
  *known_version = version;
  return Status();
}

}  // namespace bloomline::internal
