#include "budget/table_cache.h"

#include "budget/open_table.h"
#include "budget/opening.h"

namespace bloomline::internal {

rocksdb::Cache::Handle* TableCache::Find(const Request& request) {
  if (Opening* const opening = Opening::OfThisThread(this)) {
    return opening->Find(request);
  }
  OpenTable* const own = table.load();
  return own != nullptr ? own->Find(request) : request.Forward();
}

bool TableCache::Withholds(const Offer& offer) {
  if (const Opening* const opening = Opening::OfThisThread(this)) {
    return opening->Withholds();
  }
  OpenTable* const own = table.load();
  return own != nullptr && own->Withholds(offer);
}

void TableCache::OnReturn(const ParsedBlock& block) noexcept {
  if (Opening* const opening = Opening::OfThisThread(this)) {
    opening->OnReturn(block);
  }
}

}  // namespace bloomline::internal
