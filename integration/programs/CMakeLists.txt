# What our programs share. Never installed.
add_library(bloomline_key_reader STATIC key_reader.cc)
bloomline_configure_target(bloomline_key_reader)
target_compile_features(bloomline_key_reader PUBLIC cxx_std_17)
target_include_directories(bloomline_key_reader PUBLIC include)

# Each program says so if it lacks fmt.
find_package(fmt 8.1 QUIET)
if(fmt_FOUND)
  add_library(bloomline_units STATIC units.cc)
  bloomline_configure_target(bloomline_units)
  target_include_directories(bloomline_units PUBLIC include)
  target_link_libraries(bloomline_units PRIVATE bloomline::bloomline fmt::fmt)
endif()
