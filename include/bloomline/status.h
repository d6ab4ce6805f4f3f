#ifndef BLOOMLINE_STATUS_H_
#define BLOOMLINE_STATUS_H_

namespace bloomline {

// The outcome of a call that can fail. Bloomline never throws.
class [[nodiscard]] Status {
 public:
  // The numbers are those of the C ABI and never change.
  enum class Code {
    kOk = 0,
    kInvalidArgument = 1,
    kOutOfMemory = 2,
    kLimitExceeded = 3,
    kBufferTooSmall = 4,
    kUnknownFormat = 5,      // The bytes lack our magic number.
    kCorruption = 6,         // Damage, or a wrong length.
    kUnsupported = 7,        // Written by a newer release.
    kTransformMismatch = 8,  // Built under another key transform.
    kIoError = 9,            // The operating system refused.
    kConflict = 10,          // Another writer has changed the file.
  };

  constexpr Status() = default;

  // `message` must outlive every copy: pass a string literal.
  constexpr Status(Code code, const char* message)
      : code_(code), message_(message) {}

  constexpr bool ok() const { return code_ == Code::kOk; }
  constexpr Code code() const { return code_; }
  constexpr const char* message() const { return message_; }

 private:
  Code code_ = Code::kOk;
  const char* message_ = "ok";
};

}  // namespace bloomline

#endif  // BLOOMLINE_STATUS_H_
