#include "io/table/write.h"

#include "data/matrix.h"
#include "io/number.h"
#include <math.h>

static gboolean could_be_formula(const char *text)
{
    double value;
    const char *end = cop_number_scan(text, '.', &value);
    const char first = text[strspn(text, " ")];
    return first && strchr("=+-@\t\r", first) && !(end && *end == '\0');
}

static gboolean needs_quotes(const char *text, char delimiter)
{
    /* Some spreadsheets split a .csv at semicolons, and what follows one could be a formula. */
    return strpbrk(text, delimiter == ',' ? "\",;\t\r\n" : "\"\t\r\n") || *text == '#' ||
           *text == ' ' || g_str_has_suffix(text, " ");
}

void cop_table_write_text(FILE *stream, const char *text, char delimiter)
{
    const gboolean quoted = needs_quotes(text, delimiter);
    if (quoted)
        fputc('"', stream);
    if (delimiter == ',' && could_be_formula(text))
        fputc('\'', stream);
    for (const char *p = text; *p; p++) {
        if (*p == '"')
            fputc('"', stream);
        fputc(*p, stream);
    }
    if (quoted)
        fputc('"', stream);
}

void cop_table_write_name(FILE *stream, const CopTextColumn *names, gint64 index, char delimiter)
{
    if (names)
        cop_table_write_text(stream, names->values[index], delimiter);
    else
        fprintf(stream, "%" G_GINT64_FORMAT, index + 1);
}

void cop_table_write_plain(FILE *stream, const char *text)
{
    g_autofree char *flat =
        strpbrk(text, "\t\r\n") ? g_strdelimit(g_strdup(text), "\t\r\n", ' ') : NULL;
    text = flat ? flat : text;
    /* Those readers that know quotes would take this one for the start of a quoted cell. */
    if (text[strspn(text, " ")] == '"')
        cop_table_write_text(stream, text, '\t');
    else
        fputs(text, stream);
}

void cop_table_write_plain_name(FILE *stream, const CopTextColumn *names, gint64 index)
{
    if (names)
        cop_table_write_plain(stream, names->values[index]);
    else
        cop_table_write_name(stream, NULL, index, '\t');
}

void cop_table_write_values(FILE *stream, const CopMatrix *matrix, gint64 row, const gint64 *order,
                            char delimiter, const char *missing)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (gint64 column = 0; column < cop_matrix_get_columns(matrix); column++) {
        const double value = cop_matrix_get(matrix, row, order ? order[column] : column);
        if (column > 0)
            fputc(delimiter, stream);
        fputs(isnan(value) ? missing : cop_number_format(value, text), stream);
    }
}

void cop_table_write_tree(FILE *stream, const CopTree *tree)
{
    char height[G_ASCII_DTOSTR_BUF_SIZE];
    fputs("left\tright\theight\tsize\n", stream);
    for (gint64 i = 0; i < tree->leaves - 1; i++) {
        const CopMerge *merge = &tree->merges[i];
        fprintf(stream, "%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "\t%s\t%" G_GINT64_FORMAT "\n",
                (gint64)merge->left, (gint64)merge->right, cop_number_format(merge->height, height),
                (gint64)merge->size);
    }
}

void cop_table_write_labels(FILE *stream, char delimiter, const CopTextColumn *names,
                            const gint64 *labels, gint64 count)
{
    fprintf(stream, "name%ccluster\n", delimiter);
    for (gint64 i = 0; i < count; i++) {
        cop_table_write_name(stream, names, i, delimiter);
        fprintf(stream, "%c%" G_GINT64_FORMAT "\n", delimiter, labels[i]);
    }
}
