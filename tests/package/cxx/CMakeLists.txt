cmake_minimum_required(VERSION 3.21)
project(outside LANGUAGES CXX)

find_package(adl 1.0 REQUIRED)
add_executable(with-adl main.cpp)
set_target_properties(with-adl PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(with-adl PRIVATE adl::adl)
