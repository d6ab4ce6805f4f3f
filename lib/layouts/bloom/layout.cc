#include "layouts/bloom/layout.h"

#include <cstring>

#include "layouts/bloom/geometry.h"
#include "layouts/bloom/model.h"

namespace bloomline::internal::bloom {
namespace {

class Lines final : public Payload {
 public:
  Lines(const HashStore& hashes, uint64_t key_count, Parameters parameters,
        const Kernels& kernels)
      : hashes_(hashes),
        kernels_(kernels),
        key_count_(key_count),
        lines_(LinesFor(key_count, parameters[0])),
        probes_(parameters[1]) {}

  uint64_t key_count() const override { return key_count_; }
  size_t bytes() const override { return lines_ * kLineBytes; }
  bool ShrinkTo(size_t most_bytes) override { return bytes() <= most_bytes; }
  void GrowTo(size_t most_bytes) override { lines_ = most_bytes / kLineBytes; }

  void Write(uint8_t* out, Footer* footer) const override {
    footer->parameter = static_cast<uint8_t>(probes_);
    std::memset(out, 0, bytes());
    hashes_.ForEachRun([&](const uint64_t* hashes, size_t count) {
      kernels_.fill(hashes, count, probes_, out, lines_);
    });
  }

 private:
  const HashStore& hashes_;
  const Kernels& kernels_;
  const uint64_t key_count_;
  uint64_t lines_;
  const uint32_t probes_;
};

Setting SettingOf(const Density& density) {
  return {{density.millibits, density.probes},
          density.rate,
          density.millibits / 1000.0};
}

}  // namespace

Setting BloomLayout::ForRate(double rate) const {
  return SettingOf(DensityForRate(rate));
}

Setting BloomLayout::ForMemory(uint32_t millibits, double /*max_rate*/) const {
  return SettingOf(DensityOf(millibits));
}

uint64_t BloomLayout::EstimateBytes(Parameters parameters,
                                    uint64_t keys) const {
  return LinesFor(keys, parameters[0]) * kLineBytes;
}

size_t BloomLayout::EstimateWorkingBytes(size_t /*hash_bytes*/,
                                         size_t /*block_bytes*/) const {
  return 0;
}

// Hashes can be set in any order. Filing them only saves cache misses.
HashStore::Filing BloomLayout::filing() const {
  return HashStore::Filing::kLoose;
}

std::unique_ptr<Payload> BloomLayout::Plan(const HashStore& hashes,
                                           uint64_t key_count,
                                           Parameters parameters,
                                           RoomFor /*room_for*/) const {
  return std::make_unique<Lines>(hashes, key_count, parameters, kernels_);
}

bool BloomLayout::Open(const Footer& footer, const uint8_t* block, size_t size,
                       View* view) const {
  const size_t bytes = size - kFooterBytes;
  const size_t lines = bytes / kLineBytes;
  if (footer.parameter < 1 || footer.parameter > kMaxProbes ||
      footer.fraction != 0 || footer.table_size != 0 ||
      bytes % kLineBytes != 0 || lines > UINT32_MAX ||
      (lines == 0 && footer.key_count != 0)) {
    return false;
  }
  SetView(lines > 0 ? kernels_.lookups : kAlwaysAbsent, block, size,
          State{static_cast<uint32_t>(lines), footer.parameter}, view);
  return true;
}

double BloomLayout::ExpectedRate(const Footer& footer, size_t size) const {
  return RateOfFilter(footer.key_count, (size - kFooterBytes) / kLineBytes,
                      footer.parameter);
}

}  // namespace bloomline::internal::bloom
