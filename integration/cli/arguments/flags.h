#ifndef BLOOMLINE_CLI_ARGUMENTS_FLAGS_H_
#define BLOOMLINE_CLI_ARGUMENTS_FLAGS_H_

// CLI11 is slow to compile, so only the files that declare arguments use this.

#include <CLI/CLI.hpp>
#include <optional>
#include <string>

#include "bloomline/internal/key_flags.h"
#include "bloomline/internal/units.h"
#include "options/options.h"

namespace bloomline::cli {

// Declares one command's arguments. Each is spelled the same in every command.
class Flags {
 public:
  Flags(CLI::App* command, Options* options)
      : command_(command), options_(options) {}

  void File(const char* name, const char* help) {
    command_->add_option(name, options_->file, help)->type_name("")->required();
  }

  void MergedFiles() {
    command_->add_option("FILE", options_->merged_files, "Filter files")
        ->type_name("")
        ->required();
  }

  void Keys() {
    KeyFiles();
    KeyFormat();
  }

  // For a command that has no warnings to refuse.
  void Lines() {
    KeyFiles();
    internal::DeclareKeyFlags(command_, &options_->keys);
  }

  void KeyFormat() {
    internal::DeclareKeyFlags(command_, &options_->keys);
    Strict();
  }

  void Strict() {
    Switch("--strict", &Options::strict,
           "Fail at a likely mistake, instead of warning of it");
  }

  void Selection() {
    Switch("-v,--invert-match", &Options::invert,
           "Select the keys that are certainly absent");
    Switch("-c,--count", &Options::count,
           "Print only how many keys were selected");
    Switch("-q,--quiet", &Options::quiet,
           "Print nothing, and stop at the first selected key")
        ->excludes(Json());
  }

  void FilterKind() {
    std::string help = "What to build (default: blocked)";
    std::string names;
    for (const Kind& kind : kKinds) {
      help += std::string("\n  ") + kind.name + ": " + kind.use;
      names += (names.empty() ? "" : "|") + std::string(kind.name);
    }
    Parsed("-k,--kind", "KIND", help, names, ParseKind, &options_->kind);
  }

  CLI::Option* Capacity(const char* name, const char* help) {
    return Parsed(name, "N", help, "a count such as 5000, 2.5M or 1e9",
                  ParseCount, &options_->capacity);
  }

  // What reads as a count is one, so a folder with such a name needs "./".
  void CapacityOrFolder() {
    command_
        ->add_option("CAPACITY,-n,--capacity", CLI::callback_t(),
                     "The number of keys, as 5000 or 2.5M; or a RocksDB folder")
        ->type_name("N|FOLDER")
        ->required()
        ->check([options = options_](const std::string& text) -> std::string {
          options->capacity = ParseCount(text);
          if (options->capacity) return "";
          options->file = text;
          if (CLI::ExistingDirectory(text).empty()) return "";
          return "'" + text +
                 "' is not a count such as 5000, 2.5M or 1e9, nor a folder";
        });
    command_
        ->add_option("SPEC", options_->specs,
                     "For a folder: filter policies to compare, ours or "
                     "RocksDB's, or none")
        ->type_name("");
  }

  void MinKeys() {
    Parsed("--min-keys", "N",
           "Fail, and change nothing, with fewer keys (default: half of those "
           "that are replaced)",
           "a count such as 0, 5000 or 2.5M", ParseMinimum,
           &options_->min_keys);
  }

  void Rate(std::optional<double> fallback) {
    Parsed("-r,--rate", "RATE",
           "False-positive rate, as 0.001 or 0.1%" +
               (fallback ? " (default: " + FormatRate(*fallback) + ")" : ""),
           "a rate from 1e-9 to 0.9, such as 0.01 or 1%", ParseRate,
           &options_->rate);
  }

  void Output() {
    command_->add_option("-o,--output", options_->file, "The file to write")
        ->type_name("FILE")
        ->required()
        ->check([](const std::string& path) {
          return path == "-" ? "a filter is saved to a file, not to -" : "";
        });
    Switch("--force", &Options::force,
           "Replace the output even if it is not a filter file");
    Parsed("--format", "container|guava",
           "Bloomline's checksummed container, or Guava's form",
           "container|guava", ParseFormat, &options_->format);
    command_->add_flag_callback(
        "--lz4", [options = options_] { options->lz4 = true; },
        "Compress the file; for filters far below their capacity");
    command_->add_flag_callback(
        "--no-lz4", [options = options_] { options->lz4 = false; },
        "Do not compress it");
  }

  void MaxBytes() {
    Parsed("--max-bytes", "SIZE",
           "Refuse a larger filter (default: " +
               FormatBytes(kDefaultMaxFilterBytes) + ")",
           "a size such as 500MB or 16GiB", ParseBytes, &options_->max_bytes);
  }

  CLI::Option* TempDir() {
    return command_
        ->add_option("-T,--temp-dir", options_->temp_dir,
                     "Where the exact store makes its folder "
                     "(default: $TMPDIR, or /tmp)")
        ->type_name("DIR");
  }

  CLI::Option* Json() {
    return Switch("--json", &Options::json, "Print a report as JSON");
  }

  CLI::Option* Switch(const char* name, bool Options::*flag, const char* help) {
    return command_->add_flag(name, options_->*flag, help);
  }

  void Footer(const char* text) { command_->footer(text); }

  template <typename Parse, typename Value>
  CLI::Option* Parsed(const char* name, const char* type,
                      const std::string& help, const std::string& expected,
                      Parse* parse, Value* value) {
    return command_->add_option(name, CLI::callback_t(), help)
        ->type_name(type)
        ->check([=](const std::string& text) {
          const auto parsed = parse(text);
          if (!parsed) return "'" + text + "' is not " + expected;
          *value = *parsed;
          return std::string();
        });
  }

 private:
  void KeyFiles() {
    command_
        ->add_option("KEYS", options_->key_files,
                     "Files of keys; standard input if there is none, or for -")
        ->type_name("");
  }

  static std::optional<uint64_t> ParseMinimum(const std::string& text) {
    return text == "0" ? 0 : ParseCount(text);
  }

  static std::optional<Kind> ParseKind(const std::string& name) {
    for (const Kind& kind : kKinds) {
      if (name == kind.name) return kind;
    }
    return std::nullopt;
  }

  static std::optional<FilterFormat> ParseFormat(const std::string& name) {
    for (auto format : {FilterFormat::kContainer, FilterFormat::kGuava}) {
      if (name == FormatName(format)) return format;
    }
    return std::nullopt;
  }

  CLI::App* command_;
  Options* options_;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_ARGUMENTS_FLAGS_H_
