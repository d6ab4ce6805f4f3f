#include "changing/body.h"

#include <cstdlib>
#include <new>
#include <utility>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "api/open_view.h"
#include "changing/kinds.h"

namespace bloomline::internal::changing {
namespace {

uint8_t* AlignUp(uint8_t* bytes, size_t alignment) {
  return bytes + -reinterpret_cast<uintptr_t>(bytes) % alignment;
}

// Every key visits a random page, so with small pages a large filter misses the
// TLB on nearly every call. The kernel may ignore the advice.
void AskForHugePages([[maybe_unused]] uint8_t* bytes,
                     [[maybe_unused]] size_t size) {
#if defined(MADV_HUGEPAGE)
  constexpr size_t kHugePage = size_t{2} << 20;
  if (size < 2 * kHugePage) return;
  uint8_t* const first = AlignUp(bytes, kHugePage);
  madvise(first, (bytes + size - first) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

View ViewOfStage(FilterKind kind, const StageShape& shape,
                 const uint8_t* bytes) {
  View view = {};
  SetView(ActiveTable<BlockedKernels>().lookups, bytes, shape.bytes,
          StageState{static_cast<uint32_t>(shape.bytes / UnitBytes(kind)),
                     shape.probes},
          &view);
  return view;
}

}  // namespace

void AddStage(const StageShape& shape, FilterBody* body) {
  const size_t count = body->stages.size() + 1;
  body->shape.stages.reserve(count);
  body->stages.reserve(count);
  body->memory.reserve(count);

  // With calloc, pages that no key touches are never committed.
  void* const memory = std::calloc(shape.bytes + bloom::kLineBytes - 1, 1);
  if (memory == nullptr) throw std::bad_alloc();
  body->memory.emplace_back(memory, [](void* bytes) { std::free(bytes); });
  uint8_t* const bytes =
      AlignUp(static_cast<uint8_t*>(memory), bloom::kLineBytes);
  AskForHugePages(bytes, shape.bytes);

  body->shape.stages.push_back(shape);
  body->stages.push_back(ViewOfStage(body->shape.kind, shape, bytes));
  body->grow_at = shape.capacity;
}

BodyPtr AllocateBody(const Shape& shape, uint64_t max_bytes) {
  auto body = std::make_shared<FilterBody>();
  body->shape = {shape.kind, shape.hash, shape.rate, {}};
  body->max_bytes = max_bytes;
  for (const StageShape& stage : shape.stages) AddStage(stage, body.get());
  return body;
}

BodyPtr BorrowBody(const Shape& shape, const uint8_t* bytes,
                   std::shared_ptr<const void> owner) {
  auto body = std::make_shared<FilterBody>();
  body->shape = shape;
  body->memory.push_back(std::move(owner));
  for (const StageShape& stage : shape.stages) {
    body->stages.push_back(ViewOfStage(shape.kind, stage, bytes));
    bytes += stage.bytes;
  }
  return body;
}

Status Activate(BodyPtr body, Access access, BodyPtr* active) {
  View& view = *body;
  view = body->stages.back();
  const Adders* adders = &ActiveTable<BlockedKernels>().adders;
  switch (body->shape.kind) {
    case FilterKind::kBlocked:
      break;
    case FilterKind::kConcurrent:
      // Vector loads are not atomic, so they serve only where nobody can write.
      if (access == Access::kWritable) view.lookups = &kConcurrentLookups;
      adders = &kConcurrentAdders;
      break;
    case FilterKind::kClassic:
      view.lookups = &ClassicLookups(body->shape.hash);
      adders = &ClassicAdders(body->shape.hash);
      break;
    case FilterKind::kCounting:
      view.lookups = &kCountingLookups;
      adders = &kCountingAdders;
      break;
    case FilterKind::kScalable:
      view.lookups = &kScalableLookups;
      adders = &kScalableAdders;
      break;
    case FilterKind::kFrozen:
      if (Status status = OpenView(FrozenBlock(*body), 0,
                                   ActiveTable<LayoutTable>(), &view);
          !status.ok()) {
        return status;
      }
      adders = nullptr;
      break;
  }
  if (access == Access::kWritable) body->adders = adders;
  *active = std::move(body);
  return {};
}

}  // namespace bloomline::internal::changing
