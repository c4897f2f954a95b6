/* Every system call of the library. The posix files hold what linux.c, macos.c and wasm.c have in common, and
 * the windows files stand alone. Each compiles to nothing on another system.
 *
 * Paths are UTF-8. A call that returns false has set errno. */
#ifndef EFIL_OS_OS_H
#define EFIL_OS_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifndef _WIN32
#include <pthread.h>
#endif

/* ---- The machine ---- */

enum { EFIL_OS_MAX_PROCESSORS = 1024 };

/* Marks the processors that this process may run on. */
void efil_os_allowed_processors(bool allowed[EFIL_OS_MAX_PROCESSORS]);
int efil_os_processor_count(void);
/* How many processors' worth of time the process's group may use; infinite if there is no quota. */
double efil_os_processor_quota(void);
/* The least of the machine's memory, its group's limit and the process's own limits. */
size_t efil_os_memory_limit(void);

/* Seconds on a clock that never goes back. */
double efil_os_now(void);
void efil_os_sleep(double seconds);
/* Lets another thread have this processor, if one is waiting for it. */
void efil_os_yield(void);
uint64_t efil_os_process_id(void);
/* What errno means. The text may be in the buffer. */
const char *efil_os_error_text(char *buffer, size_t size);
/* Needs room for 3 bytes for each 2. False if the text is malformed. */
bool efil_os_utf16_to_utf8(char *utf16, size_t size, bool big_endian, char *utf8, size_t *written);

/* ---- Memory: NULL if there is none ---- */

enum { EFIL_OS_ALIGNMENT = 64 };

void *efil_os_allocate(size_t size);
void efil_os_free(void *block);

/* Zeroed memory that costs nothing until it is touched, where the system can do that. */
void *efil_os_map(size_t size);
/* Whole pages that are added are zero. On failure the old mapping stands. */
void *efil_os_remap(void *start, size_t old_size, size_t size);
void efil_os_unmap(void *start, size_t size);
void efil_os_prefer_huge_pages(void *start, size_t size);

/* ---- Threads ---- */

#ifdef __EMSCRIPTEN__
enum { EFIL_OS_HAS_THREADS = 0 };
#else
enum { EFIL_OS_HAS_THREADS = 1 };
#endif

/* Systems' defaults go down to 128 KiB, which the solver and the recursions on trees outgrow. */
enum { EFIL_OS_STACK_SIZE = 8 << 20 };

#ifdef _WIN32
typedef void *efil_os_thread_handle, *efil_os_lock, *efil_os_condition;
#else
typedef pthread_t efil_os_thread_handle;
typedef pthread_mutex_t efil_os_lock;
typedef pthread_cond_t efil_os_condition;
#endif

typedef struct efil_os_thread {
    void (*run)(void *context);
    void *context;
    efil_os_thread_handle handle;
} efil_os_thread;

/* `thread` must stay where it is until it has been joined. */
bool efil_os_thread_start(efil_os_thread *thread, void (*run)(void *context), void *context);
void efil_os_thread_join(efil_os_thread *thread);

void efil_os_lock_init(efil_os_lock *lock);
void efil_os_lock_destroy(efil_os_lock *lock);
void efil_os_lock_acquire(efil_os_lock *lock);
void efil_os_lock_release(efil_os_lock *lock);

void efil_os_condition_init(efil_os_condition *condition);
void efil_os_condition_destroy(efil_os_condition *condition);
/* Either may return early. */
void efil_os_condition_wait(efil_os_condition *condition, efil_os_lock *lock);
void efil_os_condition_wait_for(efil_os_condition *condition, efil_os_lock *lock, double seconds);
void efil_os_condition_wake_all(efil_os_condition *condition);

/* ---- Names of files ---- */

enum { EFIL_OS_PATH_SIZE = 4096 };

typedef struct efil_os_facts {
    bool plain;              /* a file on a disk, and no folder, pipe or device */
    uint64_t size;           /* of a plain file */
    uint64_t device, number; /* together, the same for every name of one file */
} efil_os_facts;

/* Follows links. */
bool efil_os_inspect(const char *path, efil_os_facts *facts);
bool efil_os_inspect_descriptor(int descriptor, efil_os_facts *facts);

static inline bool efil_os_same_plain_file(const efil_os_facts *a, const efil_os_facts *b) {
    return a->plain && b->plain && a->device == b->device && a->number == b->number;
}

/* What writing to a path means, once its links have been followed. */
typedef struct efil_os_target {
    enum { EFIL_OS_NEW_FILE, EFIL_OS_OLD_FILE, EFIL_OS_DEVICE, EFIL_OS_DESCRIPTOR } kind;
    int descriptor;
    char path[EFIL_OS_PATH_SIZE];
    size_t folder_length; /* of the part of `path` before the file's own name */
} efil_os_target;

/* Fails on a file that may not be written. */
bool efil_os_find_target(const char *path, efil_os_target *target);
/* Renames in one step. If `durable`, the new name outlasts a power cut where the file system can do that. */
bool efil_os_replace(const char *path, const efil_os_target *target, bool durable);
bool efil_os_remove(const char *path);
/* True too if it is there already. */
bool efil_os_make_folder(const char *path);

/* ---- Open files: bytes pass unchanged. A zeroed one is closed. ---- */

typedef struct efil_os_file {
    intptr_t handle;
    bool is_open;
    bool may_block;   /* a pipe, a socket or a terminal */
    bool nonblocking; /* its calls return rather than wait */
    uint64_t size;    /* of a plain file; otherwise 0 */
} efil_os_file;

/* While a call is blocked it asks this about every EFIL_OS_WAIT_SECONDS, and fails if the answer is no. */
typedef struct efil_os_patience {
    bool (*keep_waiting)(void *context, double seconds_blocked);
    void *context;
} efil_os_patience;

#define EFIL_OS_WAIT_SECONDS 0.025
/* What is in hand is still written after a limit has come, unless its reader stalls for this long. Longer
 * spares slower readers, and makes an interrupt feel slower. */
#define EFIL_OS_GRACE_SECONDS 0.5

bool efil_os_open_for_reading(const char *path, efil_os_file *file);
/* A device or a named pipe. Fails with EAGAIN while a pipe has no reader. */
bool efil_os_open_device(const char *path, efil_os_file *file);
/* Makes a file that is to take the target's place, with its permissions. The path must be new. */
bool efil_os_create(const char *path, const efil_os_target *target, efil_os_file *file);
/* Closing the file leaves the descriptor open. */
bool efil_os_borrow(int descriptor, bool for_writing, efil_os_file *file);

/* Reads what there is, up to `room` bytes: none only at the end. */
bool efil_os_read(const efil_os_file *file, void *bytes, size_t room, size_t *count,
                  efil_os_patience patience);
/* Writes it all. */
bool efil_os_write(const efil_os_file *file, const void *bytes, size_t size, efil_os_patience patience);
/* Waits until the file is on the disk. */
bool efil_os_sync(const efil_os_file *file);
bool efil_os_close(efil_os_file *file);

/* ---- A FILE for another library to write to ---- */

typedef struct efil_os_capture {
    void (*receive)(void *context, const char *bytes, size_t size);
    void *context;
    FILE *stream;
} efil_os_capture;

/* Opens capture->stream. `receive` has had all its bytes by the time that it is closed. */
bool efil_os_capture_open(efil_os_capture *capture);
bool efil_os_capture_close(efil_os_capture *capture);

#endif
