# Builds model/**/*.uw into the binary, as the definition of library_files().
# Included, this file defines unwedge_embed(TARGET FOLDER). The build then runs it as a script.

if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/*.uw)
  list(TRANSFORM files REPLACE "\\.uw$" "")
  list(SORT files)
  set(entries "")
  foreach(name IN LISTS files)
    file(READ ${FOLDER}/${name}.uw bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "    {\"${name}\", \"${bytes}\"sv},\n")
  endforeach()
  file(WRITE ${OUTPUT} "#include \"language/library.h\"\n\n"
    "std::vector<unwedge::LibraryFile> unwedge::library_files() {\n"
    "  using namespace std::literals;\n  return {\n${entries}  };\n}\n")
  return()
endif()

function(unwedge_embed target folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.uw)
  set(output ${PROJECT_BINARY_DIR}/generated/library.cpp)
  # The list is an input too, so that removing a file rebuilds the library.
  file(CONFIGURE OUTPUT ${output}.files CONTENT "${files}\n")
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${output}.files ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding the component library"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
