#include "base/machine.h"

#include "base/minmax.h"
#include "os/os.h"

#include <math.h>

/* The rest is left to other programs and to the system's caches. */
enum { MEMORY_PERCENT = 60 };

bool efil_simd_available(efil_simd simd) {
#ifdef EFIL_ONLY_SET
    if (simd > EFIL_SIMD_SCALAR && simd != EFIL_ONLY_SET) return false;
#endif
    switch (simd) {
    case EFIL_SIMD_AUTO:
    case EFIL_SIMD_SCALAR: return true;
#if defined(__x86_64__)
    case EFIL_SIMD_SSE2: return __builtin_cpu_supports("sse2");
    case EFIL_SIMD_AVX2: return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#ifdef EFIL_EMULATE_AVX512
    case EFIL_SIMD_AVX512: return __builtin_cpu_supports("avx2");
#else
    case EFIL_SIMD_AVX512:
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq");
#endif
#elif defined(__wasm_simd128__)
    case EFIL_SIMD_SSE2: return true; /* Emscripten translates it */
#elif defined(__aarch64__)
    case EFIL_SIMD_NEON: return efil_machine_simd() == EFIL_SIMD_NEON;
#endif
    default: return false;
    }
}

efil_simd efil_machine_simd(void) {
#if defined(__aarch64__)
    return EFIL_SIMD_NEON;
#else
    efil_simd simd = EFIL_SIMD_AVX512;
    while (!efil_simd_available(simd)) simd--;
    return simd;
#endif
}

int efil_machine_threads(void) {
    int processors = efil_min(efil_os_processor_count(), (int)EFIL_MAX_THREADS);
    /* Rounded up, since a share of a processor is still worth having. */
    return processors <= 1 ? 1 : (int)fmin(processors, ceil(efil_os_processor_quota()));
}

size_t efil_machine_memory(void) { return efil_os_memory_limit() / 100 * MEMORY_PERCENT; }

void efil_budget_resolve(efil_budget *budget) {
    if (!budget->threads) budget->threads = efil_machine_threads();
    if (!budget->memory) budget->memory = efil_machine_memory();
}
