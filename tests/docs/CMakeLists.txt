file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
file(GLOB include_dirs "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/integration/*/include")
list(TRANSFORM include_dirs PREPEND -I OUTPUT_VARIABLE flags)

# A part's headers have its name in theirs.
set(left_out "")
foreach(part files redis rocksdb)
  if(NOT TARGET bloomline::${part})
    list(APPEND left_out ${part}[._/])
  endif()
endforeach()

set(standard 17)
if(TARGET bloomline::rocksdb)
  list(APPEND flags "-I${RocksDB_INCLUDE_DIR}")
  get_target_property(standard RocksDB::RocksDB RocksDB_CXX_STANDARD)
endif()

list(JOIN flags " " flags)
list(JOIN left_out "|" left_out)
add_test(NAME docs_snippets COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/snippets" ${pages})
set_property(TEST docs_snippets PROPERTY ENVIRONMENT
  "CC=${CMAKE_C_COMPILER}"
  "CXX=${CMAKE_CXX_COMPILER}"
  "CXX_STANDARD=${standard}"
  "FLAGS=${flags}"
  "LEFT_OUT=${left_out}"
  "LIBS=$<TARGET_FILE:bloomline::bloomline> ${CMAKE_CXX_FLAGS} -lstdc++ -lm -pthread")
