#include "filter/manifest.h"

#include "cluster/node_info.h"
#include "failure.h"
#include "filter/key_names.h"
#include "filter/removal.h"
#include "require.h"

using namespace bloomline::redis::internal;

void Fuzz(std::string_view input) {
  // The other texts that come from Redis.
  static const KeyNames names("f");
  (void)names.ParseShard(input);
  (void)Address::Parse(input);
  (void)Attempt([&] { NodeInfo::Parse(input); });

  Manifest manifest;
  if (!Attempt([&] { manifest = Manifest::Parse(std::string(input)); }).ok())
    return;
  const std::string text = manifest.Serialize();
  Require(Manifest::Parse(text).Serialize() == text);
  for (const Generation& generation : GenerationsOf(manifest)) {
    for (const uint64_t hash : {uint64_t{0}, generation.id(), UINT64_MAX}) {
      const Place place = generation.shape().PlaceOf(hash);
      Require(place.shard < generation.shape().shards &&
              place.offset >= kHeaderBytes &&
              place.offset + kLineBytes <= generation.shape().shard_bytes());
      const RedisKey key = names.Shard(generation, place.shard);
      Require(names.ParseShard(key.name)->key.slot == key.slot);
    }
  }
}
