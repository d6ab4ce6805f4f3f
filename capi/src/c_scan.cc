#include <new>
#include <utility>

#include "bloomline/bloomline.h"
#include "bloomline/scan.h"
#include "c_keys.h"
#include "c_status.h"
#include "c_storage.h"

using bloomline::ScanReader;
using bloomline::Status;
using bloomline::capi::Bytes;
using bloomline::capi::Invalid;
using bloomline::capi::IsMissing;
using bloomline::capi::Report;
using bloomline::capi::Stored;

struct bloomline_scan_builder {
  bloomline::ScanBuilder keys;
  bool lost_key;  // As in bloomline_builder.
};

namespace {

Status StatusOf(const bloomline_scan_builder* builder) {
  if (builder == nullptr) return Invalid("builder is NULL");
  if (builder->lost_key) return Invalid("an add was given NULL for its key");
  return builder->keys.status();
}

}  // namespace

int32_t bloomline_scan_builder_create(const char* rule,
                                      bloomline_scan_builder** builder,
                                      const char** message) {
  if (builder == nullptr) return Report(StatusOf(nullptr), message);
  *builder = nullptr;
  if (rule == nullptr) return Report(Invalid("rule is NULL"), message);
  bloomline::ScanBuilder keys(rule);
  if (!keys.status().ok()) return Report(keys.status(), message);
  *builder = new (std::nothrow)
      bloomline_scan_builder{std::move(keys), /*lost_key=*/false};
  if (*builder != nullptr) return Report(Status(), message);
  return Report({Status::Code::kOutOfMemory, "out of memory for a builder"},
                message);
}

void bloomline_scan_builder_destroy(bloomline_scan_builder* builder) {
  delete builder;
}

int32_t bloomline_scan_builder_add(bloomline_scan_builder* builder,
                                   const void* key, size_t key_size) {
  if (builder != nullptr) {
    if (IsMissing(key, key_size)) {
      builder->lost_key = true;
    } else {
      builder->keys.Add(Bytes(key, key_size));
    }
  }
  return Report(StatusOf(builder));
}

int32_t bloomline_scan_builder_prepare(bloomline_scan_builder* builder,
                                       size_t* size, const char** message) {
  if (size == nullptr) return Report(Invalid("size is NULL"), message);
  const Status status = StatusOf(builder);
  return Report(status.ok() ? builder->keys.Prepare(size) : status, message);
}

int32_t bloomline_scan_builder_finish(bloomline_scan_builder* builder,
                                      void* buffer, size_t capacity,
                                      size_t* size, const char** message) {
  if (buffer == nullptr) return Report(Invalid("buffer is NULL"), message);
  if (size == nullptr) return Report(Invalid("size is NULL"), message);
  const Status status = StatusOf(builder);
  return Report(
      status.ok() ? builder->keys.Finish(buffer, capacity, size) : status,
      message);
}

int32_t bloomline_scan_reader_open(const void* filter, size_t filter_size,
                                   bloomline_scan_reader* reader,
                                   const char** message) {
  if (reader == nullptr) return Report(Invalid("reader is NULL"), message);
  ScanReader opened;
  const Status status =
      IsMissing(filter, filter_size)
          ? Invalid("filter is NULL")
          : ScanReader::Open(Bytes(filter, filter_size), &opened);
  bloomline::capi::Store(opened, reader);
  return Report(status, message);
}

bool bloomline_scan_reader_may_contain_prefix(
    const bloomline_scan_reader* reader, const void* prefix,
    size_t prefix_size) {
  const auto* opened = Stored<ScanReader>(reader);
  return opened == nullptr || IsMissing(prefix, prefix_size) ||
         opened->MayContainPrefix(Bytes(prefix, prefix_size));
}

bool bloomline_scan_reader_may_contain_range(
    const bloomline_scan_reader* reader, const void* low, size_t low_size,
    const void* high, size_t high_size) {
  const auto* opened = Stored<ScanReader>(reader);
  return opened == nullptr || IsMissing(low, low_size) ||
         IsMissing(high, high_size) ||
         opened->MayContainRange(Bytes(low, low_size), Bytes(high, high_size));
}
