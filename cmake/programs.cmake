# Settings for our own examples, tests and benchmarks. None of them reaches a project that uses the library.

# Plain -O2, as a user builds it, where CMake's Release would say -O3.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 20)
endif()

if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${CELLWISE_WERROR}>:-Werror>)
endif()

# The libraries behind the io/ headers.
find_package(nlohmann_json 3.11 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(GIF 5 REQUIRED)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
add_library(cellwise_io INTERFACE)
target_include_directories(cellwise_io SYSTEM INTERFACE ${STB_INCLUDE_DIR})
target_link_libraries(cellwise_io INTERFACE cellwise::cellwise nlohmann_json::nlohmann_json ZLIB::ZLIB GIF::GIF)

# cellwise_program(<target> <folder under the build tree> <program name> <sources>...)
function(cellwise_program target folder name)
    add_executable(${target} ${ARGN})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
                                               RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
endfunction()
