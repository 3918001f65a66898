# The programs, which are built into <build>/bin, and the libraries that they share.
find_package(CLI11 2.1 CONFIG REQUIRED)
find_package(fmt 9 CONFIG REQUIRED)

# The commonest headers are parsed once, into a precompiled header. GCC accepts it only with the same definitions, so
# every target here takes its settings from this one.
add_library(cellwise_app_settings INTERFACE)
target_include_directories(cellwise_app_settings INTERFACE .)
target_link_libraries(cellwise_app_settings INTERFACE cellwise_io fmt::fmt)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(cellwise_app_pch OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(cellwise_app_pch PRIVATE cellwise_app_settings)
target_precompile_headers(cellwise_app_pch PRIVATE support/precompiled.hpp)

# cellwise_app_library(<target> <globs>...): its files are compiled as one, so that they share template instances.
function(cellwise_app_library target)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${target} STATIC ${sources})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_precompile_headers(${target} REUSE_FROM cellwise_app_pch)
    target_link_libraries(${target} PUBLIC cellwise_app_settings)
endfunction()

# Flags, questions and plots. No inner loop is here, so it is barely optimised. The linker keeps the first copy of an
# inline function that it meets, so this library must come last: every other one links to it, which puts it there.
cellwise_app_library(cellwise_support support/*.cpp support/compiled/plots.cpp)
target_link_libraries(cellwise_support PRIVATE CLI11::CLI11)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_FLAGS_${build_type} MATCHES "-O[23]")
    target_compile_options(cellwise_support PRIVATE -Og) # Unlike -O0, it can use a header precompiled at -O2.
    if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13) # Newer versions may refuse that header at any other level.
        set_target_properties(cellwise_support PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
    endif()
endif()

# The library calls that are slowest to compile. Life's engines are together, since they share most of their kernels.
cellwise_app_library(cellwise_compiled support/compiled/grid_world.cpp support/compiled/images.cpp
                     support/compiled/pattern_file.cpp support/life/*.cpp)
cellwise_app_library(cellwise_engines support/compiled/stepper.cpp support/compiled/plane.cpp support/compiled/analysis.cpp)
target_link_libraries(cellwise_compiled PUBLIC cellwise_solver cellwise_support)
target_link_libraries(cellwise_engines PUBLIC cellwise_support)

# Drawing, and the window and terminal that show it.
cellwise_app_library(cellwise_screen support/screen/*.cpp support/display/*.cpp)
target_link_libraries(cellwise_screen PUBLIC cellwise_support)
find_package(SDL2 2.0.22 CONFIG QUIET)
find_package(Freetype QUIET)
find_file(CELLWISE_FONT NAMES DejaVuSans.ttf LiberationSans-Regular.ttf NotoSans-Regular.ttf Arial.ttf
          PATHS /usr /usr/local /System/Library/Fonts/Supplemental
          PATH_SUFFIXES fonts share/fonts share/fonts/truetype share/fonts/TTF share/fonts/dejavu
                        share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/truetype/liberation
                        share/fonts/truetype/noto
          DOC "The TrueType or OpenType font of the programs' windows")
if(TARGET SDL2::SDL2 AND TARGET Freetype::Freetype AND EXISTS "${CELLWISE_FONT}")
    target_sources(cellwise_screen PRIVATE support/window/sdl_window.cpp support/window/freetype_font.cpp)
    target_compile_definitions(cellwise_screen PRIVATE CELLWISE_FONT_FILE="${CELLWISE_FONT}")
    target_link_libraries(cellwise_screen PRIVATE SDL2::SDL2 Freetype::Freetype)
else()
    message(STATUS "game_of_life and life_editor will have no window, which needs SDL2, FreeType and CELLWISE_FONT")
    target_sources(cellwise_screen PRIVATE support/window/no_window.cpp)
endif()

# All of the editor but its main(), for tests and benchmarks to drive.
cellwise_app_library(cellwise_editor life_editor/*.cpp)
target_link_libraries(cellwise_editor PUBLIC cellwise_compiled cellwise_engines cellwise_screen)

# cellwise_app(<name> <libraries>...): the program whose main() is in <name>.cpp.
function(cellwise_app name)
    cellwise_program(${name} bin ${name} ${name}.cpp)
    target_precompile_headers(${name} REUSE_FROM cellwise_app_pch)
    target_link_libraries(${name} PRIVATE ${ARGN} cellwise_support)
endfunction()

cellwise_app(polya)
cellwise_app(trainer)
cellwise_app(trainer_stats cellwise_compiled)
cellwise_app(game_of_life cellwise_compiled cellwise_engines cellwise_screen)
cellwise_app(gambler cellwise_solver)
cellwise_app(frozen_lake cellwise_compiled)
cellwise_app(life_census cellwise_compiled cellwise_engines)
cellwise_app(life_editor cellwise_editor)
cellwise_app(life_hunt cellwise_compiled cellwise_engines)
cellwise_app(life_run cellwise_compiled cellwise_engines)

# All of mdp_solve but its main(). Most of it is readers, which run as fast at -O1, and the solver is optimised apart.
file(GLOB sources CONFIGURE_DEPENDS mdp_solve/*.cpp)
add_library(cellwise_mdp_solve STATIC ${sources})
target_link_libraries(cellwise_mdp_solve PUBLIC cellwise_solver cellwise_npz cellwise_support)
cellwise_build_quickly(cellwise_mdp_solve -O1)
set_target_properties(cellwise_mdp_solve PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
cellwise_app(mdp_solve cellwise_mdp_solve)

if(MPI_FOUND)
    cellwise_app(trainer_stats_mpi cellwise::mpi cellwise_compiled)
    cellwise_app(life_run_mpi cellwise::mpi cellwise_compiled)
    cellwise_app(mdp_solve_mpi cellwise::mpi cellwise_mdp_solve)
endif()
