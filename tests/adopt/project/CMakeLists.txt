# Somebody else's project. ROUTE says how it gets cellwise, and FROM says where. It builds PROGRAM, linked to LINK.
cmake_minimum_required(VERSION 3.25)
project(stranger LANGUAGES CXX)

if(ROUTE STREQUAL "find_package")
    find_package(cellwise 1.0 REQUIRED COMPONENTS ${COMPONENTS} PATHS ${FROM} NO_DEFAULT_PATH)
elseif(ROUTE STREQUAL "FetchContent")
    include(FetchContent)
    FetchContent_Declare(cellwise GIT_REPOSITORY ${FROM} GIT_TAG main)
    FetchContent_MakeAvailable(cellwise)
else()
    if(LINK STREQUAL "cellwise::mpi")
        find_package(MPI REQUIRED)
    endif()
    add_subdirectory(${FROM} cellwise)
endif()

# A project may go on to build its own copy of a library that cellwise can use, unless it asked for that component.
if(NOT COMPONENTS)
    add_library(own_json INTERFACE)
    add_library(nlohmann_json::nlohmann_json ALIAS own_json)
endif()

add_executable(program ${PROGRAM})
target_link_libraries(program PRIVATE ${LINK})
