#ifndef BLOOMLINE_LIB_BLOCK_LAYOUT_H_
#define BLOOMLINE_LIB_BLOCK_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "block/footer.h"
#include "block/view.h"
#include "bloomline/internal/room.h"
#include "bloomline/sizing.h"
#include "primitives/hash_store.h"

// What a layout implements. A payload is all of a block but its last
// kFooterBytes, so it includes the footer's table.
namespace bloomline::internal {

// One way to size a layout, and what to expect of a large filter under it.
struct Setting {
  Parameters parameters;
  double rate;
  double bits_per_key;
  // Whether a block takes more memory than `rate` needs if it is allowed to.
  bool fills_memory = false;
};

// A payload whose size is known, and that has yet to be written.
class Payload {
 public:
  virtual ~Payload() = default;

  // The hashes that it is sized for, less any repeats that were found.
  virtual uint64_t key_count() const = 0;
  virtual size_t bytes() const = 0;

  // Returns false if that takes a higher rate than the parameters allow.
  virtual bool ShrinkTo(size_t most_bytes) = 0;

  // Lowers the rate with memory that would otherwise be lost to rounding.
  virtual void GrowTo(size_t most_bytes) = 0;

  // Sets the layout's own fields of `footer`, and writes all but its table.
  virtual void Write(uint8_t* out, Footer* footer) const = 0;
};

// What the first bytes of a block can answer.
struct Coverage {
  uint64_t last_hash;  // Higher hashes must not be looked up.
  double rate;         // Over all hashes, with "maybe" for the higher ones.
};

class BlockLayout {
 public:
  // The least memory that reaches `rate`.
  virtual Setting ForRate(double rate) const = 0;

  // The lowest rate in `millibits` thousandths of a bit per key. A small block,
  // which has more overhead, may fall short of that as far as `max_rate`.
  virtual Setting ForMemory(uint32_t millibits, double max_rate) const = 0;

  // The payload's size: exact, or slightly high.
  virtual uint64_t EstimateBytes(Parameters parameters,
                                 uint64_t keys) const = 0;

  // The most that Plan() allocates, given the sizes of its input and output.
  virtual size_t EstimateWorkingBytes(size_t hash_bytes,
                                      size_t block_bytes) const = 0;

  // How Plan() needs its hashes stored.
  virtual HashStore::Filing filing() const = 0;

  // The result borrows `hashes`, of which at most `key_count` are distinct. It
  // is null if the layout cannot hold them. `room_for` is null unless GrowTo()
  // will follow. Throws std::bad_alloc.
  virtual std::unique_ptr<Payload> Plan(const HashStore& hashes,
                                        uint64_t key_count,
                                        Parameters parameters,
                                        RoomFor room_for) const = 0;

  // Returns false unless the footer's numbers fit the block's size. After that
  // no lookup may read outside the block, whatever the payload holds.
  virtual bool Open(const Footer& footer, const uint8_t* block, size_t size,
                    View* view) const = 0;

  // The false-positive rate of a block that Open() accepts.
  virtual double ExpectedRate(const Footer& footer, size_t size) const = 0;

  // Thinning trades rate for memory without the keys. A layout that cannot be
  // thinned keeps the defaults of these three.

  // Changes `*footer`, of an opened block of `size` bytes, to the lowest rate
  // that fits `most_bytes`, or else to the smallest block. Returns its size.
  virtual size_t PlanThinning(size_t size, size_t /*most_bytes*/,
                              Footer* /*footer*/) const {
    return size;
  }

  // Writes all of the planned block but its footer and table.
  virtual void WriteThinned(const Footer& /*from*/, const uint8_t* /*block*/,
                            const Footer& /*to*/, uint8_t* /*out*/) const {}

  // Makes `*view` use only the first `size` bytes of its block, if it can.
  virtual std::optional<Coverage> Truncate(size_t /*size*/,
                                           View* /*view*/) const {
    return std::nullopt;
  }

 protected:
  // Not virtual, so that a layout can be a compile-time constant.
  ~BlockLayout() = default;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_BLOCK_LAYOUT_H_
