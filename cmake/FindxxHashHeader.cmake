# Finds xxhash.h. The core inlines it, so no library is linked.
find_path(xxHashHeader_INCLUDE_DIR xxhash.h)
mark_as_advanced(xxHashHeader_INCLUDE_DIR)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(xxHashHeader
  REQUIRED_VARS xxHashHeader_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Bloomline needs xxhash.h 0.8 or later (Debian: libxxhash-dev).")
