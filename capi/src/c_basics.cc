// The calls that need no object: messages, versions and the hash.

#include "bloomline/bloomline.h"
#include "bloomline/hash.h"
#include "bloomline/status.h"
#include "bloomline/version.h"
#include "c_keys.h"

using Code = bloomline::Status::Code;

static_assert(Code{BLOOMLINE_OK} == Code::kOk);
static_assert(Code{BLOOMLINE_INVALID_ARGUMENT} == Code::kInvalidArgument);
static_assert(Code{BLOOMLINE_OUT_OF_MEMORY} == Code::kOutOfMemory);
static_assert(Code{BLOOMLINE_LIMIT_EXCEEDED} == Code::kLimitExceeded);
static_assert(Code{BLOOMLINE_BUFFER_TOO_SMALL} == Code::kBufferTooSmall);
static_assert(Code{BLOOMLINE_UNKNOWN_FORMAT} == Code::kUnknownFormat);
static_assert(Code{BLOOMLINE_CORRUPTION} == Code::kCorruption);
static_assert(Code{BLOOMLINE_UNSUPPORTED} == Code::kUnsupported);
static_assert(Code{BLOOMLINE_TRANSFORM_MISMATCH} == Code::kTransformMismatch);
static_assert(Code{BLOOMLINE_IO_ERROR} == Code::kIoError);
static_assert(Code{BLOOMLINE_CONFLICT} == Code::kConflict);

const char* bloomline_error_message(int32_t code) {
  // No default case, so that the compiler points here when a code is added.
  switch (Code{code}) {
    case Code::kOk:
      return "ok";
    case Code::kInvalidArgument:
      return "invalid argument";
    case Code::kOutOfMemory:
      return "out of memory";
    case Code::kLimitExceeded:
      return "a limit on size was exceeded";
    case Code::kBufferTooSmall:
      return "the buffer is too small";
    case Code::kUnknownFormat:
      return "not a Bloomline filter";
    case Code::kCorruption:
      return "the filter is damaged or has the wrong length";
    case Code::kUnsupported:
      return "the filter was written by a newer release";
    case Code::kTransformMismatch:
      return "the filter was built under another key transform";
    case Code::kIoError:
      return "the operating system refused";
    case Code::kConflict:
      return "another writer has changed the file";
  }
  return "unknown error code";
}

const char* bloomline_version() { return bloomline::Version(); }

int32_t bloomline_format_version() { return bloomline::kFormatVersion; }

const char* bloomline_instruction_set() { return bloomline::InstructionSet(); }

uint64_t bloomline_hash(const void* key, size_t key_size) {
  return bloomline::Hash(
      bloomline::capi::Bytes(key, key != nullptr ? key_size : 0));
}
