#include "samples.h"

using bloomline::Filter;
using bloomline::FilterFormat;

void Fuzz(std::string_view input) {
  Filter filter;
  if (!Filter::Load(input, {FilterFormat::kGuava, kMaxBytes}, &filter).ok())
    return;
  Exercise(filter, FilterFormat::kGuava);
  Exercise(filter, FilterFormat::kContainer);
}
