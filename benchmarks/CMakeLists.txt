# Each .cpp file here is a program, built into <build>/benchmarks.
find_package(benchmark 1.7 CONFIG REQUIRED)
find_package(Eigen3 3.4 CONFIG REQUIRED)

add_library(cellwise_bench_main STATIC support/main.cpp support/peers.cpp)
target_compile_definitions(cellwise_bench_main PRIVATE CELLWISE_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/peers")
target_include_directories(cellwise_bench_main PUBLIC .)
target_link_libraries(cellwise_bench_main PUBLIC cellwise_io benchmark::benchmark Eigen3::Eigen)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    cellwise_program(bench_${name} benchmarks ${name} ${source})
    target_link_libraries(bench_${name} PRIVATE cellwise_bench_main)
endforeach()
