# The core and the two golden checks alone, for a cross compiler.
cmake_minimum_required(VERSION 3.21)
project(golden_check LANGUAGES CXX)

add_subdirectory(../../.. bloomline EXCLUDE_FROM_ALL)
add_executable(golden_check ../check.cc)
target_include_directories(golden_check PRIVATE ../..)
target_link_libraries(golden_check PRIVATE bloomline bloomline_internal -static)
add_executable(filter_golden_check ../../filter/golden_check.cc)
target_link_libraries(filter_golden_check PRIVATE bloomline -static)
