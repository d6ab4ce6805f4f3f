# Every build compiles the targets, so that they do not rot. `run` links them
# with libFuzzer.
option(BLOOMLINE_FUZZ "Link the fuzz targets; needs Clang" OFF)
mark_as_advanced(BLOOMLINE_FUZZ)
add_custom_target(fuzzers)

# `./dev sanitize` shares the fuzzers' build. It is quicker if Catch2 goes
# unchecked, and if the tests' own code records no coverage.
if(BLOOMLINE_FUZZ)
  target_compile_options(bloomline_test_support
    PRIVATE -fno-sanitize=all INTERFACE -fno-sanitize=fuzzer-no-link)
endif()

function(bloomline_add_fuzzer name library)
  if(NOT TARGET ${library})
    return()
  endif()
  if(BLOOMLINE_FUZZ)
    add_executable(fuzz_${name} ${name}.cc entry.cc)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cc)
    target_compile_options(fuzz_${name} PRIVATE -O0)
  endif()
  bloomline_configure_target(fuzz_${name})
  target_include_directories(fuzz_${name} PRIVATE .. ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE ${library} bloomline::bloomline bloomline_internal)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

bloomline_add_fuzzer(block bloomline::bloomline)
bloomline_add_fuzzer(file bloomline::files)
bloomline_add_fuzzer(guava bloomline::bloomline)
bloomline_add_fuzzer(keys bloomline_key_reader)
bloomline_add_fuzzer(manifest bloomline::redis "${PROJECT_SOURCE_DIR}/integration/redis/src")
bloomline_add_fuzzer(scan bloomline::bloomline)
bloomline_add_fuzzer(seek bloomline::bloomline)
bloomline_add_fuzzer(solver bloomline::bloomline)
bloomline_add_fuzzer(spec bloomline::rocksdb "${PROJECT_SOURCE_DIR}/integration/rocksdb/src")
