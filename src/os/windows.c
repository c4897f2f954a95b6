/* The machine, memory and threads of Windows. */
#ifdef _WIN32
#include "os/win32.h"

#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_PIPE_NOT_CONNECTED:
    case ERROR_NO_DATA: return EPIPE;
    case ERROR_PIPE_BUSY: return EAGAIN;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    case ERROR_INVALID_HANDLE: return EBADF;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER: return EINVAL;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    default: return EIO;
    }
}

bool efil_windows_fail(void) {
    errno = errno_of(GetLastError());
    return false;
}

/* ---- The machine ---- */

void efil_os_allowed_processors(bool allowed[EFIL_OS_MAX_PROCESSORS]) {
    DWORD_PTR own = 1, all;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    for (int i = 0; i < EFIL_OS_MAX_PROCESSORS; i++) allowed[i] = i < 64 && (own >> i & 1);
}

/* A mask covers one group of 64. A process that is not confined within it may use the other groups too. */
int efil_os_processor_count(void) {
    DWORD_PTR own = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    return own == all ? (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS) : __builtin_popcountll(own);
}

double efil_os_processor_quota(void) { return INFINITY; }

size_t efil_os_memory_limit(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
}

double efil_os_now(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

void efil_os_sleep(double seconds) { Sleep(efil_windows_milliseconds(seconds)); }
void efil_os_yield(void) { SwitchToThread(); }
uint64_t efil_os_process_id(void) { return GetCurrentProcessId(); }

const char *efil_os_error_text(char *buffer, size_t size) {
    return strerror_s(buffer, size, errno) == 0 ? buffer : "unknown error";
}

bool efil_os_utf16_to_utf8(char *utf16, size_t size, bool big_endian, char *utf8, size_t *written) {
    if (big_endian) _swab(utf16, utf16, (int)size);
    *written = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (const wchar_t *)utf16,
                                           (int)(size / 2), utf8, (int)(size / 2 * 3), NULL, NULL);
    if (*written && size % 2 == 0) return true;
    errno = EILSEQ;
    return false;
}

/* ---- Memory ---- */

void *efil_os_allocate(size_t size) { return _aligned_malloc(size, EFIL_OS_ALIGNMENT); }
void efil_os_free(void *block) { _aligned_free(block); }

void *efil_os_map(size_t size) { return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE); }

void efil_os_unmap(void *start, size_t size) {
    (void)size;
    VirtualFree(start, 0, MEM_RELEASE);
}

void *efil_os_remap(void *start, size_t old_size, size_t size) {
    void *moved = efil_os_map(size);
    if (!moved) return NULL;
    memcpy(moved, start, size < old_size ? size : old_size);
    efil_os_unmap(start, old_size);
    return moved;
}

/* Large pages need a privilege that users do not have. */
void efil_os_prefer_huge_pages(void *start, size_t size) { (void)start, (void)size; }

/* ---- Threads ---- */

_Static_assert(sizeof(SRWLOCK) == sizeof(efil_os_lock), "a lock is one pointer");
_Static_assert(sizeof(CONDITION_VARIABLE) == sizeof(efil_os_condition), "a condition is one pointer");

static unsigned __stdcall run_thread(void *argument) {
    const efil_os_thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

bool efil_os_thread_start(efil_os_thread *thread, void (*run)(void *context), void *context) {
    *thread = (efil_os_thread){.run = run, .context = context};
    thread->handle = (HANDLE)_beginthreadex(NULL, EFIL_OS_STACK_SIZE, run_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void efil_os_thread_join(efil_os_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void efil_os_lock_init(efil_os_lock *lock) { InitializeSRWLock((SRWLOCK *)lock); }
void efil_os_lock_destroy(efil_os_lock *lock) { (void)lock; }
void efil_os_lock_acquire(efil_os_lock *lock) { AcquireSRWLockExclusive((SRWLOCK *)lock); }
void efil_os_lock_release(efil_os_lock *lock) { ReleaseSRWLockExclusive((SRWLOCK *)lock); }

void efil_os_condition_init(efil_os_condition *condition) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void efil_os_condition_destroy(efil_os_condition *condition) { (void)condition; }

void efil_os_condition_wait(efil_os_condition *condition, efil_os_lock *lock) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void efil_os_condition_wait_for(efil_os_condition *condition, efil_os_lock *lock, double seconds) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock,
                              efil_windows_milliseconds(seconds), 0);
}

void efil_os_condition_wake_all(efil_os_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

#endif
