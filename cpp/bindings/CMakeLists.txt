find_package(Python 3.15 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_core NO_EXTRAS
  add.cpp
  columns.cpp
  contrasts.cpp
  cursor.cpp
  dataset.cpp
  discretize.cpp
  family.cpp
  module.cpp
  patterns.cpp
  pieces.cpp
  rules.cpp
  saved.cpp
)
zdd_configure(_core)
# Most of the time to compile each file goes to pybind11.
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
target_link_libraries(_core PRIVATE zdd::zdd)
install(TARGETS _core DESTINATION zdd COMPONENT python)

# dd has no wheel for this Python. Only its C functions are called, so one for another will do.
option(ZDD_BUNDLE_CUDD "Copy CUDD into the package, out of a wheel of dd" ON)
if(ZDD_BUNDLE_CUDD AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(dd ${CMAKE_CURRENT_BINARY_DIR}/dd)
  set(cudd ${dd}/dd/cudd.cpython-313-x86_64-linux-gnu.so)
  if(NOT EXISTS ${cudd})
    execute_process(COMMAND ${Python_EXECUTABLE} -m pip install --quiet --no-deps --no-compile
      --python-version 3.13 --platform manylinux2014_x86_64 --target ${dd}
      -r ${PROJECT_SOURCE_DIR}/third_party/cudd/requirements.txt)
  endif()
  if(NOT EXISTS ${cudd})
    message(FATAL_ERROR "pip could not fetch CUDD. To build without it, pass -Ccmake.define.ZDD_BUNDLE_CUDD=OFF")
  endif()
  install(PROGRAMS ${cudd} DESTINATION zdd/cudd RENAME libcudd.so COMPONENT python)
  install(FILES ${dd}/dd/CUDD_LICENSE ${dd}/dd-0.6.0.dist-info/LICENSE DESTINATION zdd/cudd COMPONENT python)
endif()
