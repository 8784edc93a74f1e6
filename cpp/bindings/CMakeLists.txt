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

# dd cannot be a dependency, since one of its own has no wheel. So its CUDD is copied.
execute_process(COMMAND ${Python_EXECUTABLE} -c "import importlib.util as u; print(*u.find_spec('dd').submodule_search_locations, end='')"
  OUTPUT_VARIABLE dd ERROR_QUIET)
file(GLOB cudd "${dd}/cudd.*.so")
if(dd AND cudd)
  file(GLOB licences "${dd}/CUDD_LICENSE" "${dd}-*.dist-info/LICENSE")
  install(PROGRAMS ${cudd} DESTINATION zdd/cudd RENAME libcudd.so COMPONENT python)
  install(FILES ${licences} DESTINATION zdd/cudd COMPONENT python)
endif()
