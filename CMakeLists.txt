cmake_minimum_required(VERSION 3.20)
project(zdd VERSION 0.1.0 LANGUAGES CXX)

option(ZDD_BUILD_EXAMPLES "Build the programs in cpp/examples" OFF)
option(ZDD_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)
set(ZDD_CUDD_LIBRARY "" CACHE FILEPATH "A CUDD 3.0 shared library to open at run time")

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(Threads REQUIRED)

# The settings of every target that this project compiles.
function(zdd_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${ZDD_WARNINGS_AS_ERRORS}>:-Werror>)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

add_subdirectory(cpp/src)
if(SKBUILD)
  add_subdirectory(cpp/bindings)
endif()
if(ZDD_BUILD_EXAMPLES)
  add_subdirectory(cpp/examples)
endif()
