/* Clusters whose processes are threads, and whose transport is a mailbox for each. */
#ifndef TESTS_SUPPORT_CLUSTER_H
#define TESTS_SUPPORT_CLUSTER_H

#include <efil.h>

enum { MOST_RANKS = 5 };

/* Makes the call on every rank, the followers' once they are summoned. Skips the test if there are no
 * threads.
 */
void run_on_cluster(int size, void (*call)(void *context, const efil_cluster *cluster), void *context);
/* Whether every follower's call has returned. */
bool followers_have_gone(void);

#endif
