# Compiles each folder of a target as one unit. Reading the standard library's headers is most of the work
# for a compiler or a linter, so this is several times quicker. Names that are private to a file must
# therefore differ within a folder. -DUNWEDGE_UNITY=OFF compiles file by file.
function(unwedge_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${UNWEDGE_UNITY} UNITY_BUILD_MODE GROUP)
  list(FILTER ARGN INCLUDE REGEX "\\.cpp$")
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    # Clang's analyzer looks into included .cpp files only if the unit has this word in its name.
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${group})
  endforeach()
endfunction()

# unwedge_layer(NAME [LIBRARIES target...] [HOT prefix...] [NEEDS_Z3 prefix...])
# Makes src/NAME a library that links the layer declared before it. tests/layers.sh holds the includes to the
# same order. HOT names the folders and files in which a long run spends its time: only they gain from -O2.
# NEEDS_Z3 names those that a build without Z3 leaves out. It compiles each without_z3.cpp in their place.
function(unwedge_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "LIBRARIES;HOT;NEEDS_Z3")
  get_property(below GLOBAL PROPERTY UNWEDGE_LAST_LAYER)
  set_property(GLOBAL PROPERTY UNWEDGE_LAST_LAYER unwedge_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(UNWEDGE_Z3)
    list(FILTER sources EXCLUDE REGEX "/without_z3\\.cpp$")
  elseif(layer_NEEDS_Z3)
    list(JOIN layer_NEEDS_Z3 "|" z3_prefixes)
    list(FILTER sources EXCLUDE REGEX "/src/${name}/(${z3_prefixes})")
  endif()

  set(parts unwedge_${name})
  if(layer_HOT)
    list(JOIN layer_HOT "|" hot_prefixes)
    set(hot ${sources})
    list(FILTER hot INCLUDE REGEX "/src/${name}/(${hot_prefixes})")
    list(REMOVE_ITEM sources ${hot})
    add_library(unwedge_${name}_hot OBJECT ${hot})
    unwedge_compile_by_folder(unwedge_${name}_hot ${hot})
    target_compile_options(unwedge_${name}_hot PRIVATE $<$<CONFIG:Release>:-O2>)
    list(APPEND sources $<TARGET_OBJECTS:unwedge_${name}_hot>)
    list(APPEND parts unwedge_${name}_hot)
  endif()
  add_library(unwedge_${name} STATIC ${sources})
  unwedge_compile_by_folder(unwedge_${name} ${sources})

  foreach(part ${parts})
    target_include_directories(${part} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${part} PRIVATE -Wconversion -Wno-sign-conversion)
    target_link_libraries(${part} PUBLIC ${below} ${layer_LIBRARIES})
  endforeach()
endfunction()
