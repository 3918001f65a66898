# Each file in assignments/ or manual/ is a program, built into the folder of that name under <build>.
function(cellwise_small_programs folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        cellwise_program(${folder}_${name} ${folder} ${name} ${source})
        target_link_libraries(${folder}_${name} PRIVATE cellwise_solver cellwise_io)
        if(name MATCHES "^(readme|patterns|pictures|rules)$")
            cellwise_build_quickly(${folder}_${name} -O0) # so that kernels and writers are tried in a debug build
        else()
            cellwise_build_quickly(${folder}_${name} -Og)
        endif()
    endforeach()
endfunction()

set(CELLWISE_QUICK_BUILD ON) # They are there to be read. The tests and ./dev adopt try the same calls at -O2.
cellwise_small_programs(assignments)
cellwise_check_found(found examples/manual/ ${cellwise_io_packages})
if(found)
    cellwise_small_programs(manual)
endif()
