# The key-file reader that our programs share. Never installed.
add_library(bloomline_key_reader STATIC key_reader.cc)
bloomline_configure_target(bloomline_key_reader)
target_compile_features(bloomline_key_reader PUBLIC cxx_std_17)
target_include_directories(bloomline_key_reader PUBLIC include)
