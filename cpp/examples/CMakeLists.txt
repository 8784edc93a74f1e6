add_executable(top_closed top_closed.cpp)
target_link_libraries(top_closed PRIVATE zdd::zdd)
