/* Runs a count on a cluster whose ranks are threads, and keeps a clock for each as if it had a core of its
 * own.
 *
 *     bench_cluster_traffic FILE RANKS
 *
 * A rank's clock goes by the processor time that it spends outside the transport, by what it sends, and by
 * when its messages arrive. Prints the count, the leader's clock at the end, that clock when the ranks began
 * to talk, and for all ranks together their processor time after that, their messages and their bytes. */
#include <efil.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The network that is assumed, for each rank. bench/cluster.py has the same. */
static const double LATENCY = 5e-6, SECONDS_PER_MESSAGE = 1e-6, SECONDS_PER_BYTE = 1e-9;

typedef struct letter {
    struct letter *next;
    efil_message message;
    double arrival;
    char bytes[];
} letter;

typedef struct process {
    efil_cluster cluster;
    pthread_t thread;
    pthread_cond_t delivered;
    letter *mailbox, **end, *opened;
    double clock, processor_time, prepared, working, messages, bytes;
    char *count;
} process;

static process *processes;
static efil_board *board;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static double processor_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Reading the processor time is itself slow, so that is done twice and taken off. */
static void enter(process *self) {
    double now = processor_time(), spent = fmax(0, now - self->processor_time - (processor_time() - now));
    self->clock += spent;
    if (self->prepared > 0) self->working += spent;
    pthread_mutex_lock(&lock);
}

static efil_status leave(process *self) {
    pthread_mutex_unlock(&lock);
    self->processor_time = processor_time();
    return EFIL_OK;
}

static void summon(void *context) { (void)context; }

static efil_status send_letter(void *context, int rank, const void *bytes, size_t size) {
    process *self = context, *receiver = &processes[rank];
    enter(self);
    letter *sent = malloc(sizeof *sent + size);
    if (!sent) abort();
    self->clock += SECONDS_PER_MESSAGE + SECONDS_PER_BYTE * (double)size;
    self->messages++;
    self->bytes += (double)size;
    *sent = (letter){NULL, {self->cluster.rank, sent->bytes, size}, self->clock + LATENCY};
    memcpy(sent->bytes, bytes, size);
    *receiver->end = sent;
    receiver->end = &sent->next;
    pthread_cond_signal(&receiver->delivered);
    return leave(self);
}

/* It waits, which suits only a sweep that the ranks share. */
static efil_status receive_letter(void *context, efil_message *message) {
    process *self = context;
    enter(self);
    if (self->prepared == 0) self->prepared = self->clock;
    free(self->opened);
    while (!self->mailbox) pthread_cond_wait(&self->delivered, &lock);
    self->opened = self->mailbox;
    self->mailbox = self->opened->next;
    if (!self->mailbox) self->end = &self->mailbox;
    self->clock = fmax(self->clock, self->opened->arrival) + SECONDS_PER_MESSAGE;
    *message = self->opened->message;
    return leave(self);
}

static void *call(void *context) {
    process *self = context;
    efil_error error;
    self->processor_time = processor_time();
    efil_budget budget = {.threads = 1, .cluster = &self->cluster};
    if (efil_count(board, 0, NULL, &budget, &self->count, &error) != EFIL_OK && !self->cluster.rank)
        fprintf(stderr, "%s\n", error.message);
    enter(self);
    leave(self);
    return NULL;
}

int main(int argc, char **argv) {
    int size = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (size < 1 || efil_board_load(argv[1], NULL, NULL, &board, NULL) != EFIL_OK) return EXIT_FAILURE;
    processes = calloc((size_t)size, sizeof *processes);
    if (!processes) return EXIT_FAILURE;
    for (process *each = processes; each < processes + size; each++) {
        each->cluster =
            (efil_cluster){(int)(each - processes), size, each, summon, send_letter, receive_letter, {0}};
        each->end = &each->mailbox;
        pthread_cond_init(&each->delivered, NULL);
    }
    for (process *each = processes; each < processes + size; each++)
        if (pthread_create(&each->thread, NULL, call, each)) abort();
    double working = 0, messages = 0, bytes = 0;
    for (process *each = processes; each < processes + size; each++) {
        pthread_join(each->thread, NULL);
        working += each->working;
        messages += each->messages;
        bytes += each->bytes;
    }
    if (!processes->count) return EXIT_FAILURE;
    printf("%s %f %f %f %.0f %.0f\n", processes->count, processes->clock, processes->prepared, working,
           messages, bytes);
    return EXIT_SUCCESS;
}
