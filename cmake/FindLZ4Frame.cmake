# Finds liblz4 and its frame API, as the target LZ4Frame::LZ4Frame.
find_path(LZ4Frame_INCLUDE_DIR lz4frame.h)
find_library(LZ4Frame_LIBRARY lz4)
mark_as_advanced(LZ4Frame_INCLUDE_DIR LZ4Frame_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LZ4Frame REQUIRED_VARS LZ4Frame_LIBRARY LZ4Frame_INCLUDE_DIR)

if(LZ4Frame_FOUND AND NOT TARGET LZ4Frame::LZ4Frame)
  add_library(LZ4Frame::LZ4Frame UNKNOWN IMPORTED)
  set_target_properties(LZ4Frame::LZ4Frame PROPERTIES
    IMPORTED_LOCATION "${LZ4Frame_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${LZ4Frame_INCLUDE_DIR}")
endif()
