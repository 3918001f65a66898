# What find_package(cellwise) reads.
cmake_policy(VERSION 3.12...4.4) # in this file only, whatever the user's project asks for
include(CMakeFindDependencyMacro)
include(${CMAKE_CURRENT_LIST_DIR}/cellwise-dependencies.cmake)

find_dependency(Threads)
cellwise_find_boost(cellwise_NOT_FOUND_MESSAGE)
if(cellwise_NOT_FOUND_MESSAGE)
    set(cellwise_FOUND FALSE)
    return()
endif()

# The component io stands for those of cellwise::io.
set(cellwise_wanted ${cellwise_FIND_COMPONENTS})
if(io IN_LIST cellwise_wanted)
    list(APPEND cellwise_wanted ${cellwise_io_bundle})
endif()

# Libraries that were not asked for are looked for only at the end of the user's CMakeLists.txt. By then it has defined
# any targets of its own for them, such as ZLIB::ZLIB, which would otherwise clash with those that a search defines.
foreach(cellwise_component IN LISTS cellwise_io_components)
    if(cellwise_component IN_LIST cellwise_wanted OR CMAKE_VERSION VERSION_LESS 3.19) # too old to defer
        cellwise_find_io_dependency(${cellwise_component})
    else()
        cmake_language(EVAL CODE "cmake_language(DEFER CALL cellwise_find_io_dependency ${cellwise_component})")
    endif()
endforeach()

if(io IN_LIST cellwise_wanted)
    set(cellwise_io_FOUND TRUE)
    foreach(cellwise_component IN LISTS cellwise_io_bundle)
        if(NOT cellwise_${cellwise_component}_FOUND)
            set(cellwise_io_FOUND FALSE)
            set(cellwise_io_NOT_FOUND_MESSAGE "${cellwise_${cellwise_component}_NOT_FOUND_MESSAGE}")
        endif()
    endforeach()
endif()

# MPI is slow to find, so it is looked for only on request.
if(mpi IN_LIST cellwise_wanted)
    find_package(MPI 3 QUIET COMPONENTS CXX)
    set(cellwise_mpi_FOUND ${MPI_CXX_FOUND})
    set(cellwise_mpi_NOT_FOUND_MESSAGE "cellwise::mpi needs MPI 3 or later (mpi-default-dev on Debian), which was not found")
endif()

foreach(cellwise_component IN LISTS cellwise_FIND_COMPONENTS)
    if(cellwise_FIND_REQUIRED_${cellwise_component} AND NOT cellwise_${cellwise_component}_FOUND)
        set(cellwise_FOUND FALSE)
        set(cellwise_NOT_FOUND_MESSAGE "${cellwise_${cellwise_component}_NOT_FOUND_MESSAGE}")
        if(NOT cellwise_component IN_LIST cellwise_io_components AND NOT cellwise_component MATCHES "^(io|mpi)$")
            list(JOIN cellwise_io_components ", " cellwise_NOT_FOUND_MESSAGE)
            string(PREPEND cellwise_NOT_FOUND_MESSAGE "cellwise has no component ${cellwise_component}. It has mpi, io, ")
        endif()
        return()
    endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/cellwise-targets.cmake)
