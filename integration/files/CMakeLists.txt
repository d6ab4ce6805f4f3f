find_package(LZ4Frame QUIET)
if(NOT LZ4Frame_FOUND)
  bloomline_leave_out("libbloomline_files" "LZ4 (Debian: liblz4-dev)")
endif()

# What both libraries hold. It reaches the core only through the C API.
add_library(bloomline_files_objects OBJECT
  src/acl.cc
  src/atomic_file.cc
  src/c_api.cc
  src/file_version.cc
  src/input_file.cc
  src/lz4_frame.cc
  src/old_file.cc
  src/paths.cc
  src/permissions.cc
  src/replace.cc
  src/transfer.cc
  src/write_lock.cc)
bloomline_configure_target(bloomline_files_objects)
target_include_directories(bloomline_files_objects PRIVATE include)
target_link_libraries(bloomline_files_objects PRIVATE
  bloomline::bloomline bloomline_internal LZ4Frame::LZ4Frame)

# As in the core, the static library has C and C++ calls, and the shared one C.
set(libraries bloomline_files)
add_library(bloomline_files STATIC src/files.cc)
target_link_libraries(bloomline_files PUBLIC bloomline::bloomline)

if(TARGET bloomline::shared)
  list(APPEND libraries bloomline_files_shared)
  add_library(bloomline_files_shared SHARED)
  target_link_libraries(bloomline_files_shared PUBLIC bloomline::shared)
  bloomline_version_library(bloomline_files_shared)
endif()

foreach(library IN LISTS libraries)
  string(REPLACE bloomline_ "" name ${library})
  add_library(bloomline::${name} ALIAS ${library})
  bloomline_configure_target(${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME bloomline_files EXPORT_NAME ${name})
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:bloomline_files_objects>)
  target_include_directories(${library} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(${library} PRIVATE LZ4Frame::LZ4Frame)
endforeach()

# For the command, which holds the write lock while it reads its keys.
add_library(bloomline_files_private INTERFACE)
target_include_directories(bloomline_files_private INTERFACE src)

bloomline_install(files
  DESCRIPTION "Bloomline's filters in files: atomic saves, mmap and LZ4"
  TARGETS ${libraries}
  HEADERS include
  PARTS core
  PACKAGES LZ4Frame
  STATIC_LIBS -llz4)
