# Reads the plugin as RocksDB's CMake build does, and lists its sources.
cmake_minimum_required(VERSION 3.21)
project(plugin_host LANGUAGES NONE)

add_subdirectory(plugin/bloomline)
list(TRANSFORM bloomline_SOURCES APPEND "\n")
file(WRITE "${PROJECT_BINARY_DIR}/sources.txt" ${bloomline_SOURCES})
