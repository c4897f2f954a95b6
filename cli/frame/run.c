/* The frame around every command: its checkpoint, its final message and its exit code. */
#include "frame/frame.h"
#include "os/process/process.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

efil_status fail(context *run, efil_status status, const char *format, ...) {
    run->error = (efil_error){.status = status};
    run->error_is_of_input = false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->error.message, sizeof run->error.message, format, arguments);
    va_end(arguments);
    return status;
}

const option_value *value_of(const context *run, const option *own) {
    for (size_t i = 0; i < run->asked.own_count; i++)
        if (run->asked.own[i].of == own) return &run->asked.own[i];
    return NULL;
}

const char *text_of(const context *run, const option *own) {
    const option_value *value = value_of(run, own);
    return value ? value->text : NULL;
}

uint64_t whole_of(const context *run, const option *own, uint64_t otherwise) {
    const option_value *value = value_of(run, own);
    return value ? value->whole : otherwise;
}

double real_of(const context *run, const option *own, double otherwise) {
    const option_value *value = value_of(run, own);
    return value ? value->real : otherwise;
}

uint64_t generations_of(const context *run) {
    int64_t generations;
    return efil_int_to_int64(&run->asked.generations, &generations) ? (uint64_t)generations : UINT64_MAX;
}

exit_code exit_code_of(efil_status status) {
    switch (status) {
    case EFIL_OK: return EXIT_DONE;
    case EFIL_NO: return EXIT_PROVEN_NO;
    case EFIL_BAD_INPUT:
    case EFIL_IO_ERROR: return EXIT_BAD_INPUT;
    default: return EXIT_UNKNOWN;
    }
}

static void report(const context *run, efil_status status) {
    const efil_error *error = &run->error;
    const char *name = run->input.name;
    if (status == EFIL_OK || !error->message[0]) return;
    if (error->line && name)
        complain("%s:%" PRIu64 ": %s", name, error->line, error->message);
    else if (run->error_is_of_input && (status == EFIL_IO_ERROR || run->asked.operand_count > 1))
        complain("%s: %s", name, error->message);
    else
        complain("%s", error->message);
}

efil_status call_handler(context *run) { return run->asked.command->run(run); }

/* A failed save matters more than "unknown", but does not take an answer away. */
static efil_status call_with_checkpoint(context *run) {
    const char *path = run->asked.checkpoint_path;
    efil_checkpoint **checkpoint = &run->asked.budget.checkpoint;
    TRY(efil_checkpoint_open(path, checkpoint, &run->error));
    efil_status status = call_handler(run);
    uint64_t finished, parts;
    efil_checkpoint_progress(*checkpoint, &finished, &parts);
    bool in_hand = efil_checkpoint_has_work_in_hand(*checkpoint);
    efil_error error;
    efil_status saved = efil_checkpoint_close(*checkpoint, &error);
    bool stopped = exit_code_of(status) == EXIT_UNKNOWN;
    if (saved != EFIL_OK && stopped) return fail(run, saved, "%s", error.message);
    if (saved != EFIL_OK && status == EFIL_OK) complain("%s", error.message);
    if (stopped && in_hand && !finished)
        note("%s holds the work so far; the same command resumes", path);
    else if (stopped && finished < parts)
        note("%s holds %" PRIu64 " of %" PRIu64 " parts%s; the same command resumes", path, finished, parts,
             in_hand ? " and some work on the rest" : "");
    return status;
}

static efil_status dispatch(context *run) {
    const request *asked = &run->asked;
    if (asked->given[OPTION_HELP] || asked->given[OPTION_VERSION]) {
        run->asked.output_path = NULL;
        run->asked.format = EFIL_FORMAT_DEFAULT;
        return asked->given[OPTION_HELP] ? print_help(run, asked->command)
                                         : print(run, "efil %s\n", EFIL_VERSION);
    }
    if (!asked->command)
        return fail(run, EFIL_BAD_INPUT,
                    "a command is needed, such as step, count or back; see 'efil --help'");
    TRY(prepare_output(run));
    return asked->checkpoint_path ? call_with_checkpoint(run) : call_handler(run);
}

exit_code run_command(context *run) {
    run->start = efil_os_now();
    if (run->asked.budget.seconds > 0) limit_messages(run->start + run->asked.budget.seconds);
    if (run->asked.given[OPTION_QUIET]) silence_notes();
    /* Stopping is left to the command, so that it can save a checkpoint or remove a half-written file. */
    efil_os_catch_stop_signals();
    efil_status status = dispatch(run);
    clear_progress();
    /* Windows cannot replace a file that is open. */
    close_input(&run->input);
    status = close_output(run, status);
    if (is_interrupted(run) && status == EFIL_IO_ERROR) fail(run, EFIL_CANCELLED, "interrupted");
    report(run, status);
    if (is_interrupted(run) && !run->survives_signal) efil_os_die_of_stop_signal();
    return exit_code_of(status);
}
