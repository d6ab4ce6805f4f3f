# What our programs share. Never installed. Each program says so if it lacks a
# package that these need.
find_package(fmt 8.1 QUIET)
find_package(Threads REQUIRED)
if(fmt_FOUND)
  add_library(bloomline_system STATIC
    system/signals.cc system/temp_folder.cc system/terminal.cc system/units.cc)
  bloomline_configure_target(bloomline_system)
  target_include_directories(bloomline_system PUBLIC include)
  target_link_libraries(bloomline_system PRIVATE bloomline::bloomline fmt::fmt Threads::Threads)
endif()

find_library(MAGIC_LIBRARY magic)
find_package(Sodium QUIET)
if(MAGIC_LIBRARY AND Sodium_FOUND)
  add_library(bloomline_key_reader STATIC
    keys/found_keys.cc
    keys/key_reader.cc
    keys/line_reader.cc
    keys/packed_files.cc
    keys/row.cc
    keys/shapes.cc
    keys/table_keys.cc
    keys/table_layout.cc
    keys/text_source.cc)
  bloomline_configure_target(bloomline_key_reader)
  set_target_properties(bloomline_key_reader PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_features(bloomline_key_reader PUBLIC cxx_std_17)
  target_include_directories(bloomline_key_reader PUBLIC include PRIVATE .)
  target_link_libraries(bloomline_key_reader PRIVATE ${MAGIC_LIBRARY} Sodium::Sodium)
endif()
