#include <bloomline/builder.h>
#include <bloomline/reader.h>

int main() {
  bloomline::Builder builder;
  builder.Add("added");
  std::string block;
  bloomline::Reader reader;
  return !builder.Finish(&block).ok() ||
         !bloomline::Reader::Open(block, &reader).ok() ||
         !reader.MayContain("added") || reader.MayContain("absent");
}
