/* Guessing what a mistyped word was meant to be. */
#pragma once

#include <glib.h>

/* Returns the index of the text in `candidates` that is nearest to `typed`, or -1 if none is
 * near. Leading dashes and case do not count. */
int cli_find_nearest(const char *typed, const GPtrArray *candidates);
