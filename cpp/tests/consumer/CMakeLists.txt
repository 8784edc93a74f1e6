# A project of a user's. With ZDD_SOURCE it builds zdd itself; without, it finds an installed one.
cmake_minimum_required(VERSION 3.20)
project(consumer CXX)

if(ZDD_SOURCE)
  add_subdirectory(${ZDD_SOURCE} zdd)
else()
  find_package(zdd 0.1 REQUIRED)
endif()
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE zdd::zdd)
