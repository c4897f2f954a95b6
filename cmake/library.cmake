# libefil, static and shared, from one set of objects.

file(GLOB_RECURSE plain_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
# What acts on the whole process belongs to the command.
list(FILTER plain_sources EXCLUDE REGEX "/src/os/process/")
set(simd_sources ${plain_sources})
list(FILTER simd_sources INCLUDE REGEX "_simd\\.c$")
list(FILTER plain_sources EXCLUDE REGEX "_simd\\.c$")

add_library(efil_plain OBJECT ${plain_sources})
target_include_directories(efil_plain PRIVATE include src)
# A public call defined without its header in sight would not be exported.
target_compile_options(efil_plain PRIVATE $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
set(efil_objects $<TARGET_OBJECTS:efil_plain>)

# Compiles every *_simd.c for one instruction set; src/base/simd.h picks among them at run time.
macro(add_instruction_set name bits)
    if(NOT EFIL_ONLY_SIMD OR "${name}" MATCHES "scalar|${EFIL_ONLY_SIMD}")
        add_library(efil_${name} OBJECT ${simd_sources})
        target_include_directories(efil_${name} PRIVATE include src)
        target_compile_definitions(efil_${name} PRIVATE EFIL_SIMD_SUFFIX=${name} EFIL_VECTOR_BITS=${bits})
        target_compile_options(efil_${name} PRIVATE -Wno-psabi ${ARGN})
        list(APPEND efil_objects $<TARGET_OBJECTS:efil_${name}>)
    endif()
endmacro()

# The fuzzers are for what reads input. Instrumenting the other kernels would take most of their build, and the
# sanitized tests check those.
if(EFIL_FUZZ)
    set(kernels ${simd_sources})
    list(FILTER kernels EXCLUDE REGEX "/src/(board|formats|io|picture)/")
    set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
elseif(EFIL_SANITIZE MATCHES address)
    # With its checks, optimising these unrolled kernels takes far longer than their tests do.
    set(kernels ${simd_sources})
    list(FILTER kernels INCLUDE REGEX "/src/(forward|objects|solve/beliefs)/")
    set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS -O1)
endif()

add_instruction_set(scalar 64)
if(EMSCRIPTEN)
    add_instruction_set(sse2 128)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt -mlzcnt -mfma)
    if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        # There gcc aligns the stack to only 16 bytes, yet spills wider vectors with aligned moves.
        list(APPEND avx2_flags -Wa,-muse-unaligned-vector-move)
    endif()
    add_instruction_set(sse2 128)
    add_instruction_set(avx2 256 ${avx2_flags})
    if(EFIL_EMULATE_AVX512)
        add_instruction_set(avx512 512 ${avx2_flags})
    else()
        add_instruction_set(avx512 512 ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl
                            ${EFIL_AVX512_OPTIONS})
    endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    add_instruction_set(neon 128)
endif()

add_library(efil_static STATIC ${efil_objects})
set(efil_libraries efil_static)
if(EFIL_SHARED_LIBRARY)
    add_library(efil_shared SHARED ${efil_objects})
    list(APPEND efil_libraries efil_shared)
    set_target_properties(efil_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    if(APPLE)
        target_link_options(efil_shared PRIVATE LINKER:-exported_symbol,_efil_*)
    else()
        target_link_options(efil_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/package/exports.map)
    endif()
endif()

library_files(files ${efil_dependencies})
foreach(library ${efil_libraries})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME efil)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    foreach(file name IN ZIP_LISTS files efil_dependencies)
        target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:${file}> $<INSTALL_INTERFACE:${name}>)
    endforeach()
    target_link_libraries(${library} PRIVATE ${efil_system_libraries})
    if(NOT EMSCRIPTEN)
        # So that a project in C alone can link it. Emscripten adds the C++ runtime only when it links as C++.
        set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
    endif()
endforeach()
