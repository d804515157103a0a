/* A delimited text file as rows of cells, before any meaning is given to them. */
#pragma once

#include "io/table/cells.h"
#include "io/text.h"

typedef struct {
    char *start;
    gint64 line; /* counted from 1 */
} CopRow;

/* The line after `row`, whatever quotes it has. At the end of the text, it starts with a NUL. */
static inline CopRow cop_row_next_line(CopRow row)
{
    return (CopRow){*row.start ? strchr(row.start, '\n') + 1 : row.start, row.line + 1};
}

typedef struct {
    CopSource *source;
    CopContext *context;
    CopText text;
    char delimiter;
    CopRow *rows; /* without empty rows, comments and titles */
    gint64 n_rows;
    gint64 width;       /* the cells in a row, less those that are empty in all rows at its end */
    gint64 usual_cells; /* the same, with those cells */
    CopRow comment;     /* the comment just above the first row, less its "#"; may have no start */
    gint64 skipped_lines;
    gboolean is_built; /* from cells, so the delimiter is not the file's */
} CopGrid;

/* `delimiters` holds those that it may have: one to force it, or NULL for all the usual ones. */
gboolean cop_grid_read(CopGrid *grid, CopSource *source, CopContext *context,
                       const char *delimiters, GError **error);
void cop_grid_clear(CopGrid *grid);

/* The first two steps of that, for a format that puts other lines around its table. The second
 * finds the rows from `first` to the end of the text, and takes the width from the first of them.
 */
gboolean cop_grid_open(CopGrid *grid, CopSource *source, CopContext *context, GError **error);
gboolean cop_grid_split(CopGrid *grid, CopRow first, const char *delimiters, GError **error);

void cop_grid_remove_rows(CopGrid *grid, gint64 first, gint64 count);

static inline CopCursor cop_grid_cursor(const CopGrid *grid, const CopRow *row)
{
    return (CopCursor){row->start, grid->delimiter, FALSE};
}

/* Returns an empty cell past the end of the row. */
CopCell cop_grid_get_cell(const CopGrid *grid, const CopRow *row, gint64 column);

/* Returns the column that the first row gives this heading, or -1. */
gint64 cop_grid_find_heading(const CopGrid *grid, const char *heading,
                             int (*compare)(const char *, const char *, gsize));

typedef struct {
    gint64 cells;
    gint64 extent;  /* up to the last cell that is not empty */
    gint64 filled;  /* cells that are not empty */
    gint64 numbers; /* not in quotes, with either decimal mark */
    gint64 words;
} CopRowProfile;

/* Moves `cursor` to the end of its row. */
CopRowProfile cop_row_profile(CopCursor *cursor);
CopRowProfile cop_grid_profile(const CopGrid *grid, const CopRow *row);

/* Fails with the message for a row that has too few or too many cells. */
gboolean cop_grid_refuse_ragged(const CopGrid *grid, const CopRow *row, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopGrid, cop_grid_clear)

/* rows.c */
gboolean cop_grid_find_rows(CopGrid *grid, CopRow first, GError **error);

/* delimiter.c */

/* The number of rows from which the delimiter and the width are told. */
enum {
    COP_GRID_SAMPLE = 200
};

/* Returns the one of `candidates` that splits `text` best, or the first if none splits it. */
char cop_delimiter_detect(char *text, const char *candidates);

/* Returns the number of cells that most rows have, given that of each of the first rows. */
gint64 cop_usual_cell_count(const gint64 *counts, int n_rows);

/* Between a delimiter and its name, such as "tab". The first returns 0 for a bad name. */
char cop_delimiter_parse(const char *name);
char *cop_delimiter_to_name(char delimiter);

/* margins.c */

/* Sets the width, and removes the comments and titles around the table. */
gboolean cop_grid_trim_margins(CopGrid *grid, GError **error);
