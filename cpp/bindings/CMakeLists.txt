find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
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
target_link_libraries(_core PRIVATE zdd::zdd)
install(TARGETS _core DESTINATION zdd COMPONENT python)
