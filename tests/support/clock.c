#include "support/clock.h"

#include "os/os.h"

#include <stdatomic.h>

static atomic_bool counts;
static atomic_long readings;

static double chosen_clock(void) { return counts ? (double)++readings : efil_os_now(); }

/* As in faults.c, the library's reader of the clock is compiled again here. */
#define efil_os_now chosen_clock
#include "base/job.c" /* NOLINT(bugprone-suspicious-include) */

void use_counting_clock(void) { counts = true; }

int use_real_clock(void **state) {
    (void)state;
    counts = false;
    return 0;
}
