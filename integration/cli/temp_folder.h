#ifndef BLOOMLINE_CLI_TEMP_FOLDER_H_
#define BLOOMLINE_CLI_TEMP_FOLDER_H_

#include <csignal>
#include <string>
#include <thread>

namespace bloomline::cli {

// A new private folder, deleted when this is destroyed or when SIGINT, SIGTERM,
// SIGHUP or SIGPIPE ends the process. Create it before any other thread starts.
class TempFolder {
 public:
  TempFolder() = default;
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  // An empty `parent` means $TMPDIR, or else /tmp.
  [[nodiscard]] bool Create(std::string parent);

  const std::string& path() const { return path_; }

 private:
  void DeleteOnSignal(const sigset_t& awaited) const;

  std::string path_;
  sigset_t old_mask_ = {};
  std::thread deleter_;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_TEMP_FOLDER_H_
