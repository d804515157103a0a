/* Reading the lines that a format puts around its table, or has in place of one. */
#pragma once

#include "io/table/grid.h"
#include <json-glib/json-glib.h>

/* What a spreadsheet may have put in place of a format's tabs. */
#define COP_RESAVED_DELIMITERS "\t;,"

static inline CopRow cop_first_line(const CopGrid *grid)
{
    return (CopRow){grid->text.bytes, 1};
}

static inline char *cop_skip_blanks(char *p)
{
    while (*p == ' ' || *p == '\t')
        p++;
    return p;
}

/* Returns the first line from `line` on that is not blank and does not start with `comment`. At the
 * end of the text, that starts with a NUL. */
CopRow cop_skip_empty_lines(CopRow line, char comment);

/* Whether the line starts with `word`, in any letter case and after any blanks and quote. */
gboolean cop_line_starts_with(CopRow line, const char *word);

/* Returns the first line from `line` on that starts with `word`, or the end of the text. */
CopRow cop_find_line(CopRow line, const char *word);

/* Gives the run of characters up to the next blank and moves past it; FALSE at the line's end. */
gboolean cop_next_word(char **place, CopCell *word);

/* Whether `word` is all digits, and few enough of them. */
gboolean cop_parse_count(CopCell word, gint64 *count);

/* Gives a finite number, or NaN for a missing value, or fails with a message about `line`. */
gboolean cop_parse_value(const CopGrid *grid, gint64 line, CopCell word, double *value,
                         GError **error);

/* Sets an error such as `x.gct: line 3: ...`. */
void cop_line_set_error(const CopGrid *grid, gint64 line, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
#define cop_line_fail(...) (cop_line_set_error(__VA_ARGS__), FALSE)

/* Fails with `x.gct: line 3: "word" is ...`. */
void cop_word_set_error(const CopGrid *grid, gint64 line, CopCell word, const char *cause,
                        GError **error);
#define cop_refuse_word(...) (cop_word_set_error(__VA_ARGS__), FALSE)

/* For each line of a long pass: now and then it reports progress, and fails if cancelled. */
gboolean cop_line_continue(const CopGrid *grid, CopRow line, GError **error);

/* For formats whose writers end every line, so that a missing end hints at a cut. */
void cop_warn_of_open_end(const CopGrid *grid);

/* Sets `format` and `encoding`. */
void cop_summarize_text(const CopGrid *grid, const char *format, JsonObject *summary);
