/* Any bytes as a checkpoint that a count resumes from. The first byte says how much of a sound file to put
 * around the rest, so that the fuzzer gets past the checksums and the fingerprint to the plan, the parts,
 * their bookmarks and a snapshot. Its top bit asks for two generations.
 */
#include "distribute/checkpoint.h"

#include <efil.h>
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

static const char FIRST_LINE[] = "efil checkpoint 1\n", IN_HAND_LINE[] = "efil checkpoint 3\n";
static const char *const RULES[] = {"B3/S23:P5,6", "B3/S23:T5,6", "B3/S23:K5*,6", "B3/S23:S6"};
enum { BOARDS = sizeof RULES / sizeof *RULES, FIRST_LINE_SIZE = sizeof FIRST_LINE - 1 };
enum { AS_THE_FILE, AS_THE_JOBS, AS_ONE_JOB, AS_THE_PARTS, AS_THE_SNAPSHOT, WRAPPINGS };
enum { DEEPER = 0x80 };

static char path[] = "/tmp/efil-fuzz-XXXXXX";
static efil_board *boards[BOARDS];
/* By board and depth: a job as it is saved, up to its first part. */
static efil_bytes planned[BOARDS][2];

static efil_status count_from_file(const efil_board *board, int deeper) {
    efil_budget budget = {.threads = 1, .seconds = 0.2, .memory = 256 << 20};
    EFIL_TRY(efil_checkpoint_open(path, &budget.checkpoint, NULL));
    char *count = NULL;
    efil_status status = efil_count_ancestors(board, deeper ? 2 : 1, 1, NULL, &budget, &count, NULL);
    efil_count_free(count);
    efil_checkpoint_close(budget.checkpoint, NULL);
    return status;
}

static void read_planned_job(efil_bytes *job_bytes) {
    efil_job job;
    efil_checkpoint *checkpoint;
    efil_job_start(&job, NULL, NULL);
    if (efil_checkpoint_open(path, &checkpoint, NULL) != EFIL_OK || !checkpoint->count) abort();
    efil_span fields = efil_span_of(checkpoint->jobs);
    for (int i = 0; i < 2; i++) {
        efil_unpack_number(&fields);
        efil_unpack_string(&fields);
    }
    efil_bytes_append(job_bytes, checkpoint->jobs->data, checkpoint->jobs->size - fields.size, &job);
    efil_checkpoint_close(checkpoint, NULL);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    close(mkstemp(path));
    for (int i = 0; i < BOARDS; i++) {
        if (efil_soup(3, 3, 0.3, 1, &(efil_overrides){.rule = RULES[i]}, NULL, &boards[i], NULL) != EFIL_OK)
            abort();
        for (int deeper = 0; deeper < 2; deeper++) {
            unlink(path);
            count_from_file(boards[i], deeper);
            read_planned_job(&planned[i][deeper]);
        }
    }
    return 0;
}

static void seal(efil_bytes *bytes, size_t start, efil_job *job) {
    uint32_t checksum =
        htole32((uint32_t)crc32_z(0, (const Bytef *)bytes->data + start, bytes->size - start));
    efil_bytes_append(bytes, &checksum, sizeof checksum, job);
}

static void wrap(efil_span content, int wrapping, efil_span sound, efil_job *job, efil_bytes *bytes) {
    efil_bytes one = {0}, jobs = {0};
    efil_span rest = sound;
    if (wrapping == AS_ONE_JOB) efil_pack_number(&one, efil_unpack_number(&rest), job);
    if (wrapping > AS_ONE_JOB) efil_bytes_append(&one, sound.data, sound.size, job);
    if (wrapping != AS_THE_SNAPSHOT) efil_bytes_append(&one, content.data, content.size, job);
    efil_pack_string(&jobs, efil_span_of(&one), job);
    efil_bytes_append(bytes, wrapping > AS_ONE_JOB ? IN_HAND_LINE : FIRST_LINE, FIRST_LINE_SIZE, job);
    if (wrapping > AS_ONE_JOB) {
        efil_pack_number(bytes, wrapping == AS_THE_SNAPSHOT, job);
        efil_pack_number(bytes, jobs.size, job);
    }
    efil_span strings = wrapping == AS_THE_JOBS ? content : efil_span_of(&jobs);
    efil_bytes_append(bytes, strings.data, strings.size, job);
    seal(bytes, 0, job);
    if (wrapping == AS_THE_SNAPSHOT) {
        size_t start = bytes->size;
        efil_bytes_append(bytes, content.data, content.size, job);
        seal(bytes, start, job);
    }
    efil_bytes_free(&one, job);
    efil_bytes_free(&jobs, job);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size) return 0;
    int board = bytes[0] % BOARDS, deeper = bytes[0] / DEEPER,
        wrapping = bytes[0] % DEEPER / BOARDS % WRAPPINGS;
    efil_job job;
    efil_job_start(&job, NULL, NULL);
    efil_bytes wrapped = {0};
    efil_span content = {(const char *)bytes + 1, size - 1, false};
    if (wrapping != AS_THE_FILE) {
        wrap(content, wrapping, efil_span_of(&planned[board][deeper]), &job, &wrapped);
        content = efil_span_of(&wrapped);
    }
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(content.data, 1, content.size, file) != content.size || fclose(file) != 0) abort();
    efil_bytes_free(&wrapped, &job);
    if (count_from_file(boards[board], deeper) == EFIL_INTERNAL_ERROR) abort();
    unlink(path);
    return 0;
}
