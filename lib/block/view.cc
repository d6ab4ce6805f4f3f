#include "block/view.h"

#include <algorithm>

#include "block/footer.h"
#include "bloomline/internal/bloom_geometry.h"
#include "compact/geometry.h"

namespace bloomline::internal {
namespace {

template <bool kAnswer, typename Key>
bool Answer(const View& /*view*/, Key /*key*/) noexcept {
  return kAnswer;
}

template <bool kAnswer, typename Keys>
void AnswerAll(const View& /*view*/, Keys /*keys*/, size_t count,
               bool* answers) noexcept {
  std::fill_n(answers, count, kAnswer);
}

template <bool kAnswer>
constexpr Probes kAlways = {Answer<kAnswer>, Answer<kAnswer>,
                            AnswerAll<kAnswer>, AnswerAll<kAnswer>,
                            AnswerAll<kAnswer>};

}  // namespace

View ViewOfNothing() {
  View view = {};
  view.probes = &kAlways<true>;
  return view;
}

Status OpenView(std::string_view block, uint32_t key_transform,
                const Kernels& kernels, View* view) {
  *view = ViewOfNothing();
  const auto* bytes = reinterpret_cast<const uint8_t*>(block.data());
  Footer footer;
  if (Status status = ReadFooter(bytes, block.size(), &footer); !status.ok()) {
    return status;
  }
  if (footer.key_transform != key_transform) {
    return {Status::Code::kTransformMismatch,
            "the filter block was built under another key transform"};
  }

  view->checks = footer.checks;
  view->wide_share = footer.wide_share;
  view->layer_count = footer.layer_count;
  view->size = block.size();
  if (footer.layout == Layout::kBloom) {
    const auto lines = static_cast<uint32_t>((block.size() - kFooterBytes) /
                                             bloom::kLineBytes);
    view->layers[0] = {bytes, lines, 0};
    view->probes = lines > 0 ? &kernels.bloom : &kAlways<false>;
  } else {
    const uint32_t buckets = footer.layer_buckets[0];
    view->layers[0] = {bytes, buckets,
                       compact::NarrowGroups(buckets, footer.wide_share)};
    if (footer.layer_count > 1) {
      view->layers[1] = compact::NextLayer(*view, view->layers[0], 1);
    }
    view->probes = &kernels.compact;
  }
  return {};
}

}  // namespace bloomline::internal
