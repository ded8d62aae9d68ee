# Each NAME.c is a program, adl-example-NAME, with the kernels of NAME.cl if there is one.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  string(REPLACE "_" "-" program "adl-example-${name}")
  add_executable(${program} "${source}")
  adl_strict(${program})
  target_link_libraries(${program} PRIVATE adl::adl)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl")
    adl_embed_kernels(${program} "${CMAKE_CURRENT_SOURCE_DIR}" ${name}.cl)
  endif()
endforeach()

target_link_libraries(adl-example-existing-opencl PRIVATE OpenCL::OpenCL)
