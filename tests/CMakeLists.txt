find_package(doctest 2.4 CONFIG REQUIRED)

add_library(cellwise_test_main STATIC support/doctest.cpp support/main.cpp) # A program may have its own main().
target_include_directories(cellwise_test_main PUBLIC .)
target_compile_definitions(cellwise_test_main PUBLIC CELLWISE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
                                                     DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(cellwise_test_main PUBLIC cellwise::cellwise doctest::doctest)
cellwise_build_quickly(cellwise_test_main -O0)

# cellwise_test_program(<name> <optimisation in a quick build> <libraries>...)
# Its files are compiled as one, so that they share the library's template instances.
function(cellwise_test_program name level)
    cellwise_program(test_${name} tests test_${name})
    set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(test_${name} PRIVATE ${ARGN} cellwise_test_main)
    cellwise_build_quickly(test_${name} ${level})
endfunction()

# cellwise_test_folder(<program> <folder> <packages>...): adds the folder's files to the program, as one CTest test.
function(cellwise_test_folder name folder)
    cellwise_check_found(found tests/${folder}/ ${ARGN})
    if(found)
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        target_sources(test_${name} PRIVATE ${sources})
        list(TRANSFORM sources REPLACE ".*/" "*/${folder}/")
        list(JOIN sources "," filter)
        add_test(NAME ${folder} COMMAND test_${name} --source-file=${filter})
        set_tests_properties(${folder} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
    endif()
endfunction()

cellwise_test_program(core -Og)
foreach(folder detail grid random)
    cellwise_test_folder(core ${folder})
endforeach()

cellwise_test_program(walk -O1 cellwise_solver)
cellwise_test_folder(walk walk)
cellwise_test_folder(walk combined)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_FLAGS MATCHES "sanitize=address")
    target_compile_options(test_walk PRIVATE -fsanitize-address-outline-instrumentation) # It compiles a sixth faster.
endif()

cellwise_test_program(mdp -O1 cellwise_solver)
cellwise_test_folder(mdp mdp)
foreach(program test_walk test_mdp) # Otherwise Boost 1.74's big numbers name std::unary_function, which libc++ has dropped.
    target_compile_definitions(${program} PRIVATE BOOST_NO_CXX98_FUNCTION_BASE=)
endforeach()

cellwise_test_program(life -O1)
foreach(folder life life/plane life/pattern life/analysis life/rules)
    cellwise_test_folder(life ${folder})
endforeach()

set(CELLWISE_QUICK_BUILD ON) # The rest have no kernels, and the apps build the same readers and writers optimised.
cellwise_test_program(io -O0 cellwise_solver cellwise_io cellwise_npz)
target_compile_options(test_io PRIVATE $<$<CXX_COMPILER_ID:Clang>:-O0>) # With sanitizers, -O1 takes minutes.
cellwise_test_folder(io io)
cellwise_test_folder(io io/array)
cellwise_test_folder(io io/pattern ZLIB)
cellwise_test_folder(io io/rule)
cellwise_test_folder(io io/model nlohmann_json)
cellwise_test_folder(io io/picture ZLIB GIF stb)
if(libzip_FOUND)
    cellwise_test_folder(io io/npz)
endif()

cellwise_check_found(found "the test that includes every header" ${cellwise_io_packages})
if(found AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize") # Nothing here is run, so a sanitizer would see nothing.
    # One object with every header in it is linked twice, which fails for a definition that lacks `inline`.
    list(TRANSFORM cellwise_headers REPLACE ".*/include/(cellwise/.*)" "#include <\\1>\n" OUTPUT_VARIABLE includes)
    if(NOT libzip_FOUND)
        list(FILTER includes EXCLUDE REGEX npz)
    endif()
    if(NOT MPI_FOUND)
        list(FILTER includes EXCLUDE REGEX cellwise/mpi)
    endif()
    string(JOIN "" includes ${includes})
    file(CONFIGURE OUTPUT every_header.cpp CONTENT "${includes}")
    file(CONFIGURE OUTPUT empty_main.cpp CONTENT "int main() {}\n")
    add_library(every_header OBJECT ${CMAKE_CURRENT_BINARY_DIR}/every_header.cpp)
    target_link_libraries(every_header PUBLIC cellwise_io cellwise_npz $<$<BOOL:${MPI_FOUND}>:cellwise::mpi>)
    cellwise_build_quickly(every_header -Og)
    target_compile_options(every_header PRIVATE $<$<CXX_COMPILER_ID:Clang>:-O0>)
    cellwise_program(link_twice tests link_twice ${CMAKE_CURRENT_BINARY_DIR}/empty_main.cpp)
    target_link_libraries(link_twice PRIVATE every_header)
    target_link_options(link_twice PRIVATE $<TARGET_OBJECTS:every_header>)
endif()

if(MPI_FOUND)
    cellwise_test_program(mpi -Og cellwise_solver cellwise::mpi)
    file(GLOB sources CONFIGURE_DEPENDS mpi/*.cpp)
    target_sources(test_mpi PRIVATE ${sources})
    set_target_properties(test_mpi PROPERTIES OUTPUT_NAME under_mpirun)
    foreach(processes 1 2 3)
        add_test(NAME mpi/${processes} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/support/mpirun.sh ${MPIEXEC_EXECUTABLE}
                                               ${processes} $<TARGET_FILE:test_mpi> --no-colors)
        set_tests_properties(mpi/${processes} PROPERTIES PROCESSORS ${processes} TIMEOUT 300)
    endforeach()
endif()

add_subdirectory(released)

# The rest runs programs from shell scripts, so it needs a build for this machine.
if(NOT TARGET cellwise_support OR CMAKE_CROSSCOMPILING)
    return()
endif()

cellwise_test_program(apps -Og cellwise_editor)
cellwise_test_folder(apps examples/support)
cellwise_test_folder(apps examples/editor)

file(GLOB scripts CONFIGURE_DEPENDS examples/*.sh)
if(NOT MPI_FOUND)
    list(FILTER scripts EXCLUDE REGEX "/mpi[.]sh$")
endif()
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME programs/${name} COMMAND bash ${script} ${PROJECT_BINARY_DIR}/bin ${MPIEXEC_EXECUTABLE})
    set_tests_properties(programs/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()

add_test(NAME assignments COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/assignments.sh ${PROJECT_BINARY_DIR}/assignments)

# Each program that the README or the manual quotes must print its .out file.
set(manual ${PROJECT_SOURCE_DIR}/examples/manual)
file(GLOB sources CONFIGURE_DEPENDS ${manual}/*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    set(launcher "")
    if(name MATCHES "_mpi$")
        set(launcher bash ${CMAKE_CURRENT_SOURCE_DIR}/support/mpirun.sh ${MPIEXEC_EXECUTABLE} 2)
    endif()
    if(TARGET manual_${name} OR NOT launcher)
        add_test(NAME manual/${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/support/run_manual.sh ${manual}/${name}.out
                                             ${launcher} $<TARGET_FILE:manual_${name}>)
    endif()
endforeach()
