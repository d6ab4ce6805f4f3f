#include "block/view.h"

#include <algorithm>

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
constexpr BlockLookups Always() {
  return {{Answer<kAnswer>, Answer<kAnswer>, AnswerAll<kAnswer>,
           AnswerAll<kAnswer>},
          AnswerAll<kAnswer>};
}

}  // namespace

constexpr BlockLookups kAlwaysMaybe = Always<true>();
constexpr BlockLookups kAlwaysAbsent = Always<false>();

}  // namespace bloomline::internal
