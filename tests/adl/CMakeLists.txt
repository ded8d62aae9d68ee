# The spy is linked into each program, where its functions take the place of OpenCL's.
add_library(adl-test-spy OBJECT spy.c fixture.c)
adl_strict(adl-test-spy)
target_compile_definitions(adl-test-spy PRIVATE _GNU_SOURCE)
target_link_libraries(adl-test-spy PUBLIC adl-test-support OpenCL::OpenCL ${CMAKE_DL_LIBS})
adl_embed_kernels(adl-test-spy "${CMAKE_CURRENT_SOURCE_DIR}" fixture.cl)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(test IN LISTS tests)
  adl_test_program(program "${test}")
  target_link_libraries(${program} PRIVATE adl-test-spy)
  add_test(NAME ${program} COMMAND ${program})
  set_tests_properties(${program} PROPERTIES LABELS device TIMEOUT 300)
endforeach()
