#include "filter/key_names.h"

#include "cluster/slots.h"
#include "failure.h"

namespace bloomline::redis::internal {

bool IsFilterName(std::string_view name) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
  return !name.empty() && name.size() <= 100 && name[0] != '.' &&
         name.find_first_not_of(kAllowed) == std::string_view::npos;
}

KeyNames::KeyNames(std::string_view filter) {
  if (!IsFilterName(filter)) {
    throw Failure(Code::kInvalidArgument,
                  "a filter's name must have 1 to 100 ASCII letters, digits, "
                  "'-', '_' and '.', and not start with '.'");
  }
  prefix_ = "bloomline:" + std::string(filter) + ":";
  manifest_.name = prefix_ + "manifest";
  manifest_.slot = SlotOf(manifest_.name);
}

RedisKey KeyNames::Shard(const Generation& generation, uint32_t shard) const {
  const uint64_t step = uint64_t{shard} * kSlots / generation.shape().shards;
  const auto slot = static_cast<uint16_t>((generation.id() + step) % kSlots);
  return {prefix_ + FormatId(generation.id()) + ":" + std::to_string(shard) +
              "{" + std::to_string(TagFor(slot)) + "}",
          slot};
}

std::optional<KeyNames::FoundShard> KeyNames::ParseShard(
    std::string_view name) const {
  const size_t open = name.find('{');
  if (name.substr(0, prefix_.size()) != prefix_ ||
      open == std::string_view::npos || name.find('}') + 1 != name.size()) {
    return std::nullopt;
  }
  const std::string_view rest = name.substr(prefix_.size());
  const std::optional<uint64_t> id = ParseId(rest.substr(0, rest.find(':')));
  if (!id) return std::nullopt;
  const std::string_view tag = name.substr(open + 1, name.size() - open - 2);
  return FoundShard{*id, {std::string(name), SlotOf(tag)}};
}

}  // namespace bloomline::redis::internal
