# Each .cpp file here is a program, built into <build>/bin.
find_package(CLI11 2.1 CONFIG REQUIRED)
find_package(fmt 9 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(cellwise_support STATIC ${sources})
target_include_directories(cellwise_support PUBLIC .)
target_link_libraries(cellwise_support PUBLIC cellwise_io fmt::fmt PRIVATE CLI11::CLI11)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    cellwise_program(${name} bin ${name} ${source})
    target_link_libraries(${name} PRIVATE cellwise_support)
endforeach()
