/* Finding the table among its comments, titles and empty columns. When in doubt a row is kept: it
 * then causes a message, where a dropped one would not. */
#include "io/table/table.h"

enum {
    MOST_TITLE_ROWS = 100
};

static gboolean starts_as_comment(const CopRow *row)
{
    static const char *const spreadsheet_errors[] = {"#N/A",  "#NAME?", "#DIV/0!",
                                                     "#REF!", "#NUM!",  "#VALUE!"};
    if (*row->start != '#')
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(spreadsheet_errors); i++)
        if (g_str_has_prefix(row->start, spreadsheet_errors[i]))
            return FALSE;
    return TRUE;
}

static void measure_usual_cells(CopGrid *grid)
{
    gint64 counts[COP_GRID_SAMPLE];
    int sampled = 0;
    for (gint64 i = 0; i < grid->n_rows && sampled < COP_GRID_SAMPLE; i++) {
        if (starts_as_comment(&grid->rows[i]))
            continue;
        CopCursor cursor = cop_grid_cursor(grid, &grid->rows[i]);
        gint64 count = 0;
        for (CopCell cell; cop_cursor_next(&cursor, &cell);)
            count++;
        counts[sampled++] = count;
    }
    grid->usual_cells = cop_usual_cell_count(counts, sampled);
}

/* A name may start with "#" too: "#1,0.5,0.7" is a row. */
static gboolean is_row_with_hash_name(const CopGrid *grid, const CopRow *row)
{
    CopRowProfile profile = cop_grid_profile(grid, row);
    return profile.cells == grid->usual_cells && profile.numbers > 0 &&
           profile.numbers >= profile.words - 1 && !g_ascii_isspace(row->start[1]);
}

static gboolean starts_with_names_heading(const CopGrid *grid, const CopRow *row)
{
    CopCell corner = cop_grid_get_cell(grid, row, 0);
    return corner.length > 0 && cop_is_names_heading(&corner);
}

static void remove_comments(CopGrid *grid)
{
    gint64 kept = 0;
    gboolean warned = FALSE;
    for (gint64 i = 0; i < grid->n_rows; i++) {
        CopRow row = grid->rows[i];
        if (starts_as_comment(&row) && !is_row_with_hash_name(grid, &row)) {
            if (kept == 0)
                grid->comment = (CopRow){row.start + 1, row.line};
            grid->skipped_lines++;
            continue;
        }
        if (starts_as_comment(&row) && !warned && !starts_with_names_heading(grid, &row)) {
            cop_context_warn(grid->context,
                             "%s: line %" G_GINT64_FORMAT " starts with # but has a row's cells, "
                             "so it is read as a row; a space after the # makes it a comment",
                             cop_source_get_name(grid->source), row.line);
            warned = TRUE;
        }
        grid->rows[kept++] = row;
    }
    grid->n_rows = kept;
}

static gboolean looks_like_header(const CopGrid *grid, gint64 index)
{
    CopCursor upper = cop_grid_cursor(grid, &grid->rows[index]);
    CopCell above, below;
    if (starts_with_names_heading(grid, &grid->rows[index]))
        return TRUE;
    if (index + 1 == grid->n_rows)
        return FALSE;
    CopCursor lower = cop_grid_cursor(grid, &grid->rows[index + 1]);
    while (cop_cursor_next(&upper, &above) && cop_cursor_next(&lower, &below))
        if (cop_cell_guess_kind(&above) == COP_CELL_WORD &&
            cop_cell_guess_kind(&below) == COP_CELL_NUMBER)
            return TRUE;
    return FALSE;
}

/* Any sparse lines above a header are titles; with no header, only a lone text is. */
static gint64 count_titles(const CopGrid *grid)
{
    gint64 lone_texts = 0;
    for (gint64 i = 0; i < MIN(grid->n_rows, MOST_TITLE_ROWS); i++) {
        CopRowProfile profile = cop_grid_profile(grid, &grid->rows[i]);
        gboolean fits =
            profile.cells >= grid->usual_cells - 1 && profile.extent <= grid->usual_cells;
        gboolean is_full = 2 * profile.filled > grid->usual_cells && profile.filled > 1;
        if (fits && is_full)
            return looks_like_header(grid, i) ? i : lone_texts;
        if (profile.words == 0 || profile.numbers > profile.words)
            break;
        lone_texts += lone_texts == i && profile.cells == 1 && grid->usual_cells > 2;
    }
    return lone_texts;
}

static void remove_titles(CopGrid *grid)
{
    gint64 titles = count_titles(grid);
    if (titles == 0)
        return;
    CopCell first = cop_grid_get_cell(grid, grid->rows, 0);
    g_autofree char *quoted = cop_text_quote(first.start, first.length);
    cop_grid_remove_rows(grid, 0, titles);
    grid->skipped_lines += titles;
    grid->comment.start = NULL;
    cop_context_warn(grid->context,
                     "%s: the table starts at line %" G_GINT64_FORMAT
                     "; what is above it, from %s on, is skipped as a title",
                     cop_source_get_name(grid->source), grid->rows[0].line, quoted);
}

gboolean cop_grid_trim_margins(CopGrid *grid, GError **error)
{
    measure_usual_cells(grid);
    remove_comments(grid);
    remove_titles(grid);

    /* A delimiter at the end of every row does not make a column. */
    grid->width = 0;
    for (gint64 i = 0; i < grid->n_rows && grid->width < grid->usual_cells; i++) {
        gint64 extent = cop_grid_profile(grid, &grid->rows[i]).extent;
        grid->width = CLAMP(extent, grid->width, grid->usual_cells);
    }
    grid->width = MAX(grid->width, 1);
    return grid->n_rows > 0 ||
           cop_source_fail(grid->source, error, "the file has only empty lines and comments");
}
