cmake_minimum_required(VERSION 3.21)
project(outside LANGUAGES C)

find_package(adl 1.0 REQUIRED COMPONENTS static)
foreach(library IN ITEMS adl static)
  add_executable(with-${library} main.c)
  target_link_libraries(with-${library} PRIVATE adl::${library})
endforeach()
