# Sets kernel_sources. Only these files get instruction-set flags, so one binary runs on any CPU of
# its architecture. tiered.h names the same features.

set(here ${CMAKE_CURRENT_LIST_DIR})
file(GLOB kernel_sources CONFIGURE_DEPENDS ${here}/dispatch.c ${here}/scalar*.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  file(GLOB avx2_sources CONFIGURE_DEPENDS ${here}/avx2*.c ${here}/bmi2.c)
  file(GLOB avx512_sources CONFIGURE_DEPENDS ${here}/avx512*.c)
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(avx512_flags ${avx2_flags} -mavx512bw -mavx512vl -mavx512vbmi2 -mavx512vpopcntdq)
  set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS "${avx2_flags}")
  set_source_files_properties(${avx512_sources} PROPERTIES COMPILE_OPTIONS "${avx512_flags}")
  list(APPEND kernel_sources ${avx2_sources} ${avx512_sources})
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  list(APPEND kernel_sources ${here}/neon.c)
endif()
