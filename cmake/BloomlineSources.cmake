# bloomline_sources(out PART...): the absolute paths of those parts of
# sources.txt.
function(bloomline_sources out)
  get_filename_component(root "${bloomline_source_list}/../.." ABSOLUTE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${bloomline_source_list}")
  # A folder's name may hold characters that mean something in a pattern.
  string(REGEX REPLACE "([][*?])" "[\\1]" root "${root}")
  string(REPLACE ";" "|" parts "${ARGN}")
  file(STRINGS "${bloomline_source_list}" lines REGEX "^(${parts}) ")
  set(sources "")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "[^ ]+$" pattern "${line}")
    file(GLOB matches CONFIGURE_DEPENDS "${root}/${pattern}")
    list(APPEND sources ${matches})
  endforeach()
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

set(bloomline_source_list "${CMAKE_CURRENT_LIST_DIR}/sources.txt")
