add_library(adl-test-claims OBJECT claims.c)
adl_strict(adl-test-claims)
target_link_libraries(adl-test-claims PUBLIC adl-test-support)
adl_embed_kernels(adl-test-claims "${CMAKE_CURRENT_SOURCE_DIR}" claims.cl)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(test IN LISTS tests)
  adl_test_program(program "${test}")
  target_link_libraries(${program} PRIVATE adl-test-claims)
  add_test(NAME ${program} COMMAND ${program})
  add_test(NAME ${program}.gpu COMMAND ${program})
  set_tests_properties(${program}.gpu PROPERTIES ENVIRONMENT ADL_TUNING=gpu)
  # Each may take most of a GPU's memory, and other tests' contexts would take the rest.
  set_tests_properties(${program} ${program}.gpu PROPERTIES
    LABELS large RUN_SERIAL TRUE SKIP_REGULAR_EXPRESSION "PASSED  . 0 test"
    SKIP_RETURN_CODE 77)
endforeach()
