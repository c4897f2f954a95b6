/* A proof's files, and efil_verify on them once they are open. */
#ifndef EFIL_BACKWARD_PROOF_VERIFY_H
#define EFIL_BACKWARD_PROOF_VERIFY_H

#include "io/source.h"
#include "os/os.h"

#include <efil/board.h>

enum { EFIL_PROOF_BOARD, EFIL_PROOF_FORMULA, EFIL_PROOF_STEPS, EFIL_PROOF_FILES };
/* A path that is cut short at this size is still too long to open. */
enum { EFIL_PROOF_PATH_SIZE = EFIL_OS_PATH_SIZE + 16 };

/* Writes the path of one of those files, and returns it. */
char *efil_proof_path(const char *directory, int file, char path[EFIL_PROOF_PATH_SIZE]);

/* Whatever is wrong with the files' content is EFIL_BAD_INPUT, on a line of the file `at_fault`. */
efil_status efil_verify_sources(efil_source sources[EFIL_PROOF_FILES], efil_job *job, int *at_fault,
                                efil_board **proved);

#endif
