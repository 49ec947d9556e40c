cmake_minimum_required(VERSION 3.22)
project(unwedge VERSION 0.1.0 LANGUAGES CXX)

option(UNWEDGE_TESTS "Build the tests" ON)
option(UNWEDGE_WERROR "Treat compiler warnings as errors" OFF)
option(UNWEDGE_UNITY "Compile each folder as one unit" ON)
set(UNWEDGE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/Compiler.cmake)
include(cmake/Embed.cmake)
include(cmake/Layer.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

unwedge_layer(language LIBRARIES fmt::fmt)
unwedge_embed(unwedge_language FOLDER model FILES *.uw HEADER language/library.h FUNCTION unwedge::library_files)
unwedge_layer(system USES language)
unwedge_layer(explore USES language system LIBRARIES Threads::Threads)
# The search spends its time in these, and only they gain from more optimisation.
foreach(hot batch expander pruner state_log state_store reduce/sorter reduce/stubborn)
  set_source_files_properties(src/explore/${hot}.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endforeach()
target_include_directories(unwedge_explore SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
unwedge_layer(report USES language LIBRARIES nlohmann_json::nlohmann_json)
unwedge_embed(unwedge_report FOLDER src/report/viewer FILES *.js *.css
  HEADER report/viewer.h FUNCTION unwedge::report::viewer_files)
unwedge_layer(export USES language system report)
unwedge_layer(explain USES language system explore report LIBRARIES Boost::headers)
unwedge_layer(timed USES language system explore explain report)
unwedge_layer(solve USES language system explore timed report LIBRARIES PkgConfig::Z3)
unwedge_layer(check USES language system explore timed solve explain report)
unwedge_layer(simulate USES language system explore explain report check LIBRARIES Threads::Threads)
# A fused multiply-add rounds differently, and a seed must give the same run on every machine.
target_compile_options(unwedge_simulate PRIVATE -ffp-contract=off $<$<CONFIG:Release>:-O2>)
unwedge_layer(repair USES language system explore solve explain report check LIBRARIES PkgConfig::Z3)
unwedge_layer(kube USES language system explore explain report check LIBRARIES PkgConfig::YAML)
unwedge_embed(unwedge_kube FOLDER profiles FILES *.yaml
  HEADER kube/objects/built_in_profiles.h FUNCTION unwedge::kube::built_in_profiles)
target_link_libraries(unwedge_kube PRIVATE simdjson::simdjson)
unwedge_layer(conform USES language system explore explain report check kube)
unwedge_layer(cli USES language system explore export report check simulate repair kube conform
  LIBRARIES CLI11::CLI11)
target_compile_definitions(unwedge_cli PRIVATE UNWEDGE_VERSION="${PROJECT_VERSION}")
set_source_files_properties(src/report/sarif.cpp PROPERTIES COMPILE_DEFINITIONS UNWEDGE_VERSION="${PROJECT_VERSION}")

set_source_files_properties(src/cli/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(unwedge  src/cli/main.cpp)
target_link_libraries(unwedge PRIVATE unwedge_cli)
include(cmake/Install.cmake)

if(UNWEDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
