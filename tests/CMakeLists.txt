find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(adl-test-support STATIC ${support})
adl_strict(adl-test-support)
target_include_directories(adl-test-support PUBLIC .)
target_link_libraries(adl-test-support PUBLIC adl::adl PkgConfig::cmocka Threads::Threads m)

function(adl_as_test_program name)
  adl_strict(${name})
  target_link_libraries(${name} PRIVATE adl-test-support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
endfunction()

# A cmocka program named after its first source.
function(adl_test_program result source)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source} ${ARGN})
  adl_as_test_program(${name})
  set(${result} ${name} PARENT_SCOPE)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
