#include <algorithm>
#include <new>

#include "bloomline/scan.h"
#include "scans/rule.h"
#include "scans/trailer.h"

namespace bloomline {

using internal::kScanTrailerBytes;
using internal::ScanRule;

ScanBuilder::ScanBuilder(std::string_view rule) noexcept {
  Sizing sizing;
  rule_status_ = internal::ParseScanRule(rule, &rule_, &sizing);
  prefixes_ = Builder(sizing, internal::KeyTransformOf(rule_));
}

void ScanBuilder::Add(std::string_view key) noexcept {
  key = key.substr(0, ScanRule::kMaxPrefix);
  const size_t shared =
      internal::CountSharedBytes(key, {last_key_, last_key_size_});
  const bool repeats = shared == key.size() && shared == last_key_size_;
  if (repeats && !is_first_key_) return;
  AddPrefixes(key, shared);
  last_key_size_ = key.copy(last_key_, key.size());
  is_first_key_ = false;
}

// The prefixes of up to `stored_bytes` came with the key before.
void ScanBuilder::AddPrefixes(std::string_view key,
                              size_t stored_bytes) noexcept {
  if (rule_.kind == ScanRule::Kind::kDelimiter) {
    const auto delimiter = static_cast<char>(rule_.values[0]);
    for (size_t i = stored_bytes; i < key.size(); ++i) {
      if (key[i] == delimiter) prefixes_.Add(key.substr(0, i + 1));
    }
    return;
  }
  for (const size_t length : rule_.values) {
    if (length == 0) break;
    if (length <= stored_bytes) continue;
    if (length <= key.size()) {
      prefixes_.Add(key.substr(0, length));
    } else {
      char padded[ScanRule::kMaxPrefix];
      internal::CopyPrefix(key, length, padded);
      prefixes_.Add({padded, length});
    }
  }
}

Status ScanBuilder::status() const noexcept {
  return rule_status_.ok() ? prefixes_.status() : rule_status_;
}

Status ScanBuilder::Prepare(size_t* size) noexcept {
  if (!rule_status_.ok()) return rule_status_;
  const Status status = prefixes_.Prepare(size);
  if (status.ok()) *size += kScanTrailerBytes;
  return status;
}

Status ScanBuilder::Finish(void* buffer, size_t capacity,
                           size_t* size) noexcept {
  if (Status status = Prepare(size); !status.ok()) return status;
  if (capacity < *size) {
    return {Status::Code::kBufferTooSmall,
            "the buffer is smaller than the scan filter"};
  }
  size_t block_size = 0;
  const Status status = prefixes_.Finish(buffer, capacity, &block_size);
  if (!status.ok()) return status;
  internal::WriteScanTrailer(rule_, static_cast<uint8_t*>(buffer), *size);
  last_key_size_ = 0;
  is_first_key_ = true;
  return status;
}

Status ScanBuilder::Finish(std::string* filter) noexcept {
  size_t size = 0;
  if (Status status = Prepare(&size); !status.ok()) return status;
  try {
    filter->resize(size);
  } catch (const std::bad_alloc&) {
    return {Status::Code::kOutOfMemory, "out of memory for a scan filter"};
  }
  return Finish(filter->data(), size, &size);
}

}  // namespace bloomline
