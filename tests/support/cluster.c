#include "support/cluster.h"

#include "os/os.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

typedef struct letter {
    struct letter *next;
    efil_message message;
    char bytes[];
} letter;

typedef struct process {
    efil_cluster cluster;
    letter *mailbox, *opened;
    efil_os_thread thread;
    void (*call)(void *context, const efil_cluster *cluster);
    void *context;
} process;

static process processes[MOST_RANKS];
static efil_os_lock post_lock;
static atomic_bool summoned, leader_left;
static atomic_int followers_left;

static void summon(void *context) {
    (void)context;
    summoned = true;
}

static efil_status send_letter(void *context, int receiver, const void *bytes, size_t size) {
    const process *sender = context;
    letter *sent = malloc(sizeof *sent + size), **end = &processes[receiver].mailbox;
    if (!sent) return EFIL_OUT_OF_MEMORY;
    *sent = (letter){NULL, {sender->cluster.rank, sent->bytes, size}};
    memcpy(sent->bytes, bytes, size);
    efil_os_lock_acquire(&post_lock);
    while (*end) end = &(*end)->next;
    *end = sent;
    efil_os_lock_release(&post_lock);
    return EFIL_OK;
}

static efil_status receive_letter(void *context, efil_message *message) {
    process *receiver = context;
    free(receiver->opened);
    bool had_left = leader_left;
    efil_os_lock_acquire(&post_lock);
    receiver->opened = receiver->mailbox;
    if (receiver->opened) receiver->mailbox = receiver->opened->next;
    efil_os_lock_release(&post_lock);
    if (!receiver->opened) return had_left ? EFIL_CANCELLED : EFIL_NO;
    *message = receiver->opened->message;
    return EFIL_OK;
}

static void follow(void *argument) {
    process *self = argument;
    while (!summoned && !leader_left) efil_os_sleep(1e-4);
    self->call(self->context, &self->cluster);
    followers_left--;
}

bool followers_have_gone(void) { return !followers_left; }

void run_on_cluster(int size, void (*call)(void *context, const efil_cluster *cluster), void *context) {
    if (size > 1 && !EFIL_OS_HAS_THREADS) skip();
    efil_os_lock_init(&post_lock);
    summoned = leader_left = false;
    followers_left = size - 1;
    for (int rank = 0; rank < size; rank++)
        processes[rank] = (process){.cluster = {.rank = rank,
                                                .size = size,
                                                .context = &processes[rank],
                                                .summon = summon,
                                                .send = send_letter,
                                                .receive = receive_letter},
                                    .call = call,
                                    .context = context};
    for (int rank = 1; rank < size; rank++)
        assert_true(efil_os_thread_start(&processes[rank].thread, follow, &processes[rank]));
    call(context, &processes[0].cluster);
    leader_left = true;
    for (int rank = 1; rank < size; rank++) efil_os_thread_join(&processes[rank].thread);
    efil_message unread;
    for (int rank = 0; rank < size; rank++)
        while (receive_letter(&processes[rank], &unread) == EFIL_OK) continue;
    efil_os_lock_destroy(&post_lock);
}
