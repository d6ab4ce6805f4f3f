// Guava's form: a byte for the strategy, a byte for the probes, then the number
// of words and the words, all big-endian.

#include <algorithm>
#include <cmath>
#include <utility>

#include "changing/errors.h"
#include "changing/formats.h"

namespace bloomline::internal::changing {
namespace {

constexpr size_t kGuavaHeaderBytes = 6;
constexpr uint8_t kStrategy32 = 0;
constexpr uint8_t kStrategy64 = 1;

void SwapWords(const uint8_t* from, size_t size, uint8_t* to) {
  for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
    Store(to + i, __builtin_bswap64(Load<uint64_t>(from + i)));
  }
}

// The form has neither rate nor capacity. These are the highest that round to
// its probes, so that no filter within its own is called saturated.
Shape ShapeFromGuava(uint8_t strategy, uint32_t probes, uint64_t words) {
  const double exact_probes = probes - 0.5;
  const double capacity =
      static_cast<double>(words) * 64 * std::log(2.0) / exact_probes;
  return {FilterKind::kClassic,
          strategy == kStrategy64 ? HashScheme::kGuava64 : HashScheme::kGuava32,
          std::exp2(-exact_probes),
          {{words * sizeof(uint64_t),
            static_cast<uint64_t>(std::ceil(capacity)), 0, probes}}};
}

}  // namespace

uint64_t GuavaSize(const Shape& shape) {
  return kGuavaHeaderBytes + shape.bytes();
}

Status SaveGuava(const FilterBody& body, const Filter::Sink& sink) {
  uint8_t out[kPieceBytes];
  out[0] = body.shape.hash == HashScheme::kGuava64 ? kStrategy64 : kStrategy32;
  out[1] = static_cast<uint8_t>(ProbesPerKey(body));
  Store(out + 2, __builtin_bswap32(static_cast<uint32_t>(Units(body))));
  if (Status status = Write(sink, out, kGuavaHeaderBytes); !status.ok()) {
    return status;
  }
  return ForEachPiece(body, 0, [&](const uint8_t* piece, size_t size) {
    SwapWords(piece, size, out);
    return Write(sink, out, size);
  });
}

Status LoadGuava(const Filter::Source& source, uint64_t size,
                 const LoadOptions& options, BodyPtr* body) {
  uint8_t header[kGuavaHeaderBytes];
  if (size < sizeof(header)) {
    return Corruption("the Guava filter is shorter than its header");
  }
  Status status = source(header, sizeof(header));
  if (!status.ok()) return status;
  if (header[0] > kStrategy64) {
    return {Status::Code::kUnsupported,
            "not the output of Guava's writeTo(), or an unknown strategy"};
  }
  const uint32_t words = __builtin_bswap32(Load<uint32_t>(header + 2));
  if (header[1] == 0 || words == 0 || words > INT32_MAX) {
    return Corruption("the Guava filter has no hash functions or no bits");
  }
  const Shape shape = ShapeFromGuava(header[0], header[1], words);
  if (size != GuavaSize(shape)) {
    return Corruption("the Guava filter's length is not that in its header");
  }
  if (status = CheckLimit(shape, options.max_bytes); !status.ok()) {
    return status;
  }

  BodyPtr loaded = AllocateBody(shape, options.max_bytes);
  uint8_t* const bytes = MutableBytes(loaded->stages[0]);
  if (status = source(bytes, shape.bytes()); !status.ok()) return status;
  SwapWords(bytes, shape.bytes(), bytes);
  return Activate(std::move(loaded), Access::kWritable, body);
}

}  // namespace bloomline::internal::changing
