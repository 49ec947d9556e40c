cmake_minimum_required(VERSION 3.22)
project(unwedge VERSION 0.1.0 LANGUAGES CXX)

option(UNWEDGE_TESTS "Build the tests" ON)
option(UNWEDGE_WERROR "Treat compiler warnings as errors" OFF)
set(UNWEDGE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/Compiler.cmake)
include(cmake/Embed.cmake)
include(cmake/Layer.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

unwedge_layer(language LIBRARIES fmt::fmt)
unwedge_embed(unwedge_language ${PROJECT_SOURCE_DIR}/model)
unwedge_layer(system USES language)

if(UNWEDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
