#include "transfer.h"

#include <algorithm>

#include "atomic_file.h"
#include "input_file.h"
#include "lz4_frame.h"

namespace bloomline::internal {
namespace {

// max_bytes is about the filter alone. No file adds this much to its filter.
constexpr uint64_t kMaxHeaderBytes = uint64_t{64} << 10;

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
  const Status status =
      frame.Begin(std::max(max_bytes, max_bytes + kMaxHeaderBytes), &size);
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

Status OpenMapped(const InputFile& file, const Opener& open) {
  std::shared_ptr<const void> bytes;
  const Status status = file.Map(&bytes);
  if (!status.ok()) return status;
  return open(
      {static_cast<const char*>(bytes.get()), static_cast<size_t>(file.size())},
      bytes);
}

Status CheckPath(const std::string& path) {
  if (path.find('\0') == std::string::npos) return Status();
  return {Status::Code::kInvalidArgument, "the path holds a NUL byte"};
}

}  // namespace

Status WriteFile(const std::string& path, bool lz4, uint64_t size,
                 const Saver& save) {
  AtomicFile file;
  Status status = CheckPath(path);
  if (status.ok()) status = file.Create(path);
  if (!status.ok()) return status;
  status =
      lz4 ? WriteFrame(&file, size, save)
          : save([&](std::string_view piece) { return file.Write(piece); });
  return status.ok() ? file.Commit() : status;
}

Status ReadFile(const std::string& path, uint64_t max_bytes, const Opener& open,
                const Loader& load, bool* lz4) {
  InputFile file;
  Status status = CheckPath(path);
  if (status.ok()) status = file.Open(path);
  if (!status.ok()) return status;
  *lz4 = Lz4Reader::IsFrame(file);
  if (*lz4) return LoadFrame(file, max_bytes, load);
  return open ? OpenMapped(file, open) : LoadPlain(file, load);
}

}  // namespace bloomline::internal
