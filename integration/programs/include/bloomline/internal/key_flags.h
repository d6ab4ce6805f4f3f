#ifndef BLOOMLINE_INTERNAL_KEY_FLAGS_H_
#define BLOOMLINE_INTERNAL_KEY_FLAGS_H_

#include <CLI/CLI.hpp>
#include <array>
#include <map>
#include <string>

#include "bloomline/internal/key_options.h"

namespace bloomline::internal {

// Declares the flags that say how a file spells its keys, and returns them.
inline std::array<CLI::Option*, 3> DeclareKeyFlags(CLI::App* app,
                                                   KeyOptions* options) {
  static const std::map<std::string, KeyFormat> formats = {
      {"lines", KeyFormat::kLines},
      {"nul", KeyFormat::kNul},
      {"hex", KeyFormat::kHex}};
  static const std::map<std::string, char> separators = {
      {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'},         {"\\t", '\t'},
      {"colon", ':'}, {"space", kBlanks}, {"none", kNoSeparator}};

  const auto set_format = [options](const std::string& name) {
    if (formats.count(name) == 0) return "'" + name + "' is not lines|nul|hex";
    options->format = formats.at(name);
    return std::string();
  };
  const auto set_separator = [options](const std::string& name) {
    if (separators.count(name) > 0) {
      options->separator = separators.at(name);
    } else if (name.size() == 1 && name != "\"" && name != "\n") {
      options->separator = name[0];
    } else {
      return "'" + name + "' is not one character, tab, space or none";
    }
    return std::string();
  };
  CLI::Option* const format =
      app->add_option("--key-format", CLI::callback_t(),
                      "Keys are lines exactly as they stand, end in NUL, or "
                      "are hex")
          ->type_name("lines|nul|hex")
          ->check(set_format);
  CLI::Option* const column =
      app->add_option("--column", options->column,
                      "Take the keys from this column of a table")
          ->type_name("NAME|NUMBER")
          ->check([](const std::string& text) {
            return text.find_first_not_of('0') == std::string::npos
                       ? "give a name, or a number from 1"
                       : "";
          });
  return {format, column,
          app->add_option("--separator", CLI::callback_t(),
                          "What parts the columns (default: found out)")
              ->type_name("CHARACTER|tab|space|none")
              ->check(set_separator)
              ->needs(column)};
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_KEY_FLAGS_H_
