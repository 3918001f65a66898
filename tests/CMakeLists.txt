find_package(doctest 2.4 CONFIG REQUIRED)

add_library(cellwise_test_main STATIC support/main.cpp)
target_include_directories(cellwise_test_main PUBLIC .)
target_compile_definitions(cellwise_test_main PUBLIC CELLWISE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
                                                     DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(cellwise_test_main PUBLIC cellwise::cellwise doctest::doctest)

# A folder's files are compiled as one, so that they share the library's template instances.
function(cellwise_test_folder folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(sources)
        string(REPLACE "/" "_" name test_${folder})
        cellwise_program(${name} tests ${name} ${sources})
        set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
        target_link_libraries(${name} PRIVATE cellwise_test_main ${ARGN})
        add_test(NAME ${folder} COMMAND ${name})
    endif()
endfunction()

foreach(folder detail grid random walk life life/plane life/pattern mdp combined)
    cellwise_test_folder(${folder})
endforeach()
foreach(folder io io/pattern io/model io/picture)
    cellwise_test_folder(${folder} cellwise_io)
endforeach()

# The programs that the README and the manual quote. Each must print its .out file.
file(GLOB sources CONFIGURE_DEPENDS ../examples/manual/*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    cellwise_program(manual_${name} manual ${name} ${source})
    target_link_libraries(manual_${name} PRIVATE cellwise_io)
    add_test(NAME manual/${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/support/run_manual.sh
                                         $<TARGET_FILE:manual_${name}> ${PROJECT_SOURCE_DIR}/examples/manual/${name}.out)
endforeach()

if(CELLWISE_EXAMPLES)
    cellwise_test_folder(examples/support cellwise_support)
    file(GLOB scripts CONFIGURE_DEPENDS examples/*.sh)
    foreach(script IN LISTS scripts)
        cmake_path(GET script STEM name)
        add_test(NAME examples/${name} COMMAND bash ${script} ${PROJECT_BINARY_DIR}/bin)
        set_tests_properties(examples/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
    endforeach()
endif()
