if(NOT ADL_PROGRAMS)
  return()
endif()

# An example checks its own result, and fails if that is wrong.
get_property(examples DIRECTORY "${PROJECT_SOURCE_DIR}/demos/examples" PROPERTY BUILDSYSTEM_TARGETS)
foreach(example IN LISTS examples)
  add_test(NAME ${example} COMMAND ${example})
endforeach()
