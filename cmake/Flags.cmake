# Language level, warnings and sanitizers, for this directory and those below it.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The library is made by editing an object's symbols, which needs machine code.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
add_compile_options(-fno-lto)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wshadow -Wundef -Wvla
  "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wstrict-prototypes;-Wmissing-prototypes>")
# A project that includes this one and names no build type should still get a fast library.
add_compile_options($<$<CONFIG:>:-O3>)
if(GRIDBATCH_WERROR)
  add_compile_options(-Werror)
endif()

if(GRIDBATCH_SANITIZE)
  add_compile_options(-fsanitize=${GRIDBATCH_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1 -UNDEBUG)
  add_link_options(-fsanitize=${GRIDBATCH_SANITIZE})
endif()
if(GRIDBATCH_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
