#include "scans/scan_workload.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace bloomline::bench {
namespace {

constexpr size_t kRowsPerDevice = 20;
constexpr size_t kMetrics = 8;
constexpr size_t kDeviceBytes = 8;
constexpr size_t kMetricBytes = 2;
constexpr size_t kTimeBytes = 8;

std::string BigEndian(uint64_t number, size_t bytes) {
  std::string text(bytes, '\0');
  for (; bytes-- > 0; number >>= 8) text[bytes] = static_cast<char>(number);
  return text;
}

// Adds to the end of a big-endian number.
std::string Plus(std::string number, uint64_t amount) {
  for (size_t i = number.size(); i-- > 0; amount >>= 8) {
    amount += static_cast<uint8_t>(number[i]);
    number[i] = static_cast<char>(amount);
  }
  return number;
}

// The top byte stays under 0xff, so that no bound overflows.
std::string RandomDevice(Random& random) {
  return BigEndian(random.Below(uint64_t{0xfe} << 56), kDeviceBytes);
}

size_t CountBelow(const KeyList& keys, std::string_view bound) {
  size_t low = 0;
  for (size_t high = keys.size(); low < high;) {
    const size_t middle = (low + high) / 2;
    if (keys[middle] < bound) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Scan PrefixScan(const std::string& prefix) {
  return {prefix, Plus(prefix, 1), /*is_prefix=*/true};
}

Scan ChooseBounds(ScanKind kind, const KeyList& keys, Random& random) {
  const std::string row(keys[random.Below(keys.size())]);
  const std::string device = row.substr(0, kDeviceBytes);
  const std::string metric =
      device + BigEndian(random.Below(kMetrics), kMetricBytes);
  switch (kind) {
    case ScanKind::kDevice:
      return PrefixScan(device);
    case ScanKind::kMetric:
      return PrefixScan(metric);
    case ScanKind::kWindow: {
      const std::string start =
          metric + BigEndian(random.Below(keys.size()), kTimeBytes);
      return {start, Plus(start, 600)};
    }
    case ScanKind::kNearMiss:
      return {Plus(row, 1), Plus(row, 17)};
    case ScanKind::kWide:
      return {row, Plus(device, uint64_t{1} << 52), false, false,
              /*row_limit=*/10};
    case ScanKind::kAbsentDevice:
    case ScanKind::kBackwards:
      break;
  }
  return PrefixScan(RandomDevice(random));
}

}  // namespace

KeySet MakeTimeSeries(size_t rows, uint64_t seed) {
  // Other streams of this seed choose the sorted runs and the scans.
  Random random(seed, /*stream=*/UINT64_MAX);
  std::vector<std::string> devices(rows / kRowsPerDevice + 1);
  for (std::string& device : devices) device = RandomDevice(random);
  std::vector<std::string> keys(rows);
  for (size_t time = 0; time < rows; ++time) {
    keys[time] = devices[random.Below(devices.size())];
    keys[time] += BigEndian(random.Below(kMetrics), kMetricBytes);
    keys[time] += BigEndian(time, kTimeBytes);
  }
  std::sort(keys.begin(), keys.end());
  KeyList sorted;
  for (const std::string& key : keys) sorted.Add(key);
  return KeySet::Of(std::move(sorted));
}

Scan MakeScan(ScanKind kind, const KeySet& series, Random& random) {
  const KeyList& keys = series.keys();
  Scan scan = ChooseBounds(kind, keys, random);
  scan.goes_backwards = kind == ScanKind::kBackwards;
  scan.rows = std::min(
      scan.row_limit, CountBelow(keys, scan.high) - CountBelow(keys, scan.low));
  return scan;
}

}  // namespace bloomline::bench
