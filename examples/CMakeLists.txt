# Builds the examples against an installed efil: cmake -S examples -B build-examples
cmake_minimum_required(VERSION 3.22)
project(efil_examples C)

find_package(efil 1.0 REQUIRED)
set(LIBRARY efil::efil CACHE STRING "efil::efil or efil::static")

file(GLOB sources *.c)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${LIBRARY})
endforeach()
