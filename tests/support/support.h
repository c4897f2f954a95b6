/* What the library's tests share: cmocka, small boards, and the plain reference stepper. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include "base/random.h"
#include "board/board.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The call may pass `&error`, whose message is shown if it fails. */
#define assert_ok(call)                                                                                      \
    do {                                                                                                     \
        efil_error error = {0};                                                                              \
        efil_status got = (call);                                                                            \
        if (got != EFIL_OK) fail_msg("%s gave status %d: %s", #call, got, error.message);                    \
    } while (0)

/* Under qemu, TSan or musl a test is many times slower. There, seeded loops take an eighth of their rounds,
 * and a long test is skipped if it adds neither a kernel nor a use of threads. Every other build runs it all.
 */
#define test_rounds(all) (EFIL_SLOW_BUILD ? ((all) + 7) / 8 : (all))
#define skip_if_slow()                                                                                       \
    if (EFIL_SLOW_BUILD) skip()
#ifndef EFIL_SLOW_BUILD
#define EFIL_SLOW_BUILD 0
#endif

/* A job with the default budget, started afresh by each call. */
efil_job *test_job(void);

/* From rows of '.', '*' and '?' separated by '/'. `rule` may be NULL, or end in a grid. */
efil_board *board_of_rows(const char *rows, const char *rule, efil_surface surface);
efil_board *random_board(efil_random *random, int64_t width, int64_t height, double density, const char *rule,
                         efil_surface surface);
/* The rule with the opposite answer for a neighbourhood and its mirror images. */
efil_rule with_class_flipped(const efil_rule *rule, unsigned member);
/* A rule's name. The families, from 0: Life, B/S, any table, B/S but for a few letters, and any isotropic
 * rule. */
enum { RULE_FAMILIES = 5 };
const char *random_rule(efil_random *random, int family, bool allow_b0, char text[EFIL_RULE_TEXT_SIZE]);
efil_board *copy_of(const efil_board *board);

/* Steps cell by cell. On the plane the frame grows by a cell all round each generation. */
void reference_step(efil_board *board, uint64_t generations);
/* The same live cells at the same coordinates, whatever the forms and frames. */
bool same_cells(const efil_board *a, const efil_board *b);

/* A path in the outside test data. Skips the test if that folder is not there. */
const char *shared_path(const char *relative);

#endif
