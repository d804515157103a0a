/* Single cells of a TSV or CSV file, for tables that Coppice's own programs put together. */
#pragma once

#include "core/internal.h"
#include <stdio.h>

/* Quoted if need be. With commas, it is never a formula to a spreadsheet. */
COP_INTERNAL void cop_write_text_field(FILE *stream, const char *text, char delimiter);

/* With every digit; nothing for a missing value. */
COP_INTERNAL void cop_write_value_field(FILE *stream, double value);
