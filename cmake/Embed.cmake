# unwedge_embed(TARGET FOLDER folder FILES pattern... HEADER header FUNCTION name)
# Builds files into the binary. It defines a function that the header declares, which returns a {name, text}
# for each file, sorted by name. A spec is named as `import` names it, without `.uw`.
# Included, this file defines unwedge_embed. The build then runs it as a script.

if(CMAKE_SCRIPT_MODE_FILE)
  include(${OUTPUT}.cmake)
  list(TRANSFORM files REPLACE "\\.uw$" "" OUTPUT_VARIABLE names)
  list(SORT names)
  set(entries "")
  foreach(name IN LISTS names)
    set(file ${folder}/${name}.uw)
    if(NOT EXISTS ${file})
      set(file ${folder}/${name})
    endif()
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "    {\"${name}\", \"${bytes}\"sv},\n")
  endforeach()
  file(WRITE ${OUTPUT} "#include \"${header}\"\n\n"
    "auto ${function}() -> decltype(${function}()) {\n"
    "  using namespace std::literals;\n  return {\n${entries}  };\n}\n")
  return()
endif()

function(unwedge_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 embed "" "FOLDER;HEADER;FUNCTION" "FILES")
  set(folder ${PROJECT_SOURCE_DIR}/${embed_FOLDER})
  list(TRANSFORM embed_FILES PREPEND ${folder}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${embed_FILES})
  list(TRANSFORM files PREPEND ${folder}/ OUTPUT_VARIABLE paths)
  cmake_path(GET embed_HEADER STEM stem)
  set(output ${PROJECT_BINARY_DIR}/generated/${stem}.cpp)
  # The list is an input too, so that removing a file rebuilds the target.
  file(CONFIGURE OUTPUT ${output}.cmake CONTENT [[
set(folder "${folder}")
set(files "${files}")
set(header "${embed_HEADER}")
set(function "${embed_FUNCTION}")
]])
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${paths} ${output}.cmake ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding ${embed_FOLDER}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
