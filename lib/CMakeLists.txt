find_package(xxHashHeader REQUIRED)

add_library(bloomline STATIC
  block/footer.cc
  block/plan.cc
  block/view.cc
  bloom/model.cc
  budget.cc
  builder.cc
  compact/solution.cc
  compact/sorted_rows.cc
  filter/body.cc
  filter/classic.cc
  filter/concurrent.cc
  filter/container.cc
  filter/container_header.cc
  filter/counting.cc
  filter/filter.cc
  filter/formats.cc
  filter/freeze.cc
  filter/guava.cc
  filter/holder.cc
  filter/scalable.cc
  filter/shape.cc
  filter/stats.cc
  hash.cc
  hash_store.cc
  isa/avx2.cc
  isa/avx512.cc
  isa/dispatch.cc
  isa/neon.cc
  isa/portable.cc
  reader.cc
  sizing.cc
  stored_hashes.cc
  version.cc)
add_library(bloomline::bloomline ALIAS bloomline)
bloomline_configure_target(bloomline)
target_compile_features(bloomline PUBLIC cxx_std_17)
target_compile_definitions(bloomline PRIVATE BLOOMLINE_VERSION="${PROJECT_VERSION}")
target_include_directories(bloomline
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE . internal)
target_include_directories(bloomline SYSTEM PRIVATE "${xxHashHeader_INCLUDE_DIR}")

# What integrations may see of the core beyond its API. Never installed.
add_library(bloomline_internal INTERFACE)
target_include_directories(bloomline_internal INTERFACE internal)
target_include_directories(bloomline_internal SYSTEM INTERFACE "${xxHashHeader_INCLUDE_DIR}")
