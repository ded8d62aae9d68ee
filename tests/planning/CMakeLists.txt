# These put functions of their own in the place of OpenCL's.
set(tests planning_test.c largest_buffer_test.c)
if(BUILD_SHARED_LIBS) # and this one, of the library's
  list(APPEND tests small_cards_test.c)
endif()
foreach(test IN LISTS tests)
  adl_test_program(program ${test})
  target_compile_definitions(${program} PRIVATE _GNU_SOURCE)
  target_link_libraries(${program} PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
  add_test(NAME ${program} COMMAND ${program})
endforeach()
add_test(NAME largest_buffer_test.gpu COMMAND largest_buffer_test)
set_tests_properties(largest_buffer_test.gpu PROPERTIES ENVIRONMENT ADL_TUNING=gpu LABELS "drivers;long")

adl_test_program(program host_sort_test.c)
add_test(NAME ${program} COMMAND ${program})
set_tests_properties(${program} PROPERTIES ENVIRONMENT "ADL_DEVICE=no such device")

# Parts of the sort that need no device.
foreach(part IN ITEMS split counting)
  adl_test_program(program ${part}_test.c
    "${PROJECT_SOURCE_DIR}/primitives/sort/${part}.c" "${PROJECT_SOURCE_DIR}/primitives/common/ordinal.c")
  target_include_directories(${program} PRIVATE $<TARGET_PROPERTY:adl,INCLUDE_DIRECTORIES>)
  add_test(NAME ${program} COMMAND ${program})
endforeach()

adl_test_program(program pieces_test.c)
target_link_libraries(${program} PRIVATE adl-test-spy)
add_test(NAME ${program} COMMAND ${program})
