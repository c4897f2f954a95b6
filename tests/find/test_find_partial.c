/* Loading partial patterns from files. */
#include "support/faults.h"
#include "support/folder.h"
#include "support/support.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char PATH[] = "partial";

static bool add_one(void *context, const efil_board *board) { return (void)board, ++*(int *)context; }

/* Each keeps what it loaded, if anything, in the context. */
static efil_status load_by_name(void *context, efil_error *error) {
    efil_partial **partial = context;
    efil_partial_free(*partial);
    *partial = NULL;
    return efil_partial_load(PATH, NULL, partial, error);
}

static efil_status load_by_descriptor(void *context, efil_error *error) {
    efil_partial **partial = context;
    efil_partial_free(*partial);
    *partial = NULL;
    int descriptor = open(PATH, O_RDONLY);
    assert_true(descriptor >= 0);
    efil_status status = efil_partial_load_descriptor(descriptor, NULL, partial, error);
    assert_int_equal(close(descriptor), 0);
    return status;
}

/* Only a block completes each of the files. */
static void loading_survives_failed_allocations(void **state) {
    (void)state;
    const char *const files[] = {"1 a\nb c\n\n1 a\nb c\n", "O?\n??\n", "x = 2, y = 2\no?$2?!\n"};
    for (size_t i = 0; i < 2 * COUNT(files); i++) {
        efil_partial *partial = NULL;
        write_file(PATH, files[i / 2], strlen(files[i / 2]));
        assert_survives_faults(i % 2 ? load_by_descriptor : load_by_name, (void *)&partial);
        int found = 0;
        assert_ok(efil_find(&(efil_find_options){.partial = partial, .goal = EFIL_FIND_ALL}, add_one, &found,
                            NULL, &error));
        assert_int_equal(found, 1);
        efil_partial_free(partial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {in_new_folder(loading_survives_failed_allocations)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
