add_library(zdd STATIC
  ${PROJECT_SOURCE_DIR}/third_party/cudd/cudd_table.cpp
  add/add.cpp
  add/cudd_manager.cpp
  add/load.cpp
  add/sparseness.cpp
  classes/contrasts.cpp
  classes/groups.cpp
  classes/minimal.cpp
  classes/significant.cpp
  classes/subgroups.cpp
  classes/tarone.cpp
  data/dataset.cpp
  data/discretize.cpp
  data/fimi.cpp
  data/generate.cpp
  data/item_order.cpp
  diagram/algebra.cpp
  diagram/diagram.cpp
  diagram/extremal.cpp
  diagram/family.cpp
  diagram/filter.cpp
  diagram/fold.cpp
  diagram/forest.cpp
  diagram/item_weights.cpp
  diagram/manager.cpp
  diagram/node_store.cpp
  diagram/order.cpp
  diagram/position.cpp
  diagram/weighted_family.cpp
  mining/long_rows.cpp
  mining/mine.cpp
  mining/problem.cpp
  query/by_items.cpp
  query/by_rows.cpp
  query/counted.cpp
  query/covers.cpp
  query/cursor.cpp
  query/patterns.cpp
  query/ranked.cpp
  query/row_stack.cpp
  query/sieve.cpp
  query/spectrum.cpp
  query/text.cpp
  query/top.cpp
  recursive/column_wise.cpp
  recursive/row_wise.cpp
  rules/best_rules.cpp
  rules/count_table.cpp
  rules/fisher.cpp
  rules/marks.cpp
  rules/measures.cpp
  rules/non_redundant.cpp
  rules/ranking.cpp
  rules/recommend.cpp
  rules/rule_cursor.cpp
  rules/rule_set.cpp
  rules/rules.cpp
  rules/strong.cpp
  rules/top.cpp
  runtime/budget.cpp
  runtime/machine.cpp
  runtime/natural.cpp
  runtime/output.cpp
  runtime/quotas.cpp
  runtime/team.cpp
  saved/checksum.cpp
  saved/load.cpp
  saved/save.cpp
  schedule/in_pieces.cpp
  schedule/on_threads.cpp
  search/generators.cpp
  search/query.cpp
)
add_library(zdd::zdd ALIAS zdd)
zdd_configure(zdd)
target_include_directories(zdd PRIVATE . ${PROJECT_SOURCE_DIR}/third_party/cudd)
set_source_files_properties(${PROJECT_SOURCE_DIR}/third_party/cudd/cudd_table.cpp
  PROPERTIES COMPILE_DEFINITIONS ZDD_CUDD_LIBRARY="${ZDD_CUDD_LIBRARY}")
set(standard_headers <algorithm> <chrono> <filesystem> <functional> <map> <memory>
  <mutex> <numeric> <optional> <ranges> <span> <string> <thread> <unordered_map> <variant> <vector>)
target_precompile_headers(zdd PRIVATE ${standard_headers})
# Else a division that may not be needed stays behind a branch, and its loop is not vectorised.
set_source_files_properties(rules/measures.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math
  SKIP_PRECOMPILE_HEADERS ON)
# Without optimisation, most of the time goes to compiling the headers' code again for each file. So
# each folder is then one file, and the private names within a folder must differ.
if(NOT CMAKE_BUILD_TYPE MATCHES "Rel")
  set_target_properties(zdd PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources zdd SOURCES)
  list(REMOVE_ITEM sources classes/subgroups.cpp) # it sees the rules' Side as well as the classes'
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endif()
target_include_directories(zdd INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(zdd PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

# These are compiled once for each instruction set; runtime/simd_begin.hpp says how.
set(vectorised search/search.cpp search/narrower.cpp query/closure_sieve.cpp data/cells.cpp
  data/fimi_scan.cpp rules/dense_rules.cpp rules/row_words.cpp)
set(widest 0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(widest ${ZDD_WIDEST_LEVEL})
  set(intrinsics <immintrin.h>)
endif()
target_compile_definitions(zdd PRIVATE ZDD_WIDEST_LEVEL=${widest})
foreach(level RANGE ${widest})
  add_library(zdd_simd${level} OBJECT ${vectorised})
  zdd_configure(zdd_simd${level})
  target_include_directories(zdd_simd${level} PRIVATE .)
  target_precompile_headers(zdd_simd${level} PRIVATE ${standard_headers} ${intrinsics})
  target_compile_definitions(zdd_simd${level} PRIVATE ZDD_SIMD_LEVEL=${level} ZDD_WIDEST_LEVEL=${widest})
  target_sources(zdd PRIVATE $<TARGET_OBJECTS:zdd_simd${level}>)
endforeach()
