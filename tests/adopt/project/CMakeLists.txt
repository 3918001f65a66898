# Somebody else's project. ROUTE says how it gets cellwise, and FROM says where.
cmake_minimum_required(VERSION 3.25)
project(stranger LANGUAGES CXX)

if(ROUTE STREQUAL "find_package")
    find_package(cellwise 1.0 REQUIRED PATHS ${FROM} NO_DEFAULT_PATH)
elseif(ROUTE STREQUAL "FetchContent")
    include(FetchContent)
    FetchContent_Declare(cellwise GIT_REPOSITORY ${FROM} GIT_TAG main)
    FetchContent_MakeAvailable(cellwise)
else()
    add_subdirectory(${FROM} cellwise)
endif()

add_executable(program ${PROGRAM})
target_link_libraries(program PRIVATE cellwise::cellwise)
