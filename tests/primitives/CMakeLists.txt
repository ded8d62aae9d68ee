pkg_check_modules(gmp REQUIRED IMPORTED_TARGET gmp)

# Every *_test.c here runs on each tuning row.
file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(test IN LISTS tests)
  adl_test_program(program "${test}")
  target_link_libraries(${program} PRIVATE PkgConfig::gmp)
  foreach(row IN ITEMS nvidia gpu cpu)
    add_test(NAME ${program}.${row} COMMAND ${program})
    set_tests_properties(${program}.${row} PROPERTIES ENVIRONMENT ADL_TUNING=${row} LABELS ${row})
  endforeach()
endforeach()
