/* The clock, memory and threads of Linux, macOS and WebAssembly. */
#ifndef _WIN32
#include "os/posix.h"

#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static struct timespec timespec_of(double seconds) {
    double whole, fraction = modf(seconds, &whole);
    return (struct timespec){(time_t)whole, (long)(1e9 * fraction)};
}

double efil_os_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void efil_os_sleep(double seconds) {
    struct timespec pause = timespec_of(seconds);
    nanosleep(&pause, NULL);
}

void efil_os_yield(void) { sched_yield(); }

uint64_t efil_os_process_id(void) { return (uint64_t)getpid(); }

const char *efil_os_error_text(char *buffer, size_t size) {
#ifdef __GLIBC__
    return strerror_r(errno, buffer, size);
#else
    return strerror_r(errno, buffer, size) == 0 ? buffer : "unknown error";
#endif
}

bool efil_os_utf16_to_utf8(char *utf16, size_t size, bool big_endian, char *utf8, size_t *written) {
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1) return false;
    size_t room = size / 2 * 3, left = room;
    bool converted = iconv(converter, &utf16, &size, &utf8, &left) != (size_t)-1;
    iconv_close(converter);
    *written = room - left;
    if (!converted) errno = EILSEQ;
    return converted;
}

/* ---- Memory ---- */

size_t efil_posix_memory_limit(uint64_t machine) {
    struct rlimit own;
    if (getrlimit(RLIMIT_AS, &own) == 0 && own.rlim_cur < machine) machine = own.rlim_cur;
    if (getrlimit(RLIMIT_DATA, &own) == 0 && own.rlim_cur < machine) machine = own.rlim_cur;
    return machine < SIZE_MAX ? (size_t)machine : SIZE_MAX;
}

#ifdef __has_feature
#define WATCHES_BLOCK_ENDS __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define WATCHES_BLOCK_ENDS 1
#else
#define WATCHES_BLOCK_ENDS 0
#endif

/* posix_memalign passes by malloc's caches, and took a quarter of the time of a batch of tiny boards. So a
 * block is cut from a larger one, whose address lies just before it. */
void *efil_os_allocate(size_t size) {
    void *whole;
    if (WATCHES_BLOCK_ENDS) return posix_memalign(&whole, EFIL_OS_ALIGNMENT, size) == 0 ? whole : NULL;
    whole = malloc(size + EFIL_OS_ALIGNMENT);
    if (!whole) return NULL;
    void **block = (void **)((char *)whole + EFIL_OS_ALIGNMENT - (uintptr_t)whole % EFIL_OS_ALIGNMENT);
    block[-1] = whole;
    return block;
}

void efil_os_free(void *block) { free(WATCHES_BLOCK_ENDS ? block : ((void **)block)[-1]); }

#ifndef __EMSCRIPTEN__
void *efil_os_map(size_t size) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void efil_os_unmap(void *start, size_t size) { munmap(start, size); }
#endif

void *efil_posix_remap_by_copying(void *start, size_t old_size, size_t size) {
    void *moved = efil_os_map(size);
    if (!moved) return NULL;
    memcpy(moved, start, size < old_size ? size : old_size);
    efil_os_unmap(start, old_size);
    return moved;
}

/* ---- Threads ---- */

static void *run_thread(void *argument) {
    const efil_os_thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

bool efil_os_thread_start(efil_os_thread *thread, void (*run)(void *context), void *context) {
    *thread = (efil_os_thread){.run = run, .context = context};
    int failure = ENOSYS;
    if (EFIL_OS_HAS_THREADS) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, EFIL_OS_STACK_SIZE);
        failure = pthread_create(&thread->handle, &attributes, run_thread, thread);
        pthread_attr_destroy(&attributes);
    }
    if (failure) errno = failure;
    return !failure;
}

void efil_os_thread_join(efil_os_thread *thread) { pthread_join(thread->handle, NULL); }

void efil_os_lock_init(efil_os_lock *lock) { pthread_mutex_init(lock, NULL); }
void efil_os_lock_destroy(efil_os_lock *lock) { pthread_mutex_destroy(lock); }
void efil_os_lock_acquire(efil_os_lock *lock) { pthread_mutex_lock(lock); }
void efil_os_lock_release(efil_os_lock *lock) { pthread_mutex_unlock(lock); }

void efil_os_condition_init(efil_os_condition *condition) {
#ifdef __linux__
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
#else
    pthread_cond_init(condition, NULL);
#endif
}

void efil_os_condition_destroy(efil_os_condition *condition) { pthread_cond_destroy(condition); }
void efil_os_condition_wake_all(efil_os_condition *condition) { pthread_cond_broadcast(condition); }

void efil_os_condition_wait(efil_os_condition *condition, efil_os_lock *lock) {
    pthread_cond_wait(condition, lock);
}

void efil_os_condition_wait_for(efil_os_condition *condition, efil_os_lock *lock, double seconds) {
#ifdef __APPLE__
    struct timespec pause = timespec_of(seconds);
    pthread_cond_timedwait_relative_np(condition, lock, &pause);
#else
    struct timespec until = timespec_of(efil_os_now() + seconds);
    pthread_cond_timedwait(condition, lock, &until);
#endif
}

/* ---- Capturing a FILE ---- */

#ifdef __APPLE__
static int pass_on(void *context, const char *bytes, int size) {
    const efil_os_capture *capture = context;
    capture->receive(capture->context, bytes, (size_t)size);
    return size;
}

bool efil_os_capture_open(efil_os_capture *capture) {
    capture->stream = fwopen(capture, pass_on);
    return capture->stream != NULL;
}
#else
static ssize_t pass_on(void *context, const char *bytes, size_t size) {
    const efil_os_capture *capture = context;
    capture->receive(capture->context, bytes, size);
    return (ssize_t)size;
}

bool efil_os_capture_open(efil_os_capture *capture) {
    capture->stream = fopencookie(capture, "w", (cookie_io_functions_t){.write = pass_on});
    return capture->stream != NULL;
}
#endif

bool efil_os_capture_close(efil_os_capture *capture) { return fclose(capture->stream) == 0; }

#endif
