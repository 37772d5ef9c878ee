# libFuzzer targets; scripts/fuzz builds and runs them. seeds/NAME holds each one's first inputs.
foreach(name case answer gzip validator report)
  add_executable(fuzz_${name} ${name}.c support.c)
  set_target_properties(fuzz_${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzers)
  target_link_libraries(fuzz_${name} PRIVATE gridbatch_report gridbatch_core ZLIB::ZLIB)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer LINKER:--wrap=read)
endforeach()
