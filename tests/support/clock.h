/* A clock that makes a search with a time limit repeat, if it has one thread. */
#ifndef TESTS_SUPPORT_CLOCK_H
#define TESTS_SUPPORT_CLOCK_H

/* Until use_real_clock, the library's clock moves only when it is read: by one second each time. */
void use_counting_clock(void);
/* It can be a test's teardown. */
int use_real_clock(void **state);

#endif
