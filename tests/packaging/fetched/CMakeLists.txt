# A user's project that fetches Bloomline from URL.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)
include(CTest)

include(FetchContent)
FetchContent_Declare(bloomline GIT_REPOSITORY "${URL}" GIT_TAG main)
FetchContent_MakeAvailable(bloomline)

add_executable(block_c ../block.c)
target_link_libraries(block_c PRIVATE
  bloomline::$<IF:$<BOOL:${BLOOMLINE_WITH_CHANGING_FILTERS}>,shared,bloomline>)
add_executable(block_cc ../block.cc)
target_link_libraries(block_cc PRIVATE bloomline::bloomline)
