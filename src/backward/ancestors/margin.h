/* The plane has no edge to search up to. A wider margin may hold an ancestor, and a wider ring of dead cells
 * may make the pattern an orphan, so both are widened in turn. */
#ifndef EFIL_BACKWARD_ANCESTORS_MARGIN_H
#define EFIL_BACKWARD_ANCESTORS_MARGIN_H

#include "solve/search.h"

#include <efil/ancestors.h>

/* Under B3/S23 a pattern has a parent if its box, with so many dead cells all round, has one as a patch
 * (Salo and Törmä, arXiv:1912.00692). */
enum { EFIL_DECISIVE_PADDING = 4 };

/* On the plane its margin is EFIL_ANY_MARGIN, unless the options have one. */
efil_question efil_question_of(const efil_board *board, int steps, const efil_back_options *options);

/* The cells of a dense patch or a board on the plane that lie in `rect`, as a patch. NULL if it fails. */
efil_board *efil_patch_of(const efil_board *board, efil_rect rect, efil_job *job);

/* These calls replace `patch`, which starts as NULL. The caller frees it, and closes the search, whatever
 * happens. */

/* efil_search_anew on a part of the question's board. */
efil_status efil_search_patch(efil_search *search, efil_question question, efil_rect rect, int patience,
                              efil_job *job, efil_board **patch);
/* Ends with a verdict. With EFIL_ANY_MARGIN, a "no" is about the patch. */
efil_status efil_settle(efil_search *search, efil_question question, efil_job *job, efil_board **patch);

/* The same, a little at a time. */
typedef struct efil_prover {
    efil_search *search;
    efil_board **patch;
    efil_question question;
    efil_job *job;
    int64_t extra, padding; /* margin beyond the steps, and dead cells around the patch */
    int patience;
    bool margin_refuted, settled;
    double work; /* in gates' turns */
} efil_prover;

efil_status efil_prover_start(efil_prover *prover, efil_search *search, efil_question question, efil_job *job,
                              efil_board **patch);
efil_status efil_prover_advance(efil_prover *prover);

#endif
