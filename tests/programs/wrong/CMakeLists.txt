# Contest solutions that each take the name of one mistake to make, or "right".
foreach(problem islands bomberman whiten)
  add_executable(wrong_${problem} ${problem}.c contest.c)
  # Fast enough for the statements' limits in any build, and a real stack overflow under sanitizers.
  target_compile_options(wrong_${problem} PRIVATE -O2 -fno-sanitize=all)
  set_target_properties(wrong_${problem} PROPERTIES LINK_OPTIONS "")
endforeach()
