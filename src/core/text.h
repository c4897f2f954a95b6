/* efil_make_printable is public. */
#include <efil.h>
