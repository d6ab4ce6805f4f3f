// Bloomline's side of GuavaCheck.java.
//
//   create KEYS CAPACITY RATE   Prints a filter of the lines of KEYS.
//   add KEYS FILTER             Prints FILTER with those lines added.
//   query KEYS FILTER           Prints 1 or 0 for each line.

#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "bloomline/filter.h"
#include "expect.h"

using bloomline::Filter;
using bloomline::FilterFormat;

int main(int argc, char** argv) {
  EXPECT(argc >= 4);
  const std::string command = argv[1];
  Filter filter;
  if (command == "create") {
    EXPECT(argc == 5);
    EXPECT(Filter::Create({bloomline::FilterKind::kClassic,
                           std::stoull(argv[3]), std::stod(argv[4])},
                          &filter)
               .ok());
  } else {
    std::ifstream file(argv[3], std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    EXPECT(Filter::Load(bytes, {FilterFormat::kGuava}, &filter).ok());
  }

  std::ifstream keys(argv[2], std::ios::binary);
  for (std::string key; std::getline(keys, key);) {
    if (command == "query") {
      std::cout << filter.MayContain(key);
    } else {
      EXPECT(filter.Add(key).ok());
    }
  }
  const auto print = [](std::string_view piece) {
    std::cout << piece;
    return bloomline::Status();
  };
  if (command != "query") EXPECT(filter.Save(print, FilterFormat::kGuava).ok());
}
