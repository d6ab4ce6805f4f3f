#ifndef BLOOMLINE_BENCH_SCRATCH_FOLDER_H_
#define BLOOMLINE_BENCH_SCRATCH_FOLDER_H_

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace bloomline::bench {

// A new folder inside `parent`, and the only thing that the harness deletes.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent)
      : path_(parent / "bloomline-bench-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(),
                              "cannot make a folder in " + parent.string());
    }
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SCRATCH_FOLDER_H_
