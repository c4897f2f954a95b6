/* Taking a line of text apart from its front. */
#ifndef EFIL_FORMATS_LINE_H
#define EFIL_FORMATS_LINE_H

#include "core/source.h"

typedef struct efil_line {
    const char *at, *end;
    uint64_t number;
} efil_line;

static inline bool efil_is_blank(int byte) { return byte == ' ' || byte == '\t'; }
static inline bool efil_is_digit(int byte) { return byte >= '0' && byte <= '9'; }
static inline size_t efil_line_length(const efil_line *line) { return (size_t)(line->end - line->at); }

static inline void efil_line_skip_blanks(efil_line *line) {
    while (line->at < line->end && efil_is_blank(*line->at)) line->at++;
}

/* Drops the blanks at both ends. */
static inline void efil_line_trim(efil_line *line) {
    efil_line_skip_blanks(line);
    while (line->at < line->end && efil_is_blank(line->end[-1])) line->end--;
}

/* The source's next line, trimmed. It is valid until the source is next filled. False at the end. */
bool efil_line_peek(efil_source *source, efil_line *line);
/* The same, and consumes it. */
bool efil_line_read(efil_source *source, efil_line *line);

/* Each of these skips blanks and takes what it names, or returns false and leaves the line as it was. */

/* In either case. */
bool efil_line_accept(efil_line *line, const char *word);
/* A tag such as "#N" that no letter follows, and one blank after it. */
bool efil_line_accept_tag(efil_line *line, const char *tag);
/* With or without a sign. Past 2^62 it stops growing. */
bool efil_line_number(efil_line *line, int64_t *number);
/* With or without a sign, up to 2^EFIL_MAX_GENERATION_BITS. */
bool efil_line_wide_number(efil_line *line, efil_int *number);

/* Whether every byte of the line is one of `bytes`. */
bool efil_line_is_made_of(efil_line line, const char *bytes);

/* Fails with "expected WHAT, not 'THE LINE'". */
efil_status efil_line_fail(efil_line line, const char *what, efil_job *job);

#endif
