/* Keeping users' text harmless. */
#ifndef EFIL_CORE_TEXT_H
#define EFIL_CORE_TEXT_H

/* Replaces control characters with '?', and tabs with spaces. That includes the C1 controls, in UTF-8 and as
 * stray bytes; other Latin-1 and UTF-8 text is kept. */
void efil_make_printable(char *text);

#endif
