#include "policy/spec.h"

#include "bloomline/builder.h"
#include "bloomline/reader.h"
#include "require.h"

// An option string that is accepted must give filters that keep their keys.
void Fuzz(std::string_view input) {
  bloomline::internal::Spec spec;
  if (!bloomline::internal::Spec::Parse(input, &spec).ok()) return;
  for (const auto& sizing : {spec.base.upper_runs, spec.base.last_run}) {
    Require(sizing && sizing->rate() > 0 && sizing->rate() < 1);
    bloomline::Builder builder(*sizing);
    for (size_t i = 0; i < input.size(); ++i) builder.Add(input.substr(i));
    std::string block;
    bloomline::Reader reader;
    Require(builder.Finish(&block).ok() &&
            bloomline::Reader::Open(block, &reader).ok());
    for (size_t i = 0; i < input.size(); ++i)
      Require(reader.MayContain(input.substr(i)));
  }
}
