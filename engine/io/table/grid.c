#include "io/table/grid.h"

CopRowProfile cop_row_profile(CopCursor *cursor)
{
    CopRowProfile profile = {0};
    for (CopCell cell; cop_cursor_next(cursor, &cell);) {
        CopCellKind kind = cop_cell_guess_kind(&cell);
        profile.cells++;
        if (kind == COP_CELL_EMPTY)
            continue;
        profile.extent = profile.cells;
        profile.filled++;
        profile.numbers += kind == COP_CELL_NUMBER && !cell.quoted;
        profile.words += kind == COP_CELL_WORD;
    }
    return profile;
}

CopRowProfile cop_grid_profile(const CopGrid *grid, const CopRow *row)
{
    CopCursor cursor = cop_grid_cursor(grid, row);
    return cop_row_profile(&cursor);
}

CopCell cop_grid_get_cell(const CopGrid *grid, const CopRow *row, gint64 column)
{
    CopCursor cursor = cop_grid_cursor(grid, row);
    CopCell cell;
    for (gint64 i = 0; cop_cursor_next(&cursor, &cell); i++)
        if (i == column)
            return cell;
    return (CopCell){.start = row->start};
}

gint64 cop_grid_find_heading(const CopGrid *grid, const char *heading,
                             int (*compare)(const char *, const char *, gsize))
{
    CopCursor cursor = cop_grid_cursor(grid, grid->rows);
    gint64 found = -1, cells = 0;
    for (CopCell cell; cells < grid->width && cop_cursor_next(&cursor, &cell); cells++)
        if (found < 0 && cell.length == (gint64)strlen(heading) &&
            compare(cell.start, heading, cell.length) == 0)
            found = cells;
    return found + (found >= 0 && cells == grid->width - 1); /* R leaves out the first heading */
}

gboolean cop_grid_refuse_ragged(const CopGrid *grid, const CopRow *row, GError **error)
{
    gint64 cells = cop_grid_profile(grid, row).cells;
    g_autofree char *delimiter = cop_delimiter_to_name(grid->delimiter);
    g_autofree char *advice = NULL;
    if (cells < grid->width && row == &grid->rows[grid->n_rows - 1] && grid->text.lacked_line_end)
        advice = g_strdup("the file seems to be cut short");
    else if (cells == grid->width - 1 && row == grid->rows)
        advice = g_strdup("if it is a header with no heading for the names, add --header yes");
    else
        advice = g_strdup_printf("mend the line, or give --delimiter if it is not %s", delimiter);
    return cop_source_fail(grid->source, error,
                           "line %" G_GINT64_FORMAT " has %" G_GINT64_FORMAT
                           " cell%s, but other rows have %" G_GINT64_FORMAT "; %s",
                           row->line, cells, cells == 1 ? "" : "s", grid->width, advice);
}

gboolean cop_grid_open(CopGrid *grid, CopSource *source, CopContext *context, GError **error)
{
    *grid = (CopGrid){.source = source, .context = context};
    cop_context_set_span(context, 0, 0.4);
    return cop_text_read(source, &grid->text, error);
}

gboolean cop_grid_split(CopGrid *grid, CopRow first, const char *delimiters, GError **error)
{
    grid->delimiter = cop_delimiter_detect(first.start, delimiters);
    if (!cop_grid_find_rows(grid, first, error))
        return FALSE;
    grid->width = grid->n_rows > 0 ? cop_grid_profile(grid, grid->rows).extent : 0;
    return TRUE;
}

void cop_grid_remove_rows(CopGrid *grid, gint64 first, gint64 count)
{
    grid->n_rows -= count;
    memmove(grid->rows + first, grid->rows + first + count,
            (grid->n_rows - first) * sizeof(CopRow));
}

gboolean cop_grid_read(CopGrid *grid, CopSource *source, CopContext *context,
                       const char *delimiters, GError **error)
{
    if (!cop_grid_open(grid, source, context, error))
        return FALSE;

    /* Excel takes a first line such as "sep=;" for the delimiter. */
    CopRow first = {grid->text.bytes, 1};
    char declared[2] = "";
    if (g_str_has_prefix(first.start, "sep=") && first.start[5] == '\n' &&
        strchr("\t;,|", first.start[4])) {
        declared[0] = first.start[4];
        first = (CopRow){first.start + 6, 2};
    }
    if (!delimiters)
        delimiters = *declared ? declared : "\t;,| ";
    return cop_grid_split(grid, first, delimiters, error) && cop_grid_trim_margins(grid, error);
}

void cop_grid_clear(CopGrid *grid)
{
    g_clear_pointer(&grid->text.bytes, g_free);
    g_clear_pointer(&grid->rows, g_free);
}
