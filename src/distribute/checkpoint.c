/* The file is a line of text, a string for each job, and a CRC-32. Version 3 also has work in hand,
 * a snapshot or bookmarks, and is written only while there is some. Version 2 is a subset of it.
 * docs/long-runs.md has the details.
 *
 * Each job is kept in memory just as it is written, so finishing a part appends to its string. A save writes
 * a whole new file and renames it over the old one. */
#include "distribute/checkpoint.h"

#include "base/array.h"
#include "base/endian.h"
#include "base/minmax.h"
#include "io/output.h"
#include "io/source.h"

#include <assert.h>
#include <efil/distribute.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

static const char FIRST_LINE[] = "efil checkpoint 1\n", IN_HAND_LINE[] = "efil checkpoint 3\n";
enum {
    FIRST_LINE_SIZE = sizeof FIRST_LINE - 1,
    NAME_SIZE = FIRST_LINE_SIZE - 2,
    CHECKSUM_SIZE = 4,
    LONGEST_TITLE_SHOWN = 140
};

/* Saves take a small share of the time, and grow rarer as a run grows old, to spare the disk. */
static const double SAVING_SHARE = 0.02, SHARE_AT_RISK = 0.01, LEAST_PAUSE = 0.1, LONGEST_CHOSEN_PAUSE = 30;

efil_status efil_checkpoint_refuse_damaged(const efil_checkpoint *checkpoint, efil_job *job) {
    return efil_fail(job, EFIL_BAD_INPUT, "%.200s: the checkpoint is damaged; remove it to start afresh",
                     checkpoint->path);
}

static efil_saved_job unpack_header(efil_span *fields) {
    efil_saved_job saved = {.fingerprint = efil_unpack_number(fields)};
    saved.title = efil_unpack_string(fields);
    saved.parts = efil_unpack_number(fields);
    saved.plan = efil_unpack_string(fields);
    return saved;
}

static efil_saved_job unpack_job(const efil_bytes *bytes) {
    efil_span fields = efil_span_of(bytes);
    efil_saved_job saved = unpack_header(&fields);
    saved.finished = fields;
    saved.bookmarks = saved.finished;
    for (efil_span rest = saved.finished; rest.size && efil_unpack_finished(&rest).part < saved.parts;)
        saved.bookmarks = rest;
    saved.finished.size -= saved.bookmarks.size;
    return saved;
}

/* False if the job is cut short, or has a part that is out of range. */
static bool is_whole(efil_saved_job saved) {
    while (saved.bookmarks.size) {
        uint64_t part = efil_unpack_finished(&saved.bookmarks).part;
        if (part < saved.parts || part - saved.parts >= saved.parts) return false;
    }
    return !saved.bookmarks.overrun;
}

/* Room for one more job, which is not yet counted. */
static efil_bytes *next_slot(efil_checkpoint *checkpoint, efil_job *job) {
    if (EFIL_RESERVE(checkpoint->jobs, checkpoint->capacity, checkpoint->count + 1, job) != EFIL_OK)
        return NULL;
    return &checkpoint->jobs[checkpoint->count];
}

/* ---- Reading ---- */

static efil_status read_jobs(efil_checkpoint *checkpoint, efil_span strings, efil_job *job) {
    while (strings.size) {
        efil_span string = efil_unpack_string(&strings);
        efil_bytes *slot = next_slot(checkpoint, job);
        if (!slot) return efil_failure(job);
        EFIL_TRY(efil_bytes_append(slot, string.data, string.size, job));
        checkpoint->count++;
        if (!is_whole(unpack_job(slot))) return efil_checkpoint_refuse_damaged(checkpoint, job);
    }
    return EFIL_OK;
}

/* Reads no further than the start of the snapshot. */
static efil_status read_before_snapshot(efil_checkpoint *checkpoint, efil_source *source, efil_job *job) {
    size_t ready = efil_source_fill(source, FIRST_LINE_SIZE + 2 * EFIL_LONGEST_NUMBER);
    efil_span fields = {source->at + FIRST_LINE_SIZE, ready - FIRST_LINE_SIZE, false};
    uint64_t holder = efil_unpack_number(&fields), length = efil_unpack_number(&fields);
    size_t start = ready - fields.size;
    while ((ready - start < CHECKSUM_SIZE || length > ready - start - CHECKSUM_SIZE) && !source->exhausted)
        ready = efil_source_fill(source, ready + 1);
    EFIL_TRY(efil_job_status(job));
    if (fields.overrun || ready - start < CHECKSUM_SIZE || length > ready - start - CHECKSUM_SIZE)
        return efil_checkpoint_refuse_damaged(checkpoint, job);
    size_t size = start + (size_t)length;
    if (efil_load_le32(source->at + size) != crc32_z(0, (const Bytef *)source->at, size))
        return efil_checkpoint_refuse_damaged(checkpoint, job);
    EFIL_TRY(read_jobs(checkpoint, (efil_span){source->at + start, (size_t)length, false}, job));
    bool sound = holder ? holder <= checkpoint->count && unpack_job(&checkpoint->jobs[holder - 1]).parts == 1
                        : efil_source_fill(source, size + CHECKSUM_SIZE + 1) == size + CHECKSUM_SIZE;
    if (!sound) return efil_checkpoint_refuse_damaged(checkpoint, job);
    checkpoint->snapshot_job = (size_t)holder;
    checkpoint->snapshot_offset = size + CHECKSUM_SIZE;
    return EFIL_OK;
}

static efil_status read_content(efil_checkpoint *checkpoint, efil_source *source, efil_job *job) {
    size_t size = efil_source_fill(source, FIRST_LINE_SIZE + CHECKSUM_SIZE);
    if (size < NAME_SIZE || memcmp(source->at, FIRST_LINE, NAME_SIZE) != 0)
        return efil_fail(job, EFIL_BAD_INPUT, "%.200s: this is not a checkpoint%s", checkpoint->path,
                         size ? "" : ", but an empty file");
    if (size < FIRST_LINE_SIZE + CHECKSUM_SIZE) return efil_checkpoint_refuse_damaged(checkpoint, job);
    if (memcmp(source->at + NAME_SIZE, "2\n", 2) == 0 ||
        memcmp(source->at, IN_HAND_LINE, FIRST_LINE_SIZE) == 0)
        return read_before_snapshot(checkpoint, source, job);
    if (memcmp(source->at, FIRST_LINE, FIRST_LINE_SIZE) != 0)
        return efil_fail(job, EFIL_BAD_INPUT,
                         "%.200s: the checkpoint's format is not version 1, 2 or 3, which efil %s reads",
                         checkpoint->path, EFIL_VERSION);
    while (!source->exhausted) size = efil_source_fill(source, size + 1);
    EFIL_TRY(efil_job_status(job));
    size -= CHECKSUM_SIZE;
    if (efil_load_le32(source->at + size) != crc32_z(0, (const Bytef *)source->at, size))
        return efil_checkpoint_refuse_damaged(checkpoint, job);
    return read_jobs(checkpoint, (efil_span){source->at + FIRST_LINE_SIZE, size - FIRST_LINE_SIZE, false},
                     job);
}

static efil_status read_file(efil_checkpoint *checkpoint, efil_job *job) {
    efil_os_facts file;
    if (!efil_os_inspect(checkpoint->path, &file))
        return errno == ENOENT ? EFIL_OK : efil_fail_system(job, "cannot read %.200s", checkpoint->path);
    if (!file.plain)
        return efil_fail(job, EFIL_BAD_INPUT, "%.200s: a checkpoint must be a plain file", checkpoint->path);
    efil_os_file probe;
    if (!efil_os_open_for_reading(checkpoint->path, &probe))
        return efil_fail_system(job, "cannot read %.200s", checkpoint->path);
    efil_os_close(&probe);
    efil_source source;
    efil_status status = efil_source_open(&source, checkpoint->path, true, job);
    if (status == EFIL_OK) status = read_content(checkpoint, &source, job);
    efil_source_close(&source);
    return status;
}

efil_status efil_checkpoint_open(const char *path, efil_checkpoint **checkpoint, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, NULL, error));
    if (!*path) return efil_fail(&job, EFIL_BAD_INPUT, "the checkpoint's name is empty");
    size_t path_size = strlen(path) + 1;
    efil_checkpoint *made = efil_alloc(&job, 1, sizeof *made + path_size);
    if (!made) return efil_failure(&job);
    memcpy(made->path, path, path_size);
    made->opened = efil_now();
    efil_status status = read_file(made, &job);
    if (status == EFIL_OK)
        *checkpoint = made;
    else
        efil_checkpoint_close(made, NULL);
    return status;
}

/* ---- Saving ---- */

typedef struct writer {
    efil_output *output;
    uLong checksum;
    uint64_t size;
} writer;

static void put(writer *writing, const void *bytes, size_t size) {
    efil_output_put(writing->output, bytes, size);
    writing->checksum = crc32_z(writing->checksum, bytes, size);
    writing->size += size;
}

static void put_number(writer *writing, uint64_t number) {
    char encoded[EFIL_LONGEST_NUMBER];
    put(writing, encoded, efil_encode_number(number, encoded));
}

efil_status efil_checkpoint_begin_file(const efil_checkpoint *checkpoint, size_t snapshot_job, efil_job *job,
                                       efil_output **output, uint64_t *offset) {
    EFIL_TRY(efil_output_create(checkpoint->path, job, output));
    (*output)->durable = true;
    writer writing = {.output = *output};
    bool in_hand = snapshot_job;
    for (size_t i = 0; i < checkpoint->count && !in_hand; i++)
        in_hand = unpack_job(&checkpoint->jobs[i]).bookmarks.size;
    put(&writing, in_hand ? IN_HAND_LINE : FIRST_LINE, FIRST_LINE_SIZE);
    if (in_hand) {
        uint64_t length = 0;
        char encoded[EFIL_LONGEST_NUMBER];
        for (size_t i = 0; i < checkpoint->count; i++)
            length += efil_encode_number(checkpoint->jobs[i].size, encoded) + checkpoint->jobs[i].size;
        put_number(&writing, snapshot_job);
        put_number(&writing, length);
    }
    for (size_t i = 0; i < checkpoint->count; i++) {
        put_number(&writing, checkpoint->jobs[i].size);
        put(&writing, checkpoint->jobs[i].data, checkpoint->jobs[i].size);
    }
    char stored[CHECKSUM_SIZE];
    efil_store_le32(stored, (uint32_t)writing.checksum);
    put(&writing, stored, CHECKSUM_SIZE);
    *offset = writing.size;
    return EFIL_OK;
}

efil_status efil_checkpoint_end_file(efil_checkpoint *checkpoint, size_t snapshot_job, efil_output *output,
                                     uint64_t offset, efil_job *job) {
    efil_status status = efil_job_status(job);
    if (status == EFIL_OK) status = efil_output_finish(output, job);
    efil_output_free(output);
    EFIL_TRY(status);
    checkpoint->changed = false;
    checkpoint->snapshot_job = snapshot_job;
    checkpoint->snapshot_offset = offset;
    return EFIL_OK;
}

efil_status efil_checkpoint_find_snapshot(const efil_checkpoint *checkpoint, efil_source *source,
                                          efil_job *job) {
    EFIL_TRY(efil_source_open(source, checkpoint->path, true, job));
    for (uint64_t left = checkpoint->snapshot_offset; left;) {
        uint64_t passed = efil_min((uint64_t)efil_source_fill(source, 1), left);
        if (!passed) return efil_checkpoint_refuse_damaged(checkpoint, job);
        source->at += passed;
        left -= passed;
    }
    return EFIL_OK;
}

static void copy_snapshot(const efil_checkpoint *checkpoint, efil_output *output, efil_job *job) {
    efil_source source;
    if (efil_checkpoint_find_snapshot(checkpoint, &source, job) == EFIL_OK)
        for (size_t size; (size = efil_source_fill(&source, 1)); source.at += size)
            efil_output_put(output, source.at, size);
    efil_source_close(&source);
}

static efil_status save(efil_checkpoint *checkpoint, efil_job *job) {
    efil_output *output;
    uint64_t offset;
    EFIL_TRY(efil_checkpoint_begin_file(checkpoint, checkpoint->snapshot_job, job, &output, &offset));
    if (checkpoint->snapshot_job) copy_snapshot(checkpoint, output, job);
    return efil_checkpoint_end_file(checkpoint, checkpoint->snapshot_job, output, offset, job);
}

efil_status efil_checkpoint_save_if_due(efil_checkpoint *checkpoint, efil_job *job) {
    double start = efil_now();
    if (!checkpoint->changed || start < checkpoint->next_save) return EFIL_OK;
    EFIL_TRY(save(checkpoint, job));
    double end = efil_now(), chosen = fmin(SHARE_AT_RISK * (end - checkpoint->opened), LONGEST_CHOSEN_PAUSE);
    checkpoint->next_save = end + fmax(fmax(LEAST_PAUSE, chosen), (end - start) / SAVING_SHARE);
    return EFIL_OK;
}

efil_status efil_checkpoint_close(efil_checkpoint *checkpoint, efil_error *error) {
    if (!checkpoint) return EFIL_OK;
    efil_job job;
    efil_status status = efil_job_start(&job, NULL, error);
    if (status == EFIL_OK && checkpoint->changed) status = save(checkpoint, &job);
    if (status == EFIL_OK && checkpoint->failed != EFIL_OK)
        status = efil_fail(&job, checkpoint->failed, "%s", checkpoint->failure.message);
    for (size_t i = 0; i < checkpoint->count; i++) efil_bytes_free(&checkpoint->jobs[i], NULL);
    efil_release(NULL, checkpoint->jobs);
    efil_release(NULL, checkpoint);
    return status;
}

/* ---- Jobs ---- */

static efil_bytes *current(const efil_checkpoint *checkpoint) {
    assert(checkpoint->begun >= 1 && checkpoint->begun <= checkpoint->count);
    return &checkpoint->jobs[checkpoint->begun - 1];
}

/* Replaces a job with one that has no finished part. */
static efil_status start_job(efil_checkpoint *checkpoint, efil_bytes *slot, efil_saved_job fresh,
                             efil_job *job) {
    efil_bytes packed = {0};
    EFIL_TRY(efil_bytes_reserve(&packed, 4 * EFIL_LONGEST_NUMBER + fresh.title.size + fresh.plan.size, job));
    efil_pack_number(&packed, fresh.fingerprint, job);
    efil_pack_string(&packed, fresh.title, job);
    efil_pack_number(&packed, fresh.parts, job);
    efil_pack_string(&packed, fresh.plan, job);
    efil_bytes_free(slot, job);
    *slot = packed;
    checkpoint->bookmark_bytes = 0;
    checkpoint->changed = true;
    return EFIL_OK;
}

efil_status efil_checkpoint_begin(efil_checkpoint *checkpoint, uint64_t fingerprint, const char *title,
                                  efil_job *job, efil_saved_job *saved) {
    /* The search starts at the current job, so that a call that was stopped can be made again. */
    for (size_t i = checkpoint->begun ? checkpoint->begun - 1 : 0; i < checkpoint->count; i++) {
        *saved = unpack_job(&checkpoint->jobs[i]);
        if (saved->fingerprint != fingerprint) continue;
        checkpoint->begun = i + 1;
        checkpoint->bookmark_bytes = saved->bookmarks.size;
        return EFIL_OK;
    }
    if (checkpoint->begun < checkpoint->count) {
        efil_span other = unpack_job(&checkpoint->jobs[checkpoint->begun]).title;
        return efil_fail(job, EFIL_BAD_INPUT, "%.200s: the checkpoint belongs to another problem (%.*s)",
                         checkpoint->path, (int)efil_min(other.size, (size_t)LONGEST_TITLE_SHOWN),
                         other.data);
    }
    efil_bytes *slot = next_slot(checkpoint, job);
    if (!slot) return efil_failure(job);
    *saved = (efil_saved_job){.fingerprint = fingerprint, .title = {title, strlen(title), false}};
    EFIL_TRY(start_job(checkpoint, slot, *saved, job));
    checkpoint->begun = ++checkpoint->count;
    /* A file that cannot be written should cost no work. */
    return efil_checkpoint_save_if_due(checkpoint, job);
}

efil_status efil_checkpoint_set_plan(efil_checkpoint *checkpoint, const efil_bytes *plan, uint64_t parts,
                                     efil_job *job) {
    assert(checkpoint->snapshot_job != checkpoint->begun);
    efil_saved_job fresh = unpack_job(current(checkpoint));
    fresh.parts = parts;
    fresh.plan = efil_span_of(plan);
    return start_job(checkpoint, current(checkpoint), fresh, job);
}

static void drop_bookmark(efil_checkpoint *checkpoint, uint64_t number) {
    efil_bytes *saved = current(checkpoint);
    efil_span rest = {saved->data + saved->size - checkpoint->bookmark_bytes, checkpoint->bookmark_bytes,
                      false};
    while (rest.size) {
        size_t start = saved->size - rest.size;
        if (efil_unpack_finished(&rest).part != number) continue;
        size_t length = saved->size - rest.size - start;
        rest.data = memmove(saved->data + start, rest.data, rest.size);
        saved->size -= length;
        checkpoint->bookmark_bytes -= length;
    }
}

efil_status efil_checkpoint_add(efil_checkpoint *checkpoint, const efil_finished_part *finished,
                                efil_job *job) {
    efil_bytes *saved = current(checkpoint), packed = {0};
    efil_span header = efil_span_of(saved);
    uint64_t parts = unpack_header(&header).parts;
    efil_status status = efil_pack_finished(&packed, finished, job);
    if (status == EFIL_OK) status = efil_bytes_reserve(saved, packed.size, job);
    if (status == EFIL_OK) {
        drop_bookmark(checkpoint, parts + finished->part % parts);
        char *bookmarks = saved->data + saved->size - checkpoint->bookmark_bytes;
        memmove(bookmarks + packed.size, bookmarks, checkpoint->bookmark_bytes);
        memcpy(bookmarks, packed.data, packed.size);
        saved->size += packed.size;
        if (finished->part >= parts) checkpoint->bookmark_bytes += packed.size;
        if (checkpoint->snapshot_job == checkpoint->begun) checkpoint->snapshot_job = 0;
        checkpoint->changed = true;
    }
    efil_bytes_free(&packed, job);
    return status;
}

void efil_checkpoint_progress(const efil_checkpoint *checkpoint, uint64_t *finished, uint64_t *parts) {
    efil_saved_job saved = checkpoint->begun ? unpack_job(current(checkpoint)) : (efil_saved_job){0};
    for (*finished = 0; saved.finished.size; ++*finished) efil_unpack_finished(&saved.finished);
    *parts = saved.parts;
}

bool efil_checkpoint_has_work_in_hand(const efil_checkpoint *checkpoint) {
    return checkpoint->begun && (checkpoint->bookmark_bytes || checkpoint->snapshot_job == checkpoint->begun);
}
