# The consumers are built with this build's compilers and flags.
function(add_packaging_test name)
  add_test(NAME packaging_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh" ${ARGN})
  set_tests_properties(packaging_${name} PROPERTIES LABELS packaging)
  set_property(TEST packaging_${name} PROPERTY ENVIRONMENT
    "CC=${CMAKE_C_COMPILER}"
    "CXX=${CMAKE_CXX_COMPILER}"
    "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
    "CMAKE_PREFIX_PATH=${RocksDB_ROOT}"
    "LDFLAGS=${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}")
endfunction()

find_package(Git QUIET)
find_package(PkgConfig QUIET)
if(NOT Git_FOUND OR NOT PKG_CONFIG_FOUND)
  bloomline_leave_out("the packaging tests" "git and pkg-config")
endif()

# Never built: it gives linters the consumers' flags.
add_library(packaging_consumers OBJECT EXCLUDE_FROM_ALL block.c block.cc)
target_link_libraries(packaging_consumers PRIVATE bloomline::bloomline)

if(TARGET bloomline::files)
  target_sources(packaging_consumers PRIVATE file.c)
  target_link_libraries(packaging_consumers PRIVATE bloomline::files)
endif()

if(TARGET bloomline::redis)
  target_sources(packaging_consumers PRIVATE shared_filter.c)
  target_link_libraries(packaging_consumers PRIVATE bloomline::redis)
endif()

set(rocksdb_standard "")
if(TARGET bloomline::rocksdb)
  target_sources(packaging_consumers PRIVATE policy.c policy.cc)
  target_link_libraries(packaging_consumers PRIVATE bloomline::rocksdb)
  set(rocksdb_standard $<TARGET_PROPERTY:RocksDB::RocksDB,RocksDB_CXX_STANDARD>)
endif()
add_packaging_test(installed "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}"
  $<TARGET_EXISTS:bloomline::files> ${rocksdb_standard})
add_packaging_test(cpack "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}")
add_packaging_test(fetched "${PROJECT_SOURCE_DIR}")
