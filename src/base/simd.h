/* One source for every instruction set.
 *
 * A file named *_simd.c is compiled once for each set, with EFIL_SIMD_SUFFIX naming it and EFIL_VECTOR_BITS
 * giving its width. It names what it exports with EFIL_SIMD_NAME and computes on efil_vector (vector.h). Its
 * header declares every variant with EFIL_SIMD_DECLARE, and callers choose one with EFIL_SIMD_PICK. */
#ifndef EFIL_BASE_SIMD_H
#define EFIL_BASE_SIMD_H

#include <efil/base.h>

#define EFIL_PASTE(name, suffix) name##_##suffix
#define EFIL_JOIN(name, suffix) EFIL_PASTE(name, suffix)
#define EFIL_SIMD_NAME(name) EFIL_JOIN(name, EFIL_SIMD_SUFFIX)

/* `type` is a function type, or `extern const` and a table's type. `simd` is a job's budget.simd. */
#if defined(EFIL_ONLY_SET)
#define EFIL_SIMD_DECLARE(type, name) type name##_scalar, EFIL_JOIN(name, EFIL_ONLY_SUFFIX)
#define EFIL_SIMD_PICK(name, simd)                                                                           \
    ((simd) == EFIL_ONLY_SET ? &EFIL_JOIN(name, EFIL_ONLY_SUFFIX) : &name##_scalar)
#elif defined(__x86_64__)
#define EFIL_SIMD_DECLARE(type, name) type name##_scalar, name##_sse2, name##_avx2, name##_avx512
#define EFIL_SIMD_PICK(name, simd)                                                                           \
    ((simd) == EFIL_SIMD_AVX512 ? &name##_avx512                                                             \
     : (simd) == EFIL_SIMD_AVX2 ? &name##_avx2                                                               \
     : (simd) == EFIL_SIMD_SSE2 ? &name##_sse2                                                               \
                                : &name##_scalar)
#elif defined(__wasm_simd128__)
/* WebAssembly's vectors go by the name of SSE2, whose intrinsics Emscripten translates. */
#define EFIL_SIMD_DECLARE(type, name) type name##_scalar, name##_sse2
#define EFIL_SIMD_PICK(name, simd) ((simd) == EFIL_SIMD_SSE2 ? &name##_sse2 : &name##_scalar)
#elif defined(__aarch64__)
#define EFIL_SIMD_DECLARE(type, name) type name##_scalar, name##_neon
#define EFIL_SIMD_PICK(name, simd) ((simd) == EFIL_SIMD_NEON ? &name##_neon : &name##_scalar)
#else
#define EFIL_SIMD_DECLARE(type, name) type name##_scalar
#define EFIL_SIMD_PICK(name, simd) ((void)(simd), &name##_scalar)
#endif

#endif
