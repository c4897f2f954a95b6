/* The frame around every command: limits, signals, the final message and the exit code. */
#include "command.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static efil_status (*const HANDLERS[COMMANDS])(context *) = {
    [COMMAND_STEP] = command_step,         [COMMAND_COUNT] = command_count,     [COMMAND_BACK] = command_back,
    [COMMAND_EDEN] = command_eden,         [COMMAND_VERIFY] = command_verify,   [COMMAND_INFO] = command_info,
    [COMMAND_IDENTIFY] = command_identify, [COMMAND_CONVERT] = command_convert, [COMMAND_SOUP] = command_soup,
    [COMMAND_RENDER] = command_render,     [COMMAND_WATCH] = command_watch,
};

static atomic_int caught_signal;

int stop_signal(void) { return caught_signal; }

static void catch_signal(int number) { caught_signal = number; }

/* Stopping is left to the command, so that it can save a checkpoint or remove a half-written file. Reads are
 * not restarted, so one that waits on a terminal ends too. */
static void catch_stop_signals(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction inherited, action = {.sa_handler = catch_signal};
        sigaction(numbers[i], &action, &inherited);
        if (numbers[i] == SIGHUP && inherited.sa_handler == SIG_IGN) sigaction(SIGHUP, &inherited, NULL);
    }
    /* A file that grows too large is then a failed write like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

efil_status fail(context *run, efil_status status, const char *format, ...) {
    run->error = (efil_error){.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->error.message, sizeof run->error.message, format, arguments);
    va_end(arguments);
    return status;
}

void set_progress_range(context *run, const char *stage, double start, double share) {
    run->whole = (efil_progress){stage, start};
    run->share = share;
}

static bool on_progress(void *argument, const efil_progress *progress) {
    const context *run = argument;
    efil_progress whole = run->whole;
    if (progress->fraction > 0) whole.fraction += run->share * progress->fraction;
    if (run->asked.command != COMMAND_WATCH) show_progress(whole.stage ? &whole : progress);
    return !caught_signal;
}

const efil_budget *budget_now(context *run) {
    run->budget = run->asked.budget;
    run->budget.on_progress = on_progress;
    run->budget.context = run;
    if (run->budget.seconds > 0) {
        double left = run->budget.seconds - (seconds_now() - run->start);
        run->budget.seconds = left > 1e-9 ? left : 1e-9;
    }
    return &run->budget;
}

efil_status check_limits(context *run) {
    if (caught_signal) return fail(run, EFIL_CANCELLED, "interrupted");
    if (run->asked.budget.seconds > 0 && seconds_now() - run->start > run->asked.budget.seconds)
        return fail(run, EFIL_OUT_OF_TIME, "the time limit came first");
    return EFIL_OK;
}

static exit_code exit_code_of(efil_status status) {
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
    const char *name = run->asked.path ? run->asked.path : "<stdin>";
    if (status == EFIL_OK || !error->message[0]) return;
    if (error->line)
        complain("%s:%ju: %s", name, (uintmax_t)error->line, error->message);
    else
        complain("%s", error->message);
}

/* A failed write matters more than the command's own "no" or "unknown". */
static efil_status close_output(context *run, efil_status status) {
    efil_error error;
    bool wanted = status == EFIL_OK || run->keep_output || !run->asked.output_path;
    efil_status written = run->output && wanted ? efil_output_commit(run->output, &error) : EFIL_OK;
    efil_output_free(run->output);
    if (written == EFIL_OK || exit_code_of(status) == EXIT_BAD_INPUT) return status;
    run->error = error;
    return written;
}

efil_status call_handler(context *run) { return HANDLERS[run->asked.command](run); }

/* A failed save matters more than "unknown", but does not take an answer away. */
static efil_status call_with_checkpoint(context *run) {
    const char *path = run->asked.checkpoint_path;
    efil_checkpoint **checkpoint = &run->asked.budget.checkpoint;
    if (run->asked.output_path && strcmp(path, run->asked.output_path) == 0)
        return fail(run, EFIL_BAD_INPUT, "--checkpoint and --output cannot be the same file");
    TRY(efil_checkpoint_open(path, checkpoint, &run->error));
    efil_status status = call_handler(run);
    uint64_t finished, parts;
    efil_checkpoint_progress(*checkpoint, &finished, &parts);
    efil_error error;
    efil_status saved = efil_checkpoint_close(*checkpoint, &error);
    bool stopped = exit_code_of(status) == EXIT_UNKNOWN;
    if (saved != EFIL_OK && stopped) return fail(run, saved, "%s", error.message);
    if (saved != EFIL_OK && status == EFIL_OK) complain("%s", error.message);
    if (stopped && finished < parts)
        note("%s holds %ju of %ju parts; the same command resumes", path, (uintmax_t)finished,
             (uintmax_t)parts);
    return status;
}

static efil_status dispatch(context *run) {
    const request *asked = &run->asked;
    if (asked->given[OPTION_HELP]) return print_help(run, asked->command);
    if (asked->given[OPTION_VERSION]) return print(run, "efil %s\n", EFIL_VERSION);
    if (asked->command == COMMANDS)
        return fail(run, EFIL_BAD_INPUT,
                    "a command is needed, such as step, count or back; see 'efil --help'");
    /* Before the work, so that a path that cannot be written costs no time. */
    if (asked->output_path) TRY(open_output(run));
    return asked->checkpoint_path ? call_with_checkpoint(run) : call_handler(run);
}

exit_code run_command(context *run) {
    run->start = seconds_now();
    if (run->asked.given[OPTION_QUIET]) silence_notes();
    catch_stop_signals();
    efil_status status = dispatch(run);
    clear_progress();
    status = close_output(run, status);
    efil_reader_free(run->reader);
    if (caught_signal && status == EFIL_IO_ERROR) fail(run, EFIL_CANCELLED, "interrupted");
    report(run, status);
    if (caught_signal && !run->survives_signal) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
    return exit_code_of(status);
}
