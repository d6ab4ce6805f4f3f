#include "bodies.h"

#include <sodium/utils.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "bloomline/internal/trust_names.h"
#include "http.h"

namespace bloomline::service {
namespace {

using nlohmann::json;

constexpr char kNotAnObject[] = "the body must be a JSON object";

void Require(bool holds, const std::string& cause) {
  if (!holds) throw Refusal(400, "invalid_argument", cause);
}

std::string Dump(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
}

// No body counts as an object with no fields. Only a route that takes keys may
// have a list, which is cut short before it can take much memory.
json ReadObject(const std::string& body,
                std::initializer_list<std::string_view> fields,
                size_t max_batch_keys = 0) {
  if (body.empty()) return json::object();
  std::set<std::string> seen;
  size_t keys = 0;
  const int max_depth = max_batch_keys > 0 ? 2 : 1;
  const auto check = [&](int depth, json::parse_event_t event, json& value) {
    if (depth == 0 && event == json::parse_event_t::array_start) {
      Require(false, kNotAnObject);
    }
    if (depth > max_depth ||
        (depth > 0 && event == json::parse_event_t::object_start)) {
      Require(false, "the body is nested too deeply");
    }
    if (depth == 2 && ++keys > max_batch_keys) {
      throw Refusal(413, "limit_exceeded",
                    "the batch has too many keys: the limit is " +
                        std::to_string(max_batch_keys));
    }
    if (event != json::parse_event_t::key) return true;
    const std::string name = value;
    Require(std::count(fields.begin(), fields.end(), name) > 0,
            name == "keys"
                ? "this route takes no keys. For a rebuild, read your source "
                  "after it has begun, and send that to its add route"
                : "this route has no field \"" + name.substr(0, 40) + "\"");
    Require(seen.insert(name).second, "\"" + name + "\" is given twice");
    return true;
  };
  // The parser would take a NUL byte for the end.
  Require(body.find('\0') == std::string::npos, "the body is not UTF-8 JSON");
  json object;
  try {
    object = json::parse(body, check);
  } catch (const json::parse_error& error) {
    Require(false, "the body is not UTF-8 JSON, at byte " +
                       std::to_string(error.byte));
  } catch (const json::out_of_range&) {
    Require(false, "a number in the body is too large");
  }
  Require(object.is_object(), kNotAnObject);
  return object;
}

bool DecodeHex(std::string* key) {
  std::string bytes(key->size() / 2, '\0');
  if (sodium_hex2bin(reinterpret_cast<unsigned char*>(bytes.data()),
                     bytes.size(), key->data(), key->size(), nullptr, nullptr,
                     nullptr) != 0) {
    return false;
  }
  *key = std::move(bytes);
  return true;
}

}  // namespace

Response Refusal::ToResponse() const {
  Response response = {status_, Dump({{"code", code_}, {"message", what()}})};
  response.error_code = code_;
  if (status_ == 401) response.headers = {{"WWW-Authenticate", "Bearer"}};
  return response;
}

std::vector<std::string> ReadKeys(const std::string& body,
                                  size_t max_batch_keys) {
  json object = ReadObject(body, {"keys", "key_format"}, max_batch_keys);
  json& list = object["keys"];
  Require(list.is_array(), "\"keys\" must be a list of strings");
  const json format = object.value("key_format", json("text"));
  const bool is_hex = format == "hex";
  Require(is_hex || format == "text", "\"key_format\" must be text or hex");
  std::vector<std::string> keys;
  for (json& key : list) {
    if (!key.is_string() ||
        (is_hex && !DecodeHex(&key.get_ref<std::string&>()))) {
      Require(false, "keys[" + std::to_string(keys.size()) + "] is not " +
                         (is_hex ? "pairs of hex digits" : "a string"));
    }
    keys.push_back(std::move(key.get_ref<std::string&>()));
  }
  return keys;
}

redis::SharedFilterOptions ReadFilterOptions(const std::string& body) {
  const json object = ReadObject(body, {"capacity", "rate", "trust"});
  redis::SharedFilterOptions options;
  if (const auto field = object.find("capacity"); field != object.end()) {
    const double keys = field->is_number() ? field->get<double>() : 0;
    Require(keys >= 1 && keys <= 1e18 && keys == std::floor(keys),
            "\"capacity\" must be a positive whole number");
    options.capacity = static_cast<uint64_t>(keys);
  }
  if (const auto field = object.find("rate"); field != object.end()) {
    Require(field->is_number() && *field > 0,
            "\"rate\" must be a number between 1e-9 and 0.9");
    options.rate = *field;
  }
  if (const auto field = object.find("trust"); field != object.end()) {
    const auto trust =
        field->is_string() ? internal::ParseTrust(*field) : std::nullopt;
    Require(trust.has_value(), "\"trust\" must be primary or replicas");
    options.trust = *trust;
  }
  return options;
}

std::optional<uint64_t> ReadMinKeys(const std::string& body) {
  const json object = ReadObject(body, {"min_keys"});
  if (object.empty()) return std::nullopt;
  const json& field = object.at("min_keys");
  const double keys = field.is_number() ? field.get<double>() : -1;
  Require(keys >= 0 && keys <= 1e18 && keys == std::floor(keys),
          "\"min_keys\" must be a whole number, and not negative");
  return static_cast<uint64_t>(keys);
}

bool ReadForce(const std::string& body) {
  const json field = ReadObject(body, {"force"}).value("force", json(false));
  Require(field.is_boolean(), "\"force\" must be true or false");
  return field;
}

void ReadNothing(const std::string& body) { ReadObject(body, {}); }

std::string WriteAdded(size_t keys) { return Dump({{"added", keys}}); }

std::string WriteAnswers(const std::vector<redis::Answer>& answers,
                         const redis::Status& cause) {
  json names = json::array();
  for (const redis::Answer answer : answers)
    names.push_back(AnswerName(answer));
  json object = {{"answers", std::move(names)}};
  if (!cause.ok()) object["cause"] = cause.message();
  return Dump(object);
}

std::string WriteNames(const std::vector<std::string>& names) {
  return Dump({{"filters", names}});
}

std::string WriteRebuild(const std::string& id) { return Dump({{"id", id}}); }

std::string WriteStats(const redis::SharedFilterStats& stats) {
  const FilterStats& filter = stats.filter;
  const auto if_known = [&](auto value) {
    return stats.unknown_shards < stats.shards ? json(value) : json();
  };
  return Dump({{"bytes", filter.bytes},
               {"capacity", filter.capacity},
               {"estimated_keys", if_known(filter.estimated_keys)},
               {"probes", filter.probes},
               {"fill", if_known(filter.fill)},
               {"target_rate", filter.target_rate},
               {"rate", if_known(filter.rate)},
               {"saturated", filter.saturated},
               {"trust", internal::TrustName(stats.trust)},
               {"shards", stats.shards},
               {"unknown_shards", stats.unknown_shards},
               {"replicas", stats.replicas},
               {"rebuilding", stats.rebuilding}});
}

const char* AnswerName(redis::Answer answer) {
  constexpr const char* kNames[] = {"absent", "maybe", "unknown"};
  return kNames[static_cast<size_t>(answer)];
}

}  // namespace bloomline::service
