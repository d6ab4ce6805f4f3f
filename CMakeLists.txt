cmake_minimum_required(VERSION 3.21)
project(bloomline VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Small, fast filter blocks for LSM storage engines")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(BloomlineTargets)

# A project that embeds Bloomline gets the core alone unless it asks for more.
option(BLOOMLINE_WITH_ROCKSDB "Build the RocksDB filter policy" ${PROJECT_IS_TOP_LEVEL})
option(BLOOMLINE_WITH_BENCH "Build bloomline-bench" ${PROJECT_IS_TOP_LEVEL})
option(BLOOMLINE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

add_subdirectory(lib)
if(BLOOMLINE_WITH_ROCKSDB)
  add_subdirectory(integration/rocksdb)
endif()
if(BLOOMLINE_WITH_BENCH)
  add_subdirectory(integration/bench)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
