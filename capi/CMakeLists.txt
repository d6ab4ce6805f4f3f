# The static library holds the C API beside the C++ one.
bloomline_sources(sources blocks_c)
if(BLOOMLINE_WITH_CHANGING_FILTERS)
  bloomline_sources(sources blocks_c changing_c)
endif()
target_sources(bloomline PRIVATE ${sources})

# A project that enables only C links with the C compiler, which leaves out the
# C++ runtime.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(TRANSFORM cxx_runtime PREPEND -l)
foreach(flag IN LISTS cxx_runtime)
  target_link_libraries(bloomline INTERFACE "$<$<LINK_LANGUAGE:C>:${flag}>")
endforeach()

set(libraries bloomline)
if(NOT BLOOMLINE_WITH_CHANGING_FILTERS)
  # Programs that were linked with the full library could not load this one.
  message(STATUS "Bloomline: leaving out libbloomline.so, which needs the filters that change")
elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  list(APPEND libraries bloomline_shared)
  add_library(bloomline_shared SHARED $<TARGET_OBJECTS:bloomline>)
  add_library(bloomline::shared ALIAS bloomline_shared)
  add_dependencies(bloomline_shared bloomline)
  set_target_properties(bloomline_shared PROPERTIES
    OUTPUT_NAME bloomline EXPORT_NAME shared LINKER_LANGUAGE CXX)
  target_include_directories(bloomline_shared INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  bloomline_version_library(bloomline_shared)
else()
  message(STATUS "Bloomline: leaving out libbloomline.so, which needs an ELF platform")
endif()

bloomline_install(core
  DESCRIPTION "${PROJECT_DESCRIPTION}"
  TARGETS ${libraries}
  HEADERS "${PROJECT_SOURCE_DIR}/include"
  STATIC_LIBS ${cxx_runtime})
