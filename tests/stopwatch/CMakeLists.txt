if(NOT TARGET adl-stopwatch)
  return()
endif()

foreach(source IN ITEMS stopwatch_pipe_test.c stopwatch_terminal_test.c)
  adl_test_program(program ${source})
  target_compile_definitions(${program} PRIVATE "STOPWATCH=\"$<TARGET_FILE:adl-stopwatch>\"")
  add_dependencies(${program} adl-stopwatch)
  add_test(NAME ${program} COMMAND ${program})
  # The loader finds no driver in this folder, and the stopwatch needs none.
  set_tests_properties(${program} PROPERTIES
    ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}" TIMEOUT 60)
endforeach()
