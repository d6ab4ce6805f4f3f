#include "files/merge_output.h"

#include <file_version.h>
#include <old_file.h>
#include <paths.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "bloomline/filter_origin.h"
#include "files/filter_file.h"
#include "output/console.h"

namespace bloomline::cli {
namespace {

// Compares a hash of each piece, which needs no second copy of either filter.
bool AreSavedAlike(const Filter& one, const Filter& other) {
  const auto hash = [](const Filter& filter, std::vector<uint64_t>* hashes) {
    return filter.Save([&](std::string_view piece) {
      hashes->push_back(bloomline_hash(piece.data(), piece.size()));
      return Status();
    });
  };
  std::vector<uint64_t> first;
  std::vector<uint64_t> second;
  return hash(one, &first).ok() && hash(other, &second).ok() && first == second;
}

// Says false where it cannot tell. It may change `old`.
bool HasAllKeys(const Filter& merged, Filter* old) {
  const FilterStats stats = old->Stats();
  if (stats.estimated_keys == 0 && stats.fill == 0) return true;
  // The union has more bits set only if `old` has one that `merged` lacks. Bits
  // prove nothing for a counting filter: later removals clear those of a key
  // that was not counted.
  if (old->kind() != FilterKind::kCounting && old->Merge(merged).ok()) {
    return old->Stats().fill == merged.Stats().fill;
  }
  return AreSavedAlike(*old, merged);
}

}  // namespace

bool MergeOutput::NoteVersion() {
  return options_.force ||
         Check(internal::ReadOldVersion(options_.file, &version_),
               options_.file);
}

bool MergeOutput::CheckKeptBy(const Filter& merged) const {
  if (version_ == internal::kNoVersion) return true;
  const std::string& path = options_.file;
  if (!IsAnInput()) {
    FilterFile old{path};
    if (!old.Load(options_)) {
      return Fail(path +
                  " is left as it was, as its keys cannot be checked; to "
                  "replace it anyway, give --force");
    }
    if (!HasAllKeys(merged, &old.filter)) {
      return Fail(path +
                  " may have keys that the merge lacks, so it is left as it "
                  "was; name it as an input too, or give --force to drop them");
    }
  }
  internal::KnownVersion* const known =
      internal::FilterOrigin::VersionOf(merged, internal::FileId(path));
  if (known == nullptr) return Fail("out of memory");
  *known = version_;
  return true;
}

bool MergeOutput::IsAnInput() const {
  const std::vector<std::string>& inputs = options_.merged_files;
  return std::any_of(inputs.begin(), inputs.end(), [&](const auto& input) {
    std::error_code ignored;
    return std::filesystem::equivalent(input, options_.file, ignored);
  });
}

}  // namespace bloomline::cli
