#include "io/table/write.h"

#include "io/number.h"
#include <unistd.h>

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

static void write_text(FILE *stream, const char *text, char delimiter, gboolean is_terminal)
{
    const gboolean quoted = needs_quotes(text, delimiter);
    if (quoted)
        fputc('"', stream);
    if (delimiter == ',' && could_be_formula(text))
        fputc('\'', stream);
    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        if (*p == '"')
            fputc('"', stream);
        if (is_terminal && g_unichar_iscntrl(g_utf8_get_char(p)))
            fprintf(stream, "\\x%02x", g_utf8_get_char(p));
        else
            fwrite(p, 1, g_utf8_next_char(p) - p, stream);
    }
    if (quoted)
        fputc('"', stream);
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
    const gboolean is_terminal = isatty(fileno(stream));
    fprintf(stream, "name%ccluster\n", delimiter);
    for (gint64 i = 0; i < count; i++) {
        if (names)
            write_text(stream, names->values[i], delimiter, is_terminal);
        else
            fprintf(stream, "%" G_GINT64_FORMAT, i + 1);
        fprintf(stream, "%c%" G_GINT64_FORMAT "\n", delimiter, labels[i]);
    }
}
