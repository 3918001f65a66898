# Settings for our own examples, tests and benchmarks. None of them reaches a project that uses the library.

# Plain -O2 with assertions, as a user builds it, where CMake's Release would say -O3 -DNDEBUG.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3 -DNDEBUG" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 20)
endif()

if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${CELLWISE_WERROR}>:-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_compile_options(--param=ggc-min-heapsize=1048576) # Collecting garbage below 1 GB takes a tenth of the time.
endif()

# The solver's code that is the same for every model, compiled once for the programs and tests that link this.
file(CONFIGURE OUTPUT solver.cpp CONTENT "#include <cellwise/mdp/solver_source.hpp>\n")
add_library(cellwise_solver STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/solver.cpp)
target_compile_definitions(cellwise_solver PUBLIC CELLWISE_SEPARATE_SOLVER)
target_link_libraries(cellwise_solver PUBLIC cellwise::cellwise)

# The libraries behind the io/ headers, as far as they are installed.
set(cellwise_io_packages ZLIB nlohmann_json stb GIF) # in the order of cellwise_io_bundle
add_library(cellwise_io INTERFACE)
target_link_libraries(cellwise_io INTERFACE cellwise::cellwise)
foreach(component package IN ZIP_LISTS cellwise_io_bundle cellwise_io_packages)
    set(${package}_FOUND ${cellwise_${component}_FOUND})
    if(${package}_FOUND)
        target_link_libraries(cellwise_io INTERFACE cellwise::${component})
    endif()
endforeach()

# cellwise_check_found(<result> <part> <packages>...): whether the part can be built. If not, it says what is missing.
function(cellwise_check_found result part)
    set(missing "")
    foreach(package IN LISTS ARGN)
        if(NOT DEFINED ${package}_FOUND)
            find_package(${package} CONFIG QUIET)
        endif()
        if(NOT ${package}_FOUND)
            list(APPEND missing ${package})
        endif()
    endforeach()
    list(JOIN missing ", " missing)
    if(NOT missing)
        set(${result} TRUE PARENT_SCOPE)
    elseif(CELLWISE_REQUIRE_ALL)
        message(FATAL_ERROR "Cannot build ${part} without: ${missing}")
    else()
        message(WARNING "Leaving out ${part}. Not found: ${missing}. On Debian, ./dev test installs them.")
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()

# A program that links this has io/model_npz.hpp, and CELLWISE_HAS_NPZ, if libzip is installed. It builds either way.
add_library(cellwise_npz INTERFACE)
set(libzip_FOUND ${cellwise_model_npz_FOUND})
if(libzip_FOUND)
    target_link_libraries(cellwise_npz INTERFACE cellwise::model_npz)
    target_compile_definitions(cellwise_npz INTERFACE CELLWISE_HAS_NPZ)
elseif(NOT CMAKE_DISABLE_FIND_PACKAGE_libzip)
    cellwise_check_found(found "the reading of .npz files" libzip)
endif()

# MPI is optional too. Our programs use only its C interface.
set(MPI_FOUND FALSE)
if(CELLWISE_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI 3 QUIET COMPONENTS CXX)
    cellwise_check_found(found "the MPI programs and tests" MPI)
endif()

# cellwise_add_if_found(<folder> <packages>...): installing the library needs Boost alone, so the rest is optional.
function(cellwise_add_if_found folder)
    cellwise_check_found(found ${folder}/ ${ARGN})
    if(found)
        add_subdirectory(${folder})
    endif()
endfunction()

# cellwise_program(<target> <folder under the build tree> <program name> <sources>...)
function(cellwise_program target folder name)
    add_executable(${target} ${ARGN})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
                                               RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
endfunction()

# cellwise_build_quickly(<target> <optimisation flag>): with CELLWISE_QUICK_BUILD, optimises the target less, and gives
# it the apps' precompiled header if there is one. g++ cannot use that at -O0, and newer ones only at -O2.
function(cellwise_build_quickly target level)
    if(NOT CELLWISE_QUICK_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT CMAKE_BUILD_TYPE STREQUAL "Release")
        return()
    endif()
    target_compile_options(${target} PRIVATE ${level})
    # These rest on the optimiser's analysis, and raise false alarms in libstdc++ below -O2.
    target_compile_options(${target} PRIVATE -Wno-maybe-uninitialized -Wno-array-bounds -Wno-stringop-overflow
                                             -Wno-stringop-overread)
    if(TARGET cellwise_app_pch AND NOT level STREQUAL "-O0" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        target_link_libraries(${target} PRIVATE cellwise_app_settings)
        target_precompile_headers(${target} REUSE_FROM cellwise_app_pch)
    endif()
endfunction()
