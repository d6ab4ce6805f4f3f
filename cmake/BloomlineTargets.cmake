# Settings for every target of ours. None of them reaches a consumer.
function(bloomline_configure_target target)
  target_compile_features(${target} PRIVATE cxx_std_17)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wthread-safety>
    $<$<BOOL:${BLOOMLINE_WERROR}>:-Werror>)
endfunction()

# Gives a shared library its SONAME, and exports only what the calling folder's
# exports.map names.
function(bloomline_version_library target)
  set(map "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS "${map}")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${map}")
  # A project that embeds Bloomline builds this only if it links or installs it.
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT BLOOMLINE_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# Ends the calling CMakeLists.txt and says what is missing. Under
# BLOOMLINE_REQUIRE_ALL that is an error, so that no part goes untested unseen.
option(BLOOMLINE_REQUIRE_ALL "Fail if an enabled part lacks a package" OFF)
macro(bloomline_leave_out part needs)
  if(BLOOMLINE_REQUIRE_ALL)
    message(FATAL_ERROR "Bloomline: ${part} needs ${needs}")
  endif()
  message(STATUS "Bloomline: leaving out ${part}, which needs ${needs}")
  return()
endmacro()
