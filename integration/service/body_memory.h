#ifndef BLOOMLINE_SERVICE_BODY_MEMORY_H_
#define BLOOMLINE_SERVICE_BODY_MEMORY_H_

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace bloomline::service {

// Bounds the memory that the bodies of all requests take together, with what is
// made from them. A body may take only half of what is free, so that large
// uploads that stall always leave room for smaller requests.
class BodyMemory {
 public:
  // One request's part, which is given back when this is destroyed.
  class Share {
   public:
    explicit Share(BodyMemory* memory) : memory_(memory) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { Release(); }

    // The size of body that it has room for.
    uint64_t body_bytes() const { return body_bytes_; }

    // Returns false if there is still no room after `patience`.
    bool Grow(uint64_t body_bytes, std::chrono::milliseconds patience);
    void Release();

   private:
    BodyMemory* const memory_;
    uint64_t body_bytes_ = 0;
  };

  // A limit of 0 is the default. Throws if the largest body could never fit.
  BodyMemory(uint64_t limit, uint64_t max_body_bytes, size_t max_batch_keys);

 private:
  uint64_t CostOf(uint64_t body_bytes) const;

  const size_t max_batch_keys_;
  std::mutex mutex_;
  std::condition_variable released_;
  uint64_t free_;
};

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_BODY_MEMORY_H_
