# Installation and the CMake package. Each part makes one call:
#
#   bloomline_install(<part>
#     TARGETS <target>...      Libraries and programs. A library is imported as
#                              bloomline::<its EXPORT_NAME>.
#     [DESCRIPTION <text>]     For pkg-config.
#     [HEADERS <folder>]       Its contents go to the include folder.
#     [PARTS <part>...]        The parts that the libraries link, such as core.
#     [PACKAGES <package>...]  find_package() arguments, for each package whose
#                              targets they link. cmake/Find<package>.cmake is
#                              installed too, if there is one.
#     [CFLAGS <flag>...]       For pkg-config: what every user compiles with,
#     [LIBS <flag>...]         what every user links,
#     [STATIC_LIBS <flag>...]) and what users of the static library also link.
#
# <part> becomes a component of the CMake package. The shared library gets
# bloomline-<part>.pc, and the static one bloomline-<part>-static.pc; the core's
# names leave out "-core". Wrap a link to a target that is not installed in
# $<BUILD_INTERFACE:...>.

option(BLOOMLINE_INSTALL "Install Bloomline" ${PROJECT_IS_TOP_LEVEL})
set(bloomline_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/bloomline")
set(bloomline_generated_dir "${PROJECT_BINARY_DIR}/install-files")

function(bloomline_install part)
  if(NOT BLOOMLINE_INSTALL)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION;HEADERS"
                        "TARGETS;PARTS;PACKAGES;CFLAGS;LIBS;STATIC_LIBS")
  foreach(target IN LISTS arg_TARGETS)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      _bloomline_set_rpath(${target} "${CMAKE_INSTALL_FULL_BINDIR}")
      install(TARGETS ${target})
    else()
      _bloomline_set_rpath(${target} "${CMAKE_INSTALL_FULL_LIBDIR}")
      install(TARGETS ${target} EXPORT bloomline-${part}-targets)
      _bloomline_install_pkg_config(${target} ${type})
      set(has_libraries TRUE)
    endif()
  endforeach()
  if(arg_HEADERS)
    install(DIRECTORY "${arg_HEADERS}/" TYPE INCLUDE)
  endif()
  if(has_libraries)
    _bloomline_install_component()
  endif()
endfunction()

# The helpers below read the arguments of bloomline_install(). Every path that
# they write is relative, so that an installed tree can be moved.

function(_bloomline_set_rpath target folder)
  if(NOT DEFINED CMAKE_INSTALL_RPATH)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${folder}"
               OUTPUT_VARIABLE to_libdir)
    set_target_properties(${target} PROPERTIES
      INSTALL_RPATH "$ORIGIN/${to_libdir}" INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endfunction()

function(_bloomline_install_pkg_config target type)
  if(type STREQUAL "STATIC_LIBRARY")
    # By path, as -l would find the shared library, which has no C++ API.
    set(suffix -static)
    set(libs "\${libdir}/$<TARGET_FILE_NAME:${target}>" ${arg_LIBS} ${arg_STATIC_LIBS})
  else()
    set(suffix "")
    set(libs "-L\${libdir} -l$<TARGET_FILE_BASE_NAME:${target}>" ${arg_LIBS})
  endif()
  set(modules ${part} ${arg_PARTS})
  list(TRANSFORM modules REPLACE "^(.+)$" "bloomline-\\1${suffix}")
  list(TRANSFORM modules REPLACE "-core" "")
  list(POP_FRONT modules name)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
             BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}" OUTPUT_VARIABLE to_includedir)
  list(JOIN modules " " modules)
  list(JOIN libs " " libs)
  list(JOIN arg_CFLAGS " " cflags)
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bloomline.pc.in" text)
  string(CONFIGURE "${text}" text @ONLY)
  set(pc_file "${bloomline_generated_dir}/$<CONFIG>/${name}.pc")
  file(GENERATE OUTPUT "${pc_file}" CONTENT "${text}")
  install(FILES "${pc_file}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

function(_bloomline_install_component)
  install(EXPORT bloomline-${part}-targets NAMESPACE bloomline::
          DESTINATION "${bloomline_package_dir}")
  foreach(package IN LISTS arg_PACKAGES)
    string(REGEX MATCH "^[^ ]+" name "${package}")
    install(FILES "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Find${name}.cmake"
            DESTINATION "${bloomline_package_dir}" OPTIONAL)
  endforeach()
  set(needs_file "${bloomline_generated_dir}/bloomline-${part}-needs.cmake")
  file(CONFIGURE OUTPUT "${needs_file}" CONTENT
       "set(parts \"@arg_PARTS@\")\nset(packages \"@arg_PACKAGES@\")\n")
  install(FILES "${needs_file}" DESTINATION "${bloomline_package_dir}")
endfunction()

if(BLOOMLINE_INSTALL)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file("${bloomline_generated_dir}/bloomline-config-version.cmake"
                                   COMPATIBILITY SameMajorVersion)
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/bloomline-config.cmake"
                "${bloomline_generated_dir}/bloomline-config-version.cmake"
          DESTINATION "${bloomline_package_dir}")
  # An embedding project's own folder may hold a LICENSE too.
  install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION
    "$<IF:$<BOOL:${PROJECT_IS_TOP_LEVEL}>,${CMAKE_INSTALL_DOCDIR},${CMAKE_INSTALL_DATAROOTDIR}/doc/bloomline>")
endif()
