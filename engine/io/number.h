/* Decimal numbers in files, whatever the locale. */
#pragma once

#include <glib.h>

/* Reads the number at the start of `text`, correctly rounded, and returns where it ends, or NULL if
 * there is none. `decimal` is '.' or ','. The text must go on to a character that is no part of a
 * number. A number too large for a double gives an infinity. */
const char *cop_number_scan(const char *text, char decimal, double *value);

/* Writes a finite `value` to `buffer` so that it reads back the same, and returns `buffer`. */
const char *cop_number_format(double value, char buffer[G_ASCII_DTOSTR_BUF_SIZE]);
