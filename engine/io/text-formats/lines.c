#include "io/text-formats/lines.h"

#include <math.h>

enum {
    MOST_COUNT_DIGITS = 18,
    LINES_IN_A_STEP = 1024,
};

CopRow cop_skip_empty_lines(CopRow line, char comment)
{
    for (; *line.start; line = cop_row_next_line(line)) {
        const char first = *cop_skip_blanks(line.start);
        if (first != '\n' && first != comment)
            break;
    }
    return line;
}

gboolean cop_line_starts_with(CopRow line, const char *word)
{
    const char *start = cop_skip_blanks(line.start);
    return g_ascii_strncasecmp(start + (*start == '"'), word, strlen(word)) == 0;
}

CopRow cop_find_line(CopRow line, const char *word)
{
    while (*line.start && !cop_line_starts_with(line, word))
        line = cop_row_next_line(line);
    return line;
}

gboolean cop_next_word(char **place, CopCell *word)
{
    char *start = cop_skip_blanks(*place), *p = start;
    while (*p && *p != '\n' && *p != ' ' && *p != '\t')
        p++;
    *word = (CopCell){start, p - start, FALSE};
    *place = p;
    return p > start;
}

gboolean cop_parse_count(CopCell word, gint64 *count)
{
    *count = 0;
    if (word.length > MOST_COUNT_DIGITS)
        return FALSE;
    for (gint64 i = 0; i < word.length; i++) {
        if (!g_ascii_isdigit(word.start[i]))
            return FALSE;
        *count = *count * 10 + (word.start[i] - '0');
    }
    return word.length > 0;
}

gboolean cop_parse_value(const CopGrid *grid, gint64 line, CopCell word, double *value,
                         GError **error)
{
    switch (cop_cell_read(&word, (CopNotation){'.', FALSE}, value)) {
    case COP_CELL_NUMBER:
        return TRUE;
    case COP_CELL_MISSING:
        *value = NAN;
        /* These are also how a number starts, so they may be all that a cut has left of one. */
        if (!strchr("-.", *word.start) || word.length > 1)
            return TRUE;
        break;
    case COP_CELL_EMPTY:
        return cop_line_fail(grid, line, error, "a value is left out; write NaN if it is missing");
    case COP_CELL_INFINITE:
        return cop_refuse_word(grid, line, word,
                               "infinite; replace it with a number, or with NaN if it is missing",
                               error);
    default:
        break;
    }
    return cop_refuse_word(grid, line, word, "not a number; write NaN if it is missing", error);
}

void cop_line_set_error(const CopGrid *grid, gint64 line, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    cop_source_set_error(grid->source, error, "line %" G_GINT64_FORMAT ": %s", line, cause);
}

void cop_word_set_error(const CopGrid *grid, gint64 line, CopCell word, const char *cause,
                        GError **error)
{
    g_autofree char *quoted = cop_text_quote(word.start, word.length);
    cop_line_set_error(grid, line, error, "%s is %s", quoted, cause);
}

gboolean cop_line_continue(const CopGrid *grid, CopRow line, GError **error)
{
    if (line.line % LINES_IN_A_STEP != 0)
        return TRUE;
    cop_context_progress(grid->context,
                         (double)(line.start - grid->text.bytes) / (double)grid->text.length);
    return cop_context_continue(grid->context, error);
}

void cop_warn_of_open_end(const CopGrid *grid)
{
    if (grid->text.lacked_line_end && !grid->text.is_partial)
        cop_context_warn(grid->context,
                         "%s: the last line has no line end, so the file may be cut short",
                         cop_source_get_name(grid->source));
}

void cop_summarize_text(const CopGrid *grid, const char *format, JsonObject *summary)
{
    json_object_set_string_member(summary, "format", format);
    json_object_set_string_member(summary, "encoding", grid->text.encoding);
}
