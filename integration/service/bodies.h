#ifndef BLOOMLINE_SERVICE_BODIES_H_
#define BLOOMLINE_SERVICE_BODIES_H_

// The JSON of requests and responses. Reading throws a Refusal.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bloomline/redis.h"

namespace bloomline::service {

std::vector<std::string> ReadKeys(const std::string& body,
                                  size_t max_batch_keys);
redis::SharedFilterOptions ReadFilterOptions(const std::string& body);
std::optional<uint64_t> ReadMinKeys(const std::string& body);
bool ReadForce(const std::string& body);

// For a route that takes nothing: a field would be silently lost.
void ReadNothing(const std::string& body);

std::string WriteAdded(size_t keys);
std::string WriteAnswers(const std::vector<redis::Answer>& answers,
                         const redis::Status& cause);
std::string WriteNames(const std::vector<std::string>& names);
std::string WriteRebuild(const std::string& id);
std::string WriteStats(const redis::SharedFilterStats& stats);

const char* AnswerName(redis::Answer answer);

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_BODIES_H_
