# tests/*/test_*.c test the library, tests/command/test_*.py the command, and tests/fuzz/*.c are fuzzers.

set(EFIL_SHARED_DATA "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "Outside test data; tests skip without it")

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS tests/support/*.c)
add_library(efil_test_support STATIC ${support_sources})
target_include_directories(efil_test_support PUBLIC src tests)
target_link_libraries(efil_test_support PUBLIC efil_static ${EFIL_cmocka_LIBRARY})
if(EFIL_SANITIZE MATCHES thread OR CMAKE_CROSSCOMPILING_EMULATOR MATCHES qemu OR zig_target MATCHES musl)
    target_compile_definitions(efil_test_support PUBLIC EFIL_SLOW_BUILD=1)
endif()
if(NOT WIN32)
    # Otherwise cmocka.h guesses at uintptr_t, wrongly where the C library is not glibc.
    target_compile_definitions(efil_test_support PUBLIC _UINTPTR_T_DEFINED)
endif()

if(EFIL_FUZZ)
    add_programs(fuzz_ tests/fuzz/*.c "efil_static;-fsanitize=fuzzer")
    add_custom_target(fuzzers DEPENDS ${programs})
    # Each starts from tests/fuzz/seeds/NAME, and keeps what it finds in the build folder.
    set(EFIL_FUZZ_SECONDS 8 CACHE STRING "How long each fuzzer's test runs")
    set(EFIL_FUZZ_RUNS 14000 CACHE STRING "The most inputs for each, so that a test repeats; -1 for no limit")
    foreach(program ${programs})
        string(REPLACE fuzz_ "" name ${program})
        file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/corpus/${name})
        add_test(NAME ${program} COMMAND ${program} -seed=1 -max_total_time=${EFIL_FUZZ_SECONDS} -timeout=60
                 -runs=${EFIL_FUZZ_RUNS} corpus/${name} ${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/${name})
        set_tests_properties(${program} PROPERTIES LABELS fuzzer)
    endforeach()
endif()

add_programs("" tests/test_*.c efil_test_support)
foreach(program ${programs})
    add_test(NAME ${program} COMMAND ${program})
    set_tests_properties(${program} PROPERTIES LABELS library ENVIRONMENT EFIL_SHARED=${EFIL_SHARED_DATA})
endforeach()

# The tests that read the outside collection of patterns find it unpacked, since not every system has a tar.
set(corpus ${EFIL_SHARED_DATA}/patterns/corpus.tar.xz)
if(EXISTS ${corpus})
    list(FILTER programs INCLUDE REGEX "_corpus$")
    add_test(NAME unpack_patterns COMMAND ${CMAKE_COMMAND} -E tar xf ${corpus})
    set_tests_properties(unpack_patterns PROPERTIES FIXTURES_SETUP corpus)
    set_tests_properties(${programs} PROPERTIES FIXTURES_REQUIRED corpus)
    set_property(TEST ${programs} APPEND PROPERTY ENVIRONMENT EFIL_CORPUS=${PROJECT_BINARY_DIR}/corpus-full)
endif()

set(environment EFIL=$<TARGET_FILE:efil> EFIL_SHARED=${EFIL_SHARED_DATA} EFIL_SANITIZE=${EFIL_SANITIZE}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command)
if(WIN32 AND CMAKE_CROSSCOMPILING)
    list(APPEND environment EFIL_LAUNCHER=${CMAKE_CROSSCOMPILING_EMULATOR})
endif()
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS tests/command/test_*.py)
foreach(script ${scripts})
    get_filename_component(name ${script} NAME_WE)
    get_filename_component(folder ${script} DIRECTORY)
    add_test(NAME command_${name} COMMAND python3 -B -m unittest ${name} WORKING_DIRECTORY ${folder})
    set_tests_properties(command_${name} PROPERTIES LABELS command ENVIRONMENT "${environment}")
endforeach()
# The longest start first, so that no processor idles at the end.
set_tests_properties(command_test_long_runs test_count PROPERTIES COST 100)
