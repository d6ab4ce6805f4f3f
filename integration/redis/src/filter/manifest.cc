#include "filter/manifest.h"

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "bloomline/sizing.h"
#include "failure.h"

namespace bloomline::redis::internal {
namespace {

using nlohmann::json;

constexpr uint64_t kFormat = 1;
constexpr size_t kMaxOld = 16;
constexpr uint64_t kMaxEpoch = uint64_t{1} << 52;  // Lua holds it exactly.

void Expect(bool holds, const std::string& what) {
  if (holds) return;
  throw Failure(Code::kCorruption,
                "the filter's manifest is damaged (" + what + "); rebuild it");
}

uint64_t NumberIn(const json& object, const char* name, uint64_t most) {
  const json& number = object.at(name);
  Expect(number.is_number_unsigned() && number.get<uint64_t>() >= 1 &&
             number.get<uint64_t>() <= most,
         name);
  return number;
}

uint64_t IdIn(const json& object, const char* name) {
  const std::optional<uint64_t> id =
      ParseId(object.at(name).get<std::string>());
  Expect(id.has_value(), name);
  return *id;
}

const json& ListIn(const json& object, const char* name) {
  Expect(object.at(name).is_array(), name);
  return object.at(name);
}

Home ReadHome(const json& object) {
  Home home = {object.at("history"), {}, object.at("former")};
  for (const json& heir : ListIn(object, "heirs")) {
    home.heirs.push_back({heir.at("address"), heir.at("run_id")});
  }
  return home;
}

json Write(const Home& home) {
  json heirs = json::array();
  for (const Heir& heir : home.heirs) {
    heirs.push_back({{"address", heir.address}, {"run_id", heir.run_id}});
  }
  return {{"history", home.history}, {"heirs", heirs}, {"former", home.former}};
}

Claim ReadClaim(const json& object) {
  const double rate = object.at("rate");
  Expect(rate >= Sizing::kMinRate && rate <= Sizing::kMaxRate, "rate");
  const std::string trust = object.at("trust");
  Expect(trust == "primary" || trust == "replicas", "trust");
  return {IdIn(object, "id"),
          {NumberIn(object, "capacity", INT64_MAX), rate,
           trust == "primary" ? Trust::kPrimary : Trust::kReplicas}};
}

json Write(const Claim& claim) {
  return {{"id", FormatId(claim.id)},
          {"capacity", claim.options.capacity},
          {"rate", claim.options.rate},
          {"trust",
           claim.options.trust == Trust::kPrimary ? "primary" : "replicas"}};
}

Generation ReadGeneration(const json& object) {
  const Shape shape = {
      static_cast<uint32_t>(NumberIn(object, "shards", kMaxShards)),
      static_cast<uint32_t>(
          NumberIn(object, "lines_per_shard", kMaxShardBytes / kLineBytes)),
      static_cast<uint32_t>(NumberIn(object, "probes", kMaxProbes))};
  Generation generation(ReadClaim(object), shape);
  uint32_t shard = 0;
  for (const json& run : ListIn(object, "homes")) {
    const auto count =
        static_cast<uint32_t>(NumberIn(run, "shards", shape.shards - shard));
    generation.SetHome(shard, count, ReadHome(run));
    shard += count;
  }
  Expect(shard == shape.shards, "homes");
  return generation;
}

json Write(const Generation& generation) {
  const Shape& shape = generation.shape();
  json object = Write(generation.claim());
  object["shards"] = shape.shards;
  object["lines_per_shard"] = shape.lines_per_shard;
  object["probes"] = shape.probes;
  for (uint32_t first = 0, end = 0; first < shape.shards; first = end) {
    const Home& home = generation.HomeOf(first);
    while (end < shape.shards && generation.HomeOf(end) == home) ++end;
    json run = Write(home);
    run["shards"] = end - first;
    object["homes"].push_back(std::move(run));
  }
  return object;
}

Manifest ReadManifest(const json& object) {
  if (NumberIn(object, "format", UINT64_MAX) != kFormat) {
    throw Failure(Code::kUnsupported,
                  "the filter was written by a newer release of Bloomline");
  }
  Manifest manifest;
  manifest.incarnation = IdIn(object, "incarnation");
  manifest.epoch = static_cast<int64_t>(NumberIn(object, "epoch", kMaxEpoch));
  manifest.fingerprint = IdIn(object, "fingerprint");
  manifest.home = ReadHome(object.at("home"));
  manifest.claim = ReadClaim(object.at("claim"));
  if (const json& active = object.at("active"); !active.is_null()) {
    manifest.active = ReadGeneration(active);
  }
  if (const json& next = object.at("next"); !next.is_null()) {
    manifest.next = ReadGeneration(next);
  }
  Expect(ListIn(object, "old").size() <= kMaxOld, "old");
  for (const json& old : object.at("old")) {
    manifest.old.push_back(ReadGeneration(old));
  }
  return manifest;
}

}  // namespace

std::string FormatId(uint64_t id) {
  char digits[17];
  std::snprintf(digits, sizeof(digits), "%016" PRIx64, id);
  return digits;
}

std::optional<uint64_t> ParseId(std::string_view text) {
  uint64_t id = 0;
  std::from_chars(text.data(), text.data() + text.size(), id, 16);
  if (FormatId(id) != text) return std::nullopt;
  return id;
}

void Generation::SetHome(uint32_t first_shard, uint32_t count,
                         const Home& home) {
  // Neighbours mostly share a home, so no further search pays.
  if (!(homes_.back() == home)) homes_.push_back(home);
  std::fill_n(&home_of_[first_shard], count, homes_.size() - 1);
}

Manifest Manifest::Parse(std::string text) {
  Manifest manifest;
  try {
    manifest = ReadManifest(json::parse(text));
  } catch (const json::exception&) {
    Expect(false, "not the JSON expected");
  }
  manifest.text = std::move(text);
  return manifest;
}

std::string Manifest::Serialize() const {
  json object = {{"format", kFormat},
                 {"incarnation", FormatId(incarnation)},
                 {"epoch", epoch},
                 {"fingerprint", FormatId(fingerprint)},
                 {"home", Write(home)},
                 {"claim", Write(claim)},
                 {"active", active ? Write(*active) : json()},
                 {"next", next ? Write(*next) : json()},
                 {"old", json::array()}};
  for (const Generation& generation : old) {
    object["old"].push_back(Write(generation));
  }
  return object.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace bloomline::redis::internal
