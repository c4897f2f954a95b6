/* Where the output goes, and what may go there. */
#include "frame/frame.h"
#include "os/process/process.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* A file of such a name would be opened by a program that cannot read what efil writes. */
static const char *const FOREIGN_EXTENSIONS[] = {
    "svg",  "svgz", "jpg",  "jpeg", "jxl", "webp", "avif", "heic", "bmp", "tif", "tiff",
    "ico",  "apng", "pbm",  "pgm",  "ppm", "pnm",  "tga",  "eps",  "ps",  "pdf", "htm",
    "html", "xml",  "docx", "xlsx", "xls", "mp4",  "webm", "mov",  "avi", "mkv", "zip",
    "7z",   "tar",  "tgz",  "bz2",  "xz",  "zst",  "npz",  "mat"};

static const char NUMBER_MARK[] = "%d";

/* A shorter file has been read to its end before its first board is answered. */
enum { READ_AT_ONCE = 4096 };

static size_t length_without_gz(const char *path) {
    size_t length = strlen(path);
    return length > 3 && strcasecmp(path + length - 3, ".gz") == 0 ? length - 3 : length;
}

/* Whether the name ends in the extension, with or without .gz after it. */
static bool has_extension(const char *path, const char *extension) {
    size_t end = path ? length_without_gz(path) : 0, length = strlen(extension);
    return end > length && path[end - length - 1] == '.' &&
           strncasecmp(path + end - length, extension, length) == 0;
}

bool output_is_gif(const context *run) {
    return !run->asked.format && has_extension(run->asked.output_path, "gif");
}

bool output_is_picture(const context *run) {
    return run->asked.format == EFIL_FORMAT_PNG || output_is_gif(run);
}

static efil_status open_path(context *run, const char *path) {
    TRY(path ? efil_output_open(path, &run->output, &run->error)
             : efil_output_open_descriptor(EFIL_OS_STDOUT, &run->output, &run->error));
    run->to_terminal = !path && efil_os_is_terminal(EFIL_OS_STDOUT);
    efil_budget budget = budget_for_waiting(run);
    efil_output_limit_waiting(run->output, &budget);
    return EFIL_OK;
}

efil_status open_output(context *run) {
    return run->output ? EFIL_OK : open_path(run, run->asked.output_path);
}

static bool numbers_pictures(const context *run) {
    return run->asked.output_path && strstr(run->asked.output_path, NUMBER_MARK) && output_is_picture(run);
}

static efil_status refuse_overwrite(context *run, const char *path) {
    return fail(run, EFIL_BAD_INPUT,
                "writing over the input %.200s would lose a board: choose another output", path);
}

static const char *start_of_extension(const char *path) {
    const char *end = path + length_without_gz(path), *at = end;
    while (at > path && !strchr("./\\", at[-1])) at--;
    return at > path && at[-1] == '.' ? at - 1 : end;
}

/* The number takes the place of %d, or else goes before the extension. */
static efil_status open_numbered_picture(context *run) {
    const char *asked = run->asked.output_path, *mark = strstr(asked, NUMBER_MARK);
    const char *end = mark ? mark : start_of_extension(asked);
    uint64_t number = run->at.index;
    char path[EFIL_OS_PATH_SIZE];
    if (snprintf(path, sizeof path, "%.*s%s%" PRIu64 "%s", (int)(end - asked), asked, mark ? "" : "-", number,
                 mark ? mark + strlen(NUMBER_MARK) : end) >= (int)sizeof path)
        return fail(run, EFIL_BAD_INPUT, "the output's name is too long");
    efil_os_facts facts;
    if (is_an_input(&run->asked, path)) return refuse_overwrite(run, path);
    if (!mark && efil_os_inspect(path, &facts))
        return fail(run, EFIL_BAD_INPUT,
                    "this picture would replace %.200s: to allow that, put %%d in the output's name", path);
    if (!mark && run->pictures == 2) {
        note("each board gets a picture of its own: %s, %s and so on", asked, path);
        if (!run->picture_failed) run->first_picture = run->output;
    }
    if (run->output && run->output != run->first_picture) {
        if (!run->picture_failed) TRY(efil_output_commit(run->output, &run->error));
        efil_output_free(run->output);
    }
    run->output = NULL;
    run->picture_failed = false;
    return open_path(run, path);
}

efil_status open_picture(context *run) {
    const char *path = run->asked.output_path;
    efil_os_facts facts;
    bool is_repeat = run->pictures++ && run->pictured_index == run->at.index;
    if (is_repeat && path)
        return fail(run, EFIL_BAD_INPUT, "a picture holds one board: for a run, use 'efil render -n N'");
    run->pictured_index = run->at.index;
    bool is_stream = !path || (efil_os_inspect(path, &facts) && !facts.plain);
    if (numbers_pictures(run) || (run->pictures > 1 && !is_stream)) return open_numbered_picture(run);
    TRY(open_output(run));
    return run->to_terminal ? fail(run, EFIL_BAD_INPUT, "a picture cannot go to a terminal: use -o FILE")
                            : EFIL_OK;
}

efil_status check_text_may_be_written(context *run) {
    const request *asked = &run->asked;
    if (run->overwrites_input) return refuse_overwrite(run, asked->output_path);
    if (output_is_picture(run) || asked->format == EFIL_FORMAT_NPY)
        return fail(run, EFIL_BAD_INPUT, "this result is text, and cannot be written as %s",
                    asked->format ? efil_format_name(asked->format) : "gif");
    return EFIL_OK;
}

static bool is_checkpoint(const request *asked) {
    efil_os_facts output, checkpoint;
    return asked->checkpoint_path && (strcmp(asked->checkpoint_path, asked->output_path) == 0 ||
                                      (efil_os_inspect(asked->output_path, &output) &&
                                       efil_os_inspect(asked->checkpoint_path, &checkpoint) &&
                                       efil_os_same_plain_file(&output, &checkpoint)));
}

/* After `efil convert *.rle > all.rle` the run would read its own answers, until the disk was full. */
static efil_status check_standard_output(context *run) {
    efil_os_facts facts;
    if (!efil_os_inspect_descriptor(EFIL_OS_STDOUT, &facts) || !facts.plain ||
        (run->asked.operand_count < 2 && facts.size < READ_AT_ONCE) || !is_an_input(&run->asked, NULL))
        return EFIL_OK;
    return fail(run, EFIL_BAD_INPUT,
                "the output is redirected to one of the inputs: choose another, or use -o");
}

efil_status prepare_output(context *run) {
    const request *asked = &run->asked;
    if (!asked->output_path) return check_standard_output(run);
    for (size_t i = 0; i < sizeof FOREIGN_EXTENSIONS / sizeof *FOREIGN_EXTENSIONS; i++)
        if (has_extension(asked->output_path, FOREIGN_EXTENSIONS[i]))
            return fail(run, EFIL_BAD_INPUT,
                        "efil cannot write a .%s file: pictures are .png or .gif, and --to lists the "
                        "formats of boards",
                        FOREIGN_EXTENSIONS[i]);
    if (is_checkpoint(asked))
        return fail(run, EFIL_BAD_INPUT, "--checkpoint and --output cannot be the same file");
    run->overwrites_input = is_an_input(asked, asked->output_path);
    /* Before the work, so that a path that cannot be written costs no time. */
    return numbers_pictures(run) ? EFIL_OK : open_output(run);
}

/* An input is replaced only by boards, and only if each of its own has had its answer. */
static efil_status check_input_is_replaced(context *run, efil_status status) {
    const char *path = run->asked.output_path;
    if (status != EFIL_OK && run->keep_output)
        complain("%s is left as it was, since not every board has its answer", path);
    run->keep_output = false;
    return status == EFIL_OK && !run->format_written ? refuse_overwrite(run, path) : status;
}

/* A failed write matters more than the command's own "no" or "unknown". */
efil_status close_output(context *run, efil_status status) {
    if (run->overwrites_input) status = check_input_is_replaced(run, status);
    bool wanted = status == EFIL_OK || run->keep_output || !run->asked.output_path;
    efil_error error;
    efil_status written = EFIL_OK;
    if (wanted && run->output && !(run->picture_failed && run->asked.output_path))
        written = efil_output_commit(run->output, &error);
    if (wanted && run->first_picture && written == EFIL_OK)
        written = efil_output_commit(run->first_picture, &error);
    efil_output_free(run->output);
    efil_output_free(run->first_picture);
    if (written == EFIL_OK || exit_code_of(status) == EXIT_BAD_INPUT) return status;
    run->error = error;
    run->error_is_of_input = false;
    return written;
}
