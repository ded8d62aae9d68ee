add_library(adl-test-calls OBJECT calls.c)
adl_strict(adl-test-calls)
target_link_libraries(adl-test-calls PUBLIC adl-test-support)

# The shim is linked into the program, where its functions take the place of OpenCL's.
adl_test_program(program driver_faults_test.c shim.c)
target_compile_definitions(${program} PRIVATE _GNU_SOURCE)
target_link_libraries(${program} PRIVATE adl-test-calls OpenCL::OpenCL ${CMAKE_DL_LIBS})

adl_test_program(program wrong_calls_test.c)
target_link_libraries(${program} PRIVATE adl-test-calls)

foreach(program IN ITEMS driver_faults_test wrong_calls_test)
  add_test(NAME ${program} COMMAND ${program})
  set_tests_properties(${program} PROPERTIES LABELS faults)
endforeach()
