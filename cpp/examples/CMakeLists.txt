add_executable(top_closed top_closed.cpp)
target_link_libraries(top_closed PRIVATE zdd::zdd)

add_executable(fimi_miner fimi_miner.cpp)
target_link_libraries(fimi_miner PRIVATE zdd::zdd)
