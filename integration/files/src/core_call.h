#ifndef BLOOMLINE_FILES_SRC_CORE_CALL_H_
#define BLOOMLINE_FILES_SRC_CORE_CALL_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "bloomline/bloomline.h"
#include "bloomline/filter.h"

namespace bloomline::internal {

struct DestroyFilter {
  void operator()(bloomline_filter* filter) const {
    bloomline_filter_destroy(filter);
  }
};
using FilterHandle = std::unique_ptr<bloomline_filter, DestroyFilter>;

// Takes the outcome of one C call to the core. A callback can give the core
// only a code, so its message is kept here.
struct CoreCall {
  static int32_t Write(void* context, const void* bytes, size_t size) {
    auto* const call = static_cast<CoreCall*>(context);
    return call->Keep((*call->sink)({static_cast<const char*>(bytes), size}));
  }

  static int32_t Read(void* context, void* buffer, size_t size) {
    auto* const call = static_cast<CoreCall*>(context);
    return call->Keep((*call->source)(buffer, size));
  }

  int32_t Keep(Status status) {
    callback_status = status;
    return static_cast<int32_t>(status.code());
  }

  Status Result(int32_t code) const {
    if (!callback_status.ok()) return callback_status;
    return {static_cast<Status::Code>(code), message};
  }

  const Filter::Sink* sink = nullptr;
  const Filter::Source* source = nullptr;
  Status callback_status;
  const char* message = nullptr;
};

inline Status LoadHandle(const Filter::Source& source, uint64_t size,
                         const bloomline_load_options* options,
                         FilterHandle* filter) {
  CoreCall call;
  call.source = &source;
  bloomline_filter* loaded = nullptr;
  const int32_t code = bloomline_filter_load_from(
      CoreCall::Read, &call, size, options, &loaded, &call.message);
  filter->reset(loaded);
  return call.Result(code);
}

inline bloomline_filter_stats StatsOfHandle(const bloomline_filter* filter) {
  bloomline_filter_stats stats;
  bloomline_filter_stats_init(&stats, sizeof(stats));
  bloomline_filter_get_stats(filter, &stats, nullptr);
  return stats;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_CORE_CALL_H_
