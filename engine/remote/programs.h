/* The programs that are installed with this library. */
#pragma once

#include <glib.h>

/* Returns the path of the one in this library's own prefix, since no other need be of the same
 * version. */
char *cop_program_path(const char *name);
