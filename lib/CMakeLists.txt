find_package(xxHashHeader REQUIRED)

bloomline_sources(sources blocks version)
add_library(bloomline STATIC ${sources})
if(BLOOMLINE_WITH_CHANGING_FILTERS)
  bloomline_sources(sources changing)
  target_sources(bloomline PRIVATE ${sources})
endif()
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
target_include_directories(bloomline_internal INTERFACE . internal)
target_include_directories(bloomline_internal SYSTEM INTERFACE "${xxHashHeader_INCLUDE_DIR}")
