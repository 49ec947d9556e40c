# Compiles each folder of a target as one unit. Reading the standard library's headers is most of the work
# for a compiler or a linter, so this is several times quicker. Names that are private to a file must
# therefore differ within a folder. -DUNWEDGE_UNITY=OFF compiles file by file.
function(unwedge_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${UNWEDGE_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    # Clang's analyzer looks into included .cpp files only if the unit has this word in its name.
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${group})
  endforeach()
endfunction()

# unwedge_layer(NAME [USES layer...] [LIBRARIES target...])
# Makes src/NAME a library. USES is the whole list of layers that it may include, and a test holds it to that.
function(unwedge_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(unwedge_${name} STATIC ${sources})
  unwedge_compile_by_folder(unwedge_${name} ${sources})
  target_include_directories(unwedge_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(unwedge_${name} PRIVATE -Wconversion -Wno-sign-conversion)
  list(JOIN layer_USES "," allowed)
  set_property(GLOBAL APPEND PROPERTY UNWEDGE_LAYERS "${name}:${allowed}")
  list(TRANSFORM layer_USES PREPEND unwedge_)
  target_link_libraries(unwedge_${name} PUBLIC ${layer_USES} ${layer_LIBRARIES})
endfunction()
