#include "core/fields.h"

#include "io/number.h"
#include "io/table/write.h"
#include <math.h>

void cop_write_text_field(FILE *stream, const char *text, char delimiter)
{
    cop_table_write_text(stream, text, delimiter);
}

void cop_write_value_field(FILE *stream, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isnan(value))
        fputs(cop_number_format(value, text), stream);
}
