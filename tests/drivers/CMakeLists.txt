# The tests on drivers other than the default one. Each is skipped where its driver is absent.
pkg_check_modules(gmp REQUIRED IMPORTED_TARGET gmp)

add_library(adl-test-keep-buffers OBJECT keep_buffers.c)
adl_strict(adl-test-keep-buffers)
target_compile_definitions(adl-test-keep-buffers PUBLIC _GNU_SOURCE)
target_link_libraries(adl-test-keep-buffers PUBLIC OpenCL::OpenCL ${CMAKE_DL_LIBS})

adl_test_program(program paths_test.c)
target_link_libraries(${program} PRIVATE adl-test-keep-buffers PkgConfig::gmp)

adl_test_program(program ptx_test.c)
target_compile_definitions(${program} PRIVATE _GNU_SOURCE)
target_link_libraries(${program} PRIVATE adl-test-calls OpenCL::OpenCL ${CMAKE_DL_LIBS})
