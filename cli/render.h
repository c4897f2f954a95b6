/* What the commands that can draw share. */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "command.h"

/* Whether the output's name ends in ".gif". */
bool wants_gif(const context *run);
/* Opens the output, which must not be a terminal. */
efil_status open_picture(context *run);

#endif
