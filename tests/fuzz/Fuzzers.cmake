# The libFuzzer programs, which scripts/fuzz builds with the `fuzz` preset.

add_library(fuzz_mutation STATIC tests/fuzz/mutation.cpp)
target_include_directories(fuzz_mutation PUBLIC tests)
target_compile_options(fuzz_mutation PRIVATE -fno-sanitize=fuzzer-no-link)

# unwedge_fuzzer(NAME [SOURCES pattern...] LIBRARIES target...)
# SOURCES are the parts of src/kube that it needs. That whole layer would bring the checker and Z3 with it.
function(unwedge_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "SOURCES;LIBRARIES")
  list(TRANSFORM fuzzer_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/src/)
  file(GLOB sources CONFIGURE_DEPENDS ${fuzzer_SOURCES} ${PROJECT_SOURCE_DIR}/tests/fuzz/${name}.cpp)
  add_executable(fuzz_${name} ${sources} tests/fuzz/entry.cpp)
  unwedge_compile_by_folder(fuzz_${name} ${sources} tests/fuzz/entry.cpp)
  target_compile_definitions(fuzz_${name} PRIVATE UNWEDGE_HARNESS=${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_mutation ${fuzzer_LIBRARIES} -fsanitize=fuzzer)
endfunction()

unwedge_fuzzer(parser LIBRARIES unwedge_language)
unwedge_fuzzer(lowering LIBRARIES unwedge_system)
unwedge_fuzzer(result LIBRARIES unwedge_report)
unwedge_fuzzer(audit SOURCES kube/audit/*.cpp explore/budget.cpp LIBRARIES unwedge_system simdjson::simdjson)
unwedge_fuzzer(manifest SOURCES kube/yaml/*.cpp kube/objects/*.cpp kube/relations/*.cpp kube/questions/*.cpp
  kube/findings/*.cpp LIBRARIES unwedge_system unwedge_report PkgConfig::YAML)
target_sources(fuzz_manifest PRIVATE ${PROJECT_BINARY_DIR}/generated/built_in_profiles.cpp)
