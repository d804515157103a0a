/* Finding where a table's rows start. Threads list the lines; then one pass, which touches only the
 * few lines that they have marked, drops the empty ones and joins those that quotes span. */
#include "core/memory.h"
#include "io/table/grid.h"

enum {
    CHUNK_BYTES = 1 << 20,
    NEEDS_CARE = -1, /* in place of a line's number */
};

static gint64 count_lines(const char *start, const char *end)
{
    gint64 count = 0;
    for (const char *p = start; (p = memchr(p, '\n', end - p)); p++)
        count++;
    return count;
}

static gboolean is_empty_row(const CopGrid *grid, const CopRow *row)
{
    if (g_ascii_isalnum(*row->start))
        return FALSE;
    CopCursor cursor = cop_grid_cursor(grid, row);
    for (CopCell cell; cop_cursor_next(&cursor, &cell);)
        if (cell.length > 0)
            return FALSE;
    return TRUE;
}

/* Only quotes can carry a row past the end of its line. */
static gboolean spans_lines(const CopGrid *grid, const CopRow *row, const char *line_end)
{
    const char *last_quote = memrchr(row->start, '"', line_end - row->start);
    CopCursor cursor = cop_grid_cursor(grid, row);
    CopCell cell;
    while (last_quote && cursor.next <= last_quote && cop_cursor_next(&cursor, &cell))
        continue;
    return cursor.next > line_end + cursor.at_end;
}

/* Lists the lines that end in the chunk. */
static void list_lines(const CopGrid *grid, char *first, char *chunk, const char *end, CopRow *out)
{
    char *line_end = memchr(chunk, '\n', end - chunk);
    char *before = line_end ? memrchr(first, '\n', chunk - first) : NULL;
    for (char *start = before ? before + 1 : first; line_end; out++) {
        *out = (CopRow){start, 0};
        if (spans_lines(grid, out, line_end) || is_empty_row(grid, out))
            out->line = NEEDS_CARE;
        start = line_end + 1;
        line_end = memchr(start, '\n', end - start);
    }
}

/* Returns the number of lines, or -1. */
static gint64 list_all_lines(CopGrid *grid, char *first, GError **error)
{
    const gint64 length = grid->text.bytes + grid->text.length - first;
    const gint64 n_chunks = length / CHUNK_BYTES + 1;
    g_autofree gint64 *before = cop_new(gint64, n_chunks + 1, error); /* lines before each chunk */
    if (!before)
        return -1;
#pragma omp parallel for num_threads(grid->context->threads) if (n_chunks > 1) schedule(dynamic)
    for (gint64 i = 0; i < n_chunks; i++)
        if (!cop_context_is_cancelled(grid->context))
            before[i + 1] =
                count_lines(first + i * CHUNK_BYTES, first + MIN((i + 1) * CHUNK_BYTES, length));
    for (gint64 i = 0; i < n_chunks; i++)
        before[i + 1] += before[i];

    const gint64 lines = before[n_chunks];
    if (!cop_context_continue(grid->context, error) ||
        !cop_source_check_memory(
            grid->source, (double)grid->text.length + (double)lines * sizeof(CopRow), error) ||
        !(grid->rows = cop_new(CopRow, lines + 1, error)))
        return -1;
#pragma omp parallel for num_threads(grid->context->threads) if (n_chunks > 1) schedule(dynamic)
    for (gint64 i = 0; i < n_chunks; i++)
        if (!cop_context_is_cancelled(grid->context))
            list_lines(grid, first, first + i * CHUNK_BYTES,
                       first + MIN((i + 1) * CHUNK_BYTES, length), grid->rows + before[i]);
    return cop_context_continue(grid->context, error) ? lines : -1;
}

static gint64 count_spanned_lines(const CopGrid *grid, const CopRow *row)
{
    CopCursor cursor = cop_grid_cursor(grid, row);
    for (CopCell cell; cop_cursor_next(&cursor, &cell);)
        continue;
    return count_lines(row->start, cursor.next);
}

gboolean cop_grid_find_rows(CopGrid *grid, CopRow first, GError **error)
{
    const gint64 lines = list_all_lines(grid, first.start, error);
    gboolean has_warned = FALSE;
    for (gint64 i = 0, spanned; i < lines; i += spanned) {
        const gboolean needs_care = grid->rows[i].line == NEEDS_CARE;
        const CopRow row = {grid->rows[i].start, first.line + i};
        if (needs_care && !cop_context_continue(grid->context, error))
            return FALSE;
        spanned = needs_care ? count_spanned_lines(grid, &row) : 1;
        /* Two stray quotes would swallow the rows between them. */
        if (spanned > 1 && !has_warned) {
            cop_context_warn(grid->context,
                             "%s: lines %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                             " are read as one row, because a cell in quotes spans them",
                             cop_source_get_name(grid->source), row.line, row.line + spanned - 1);
            has_warned = TRUE;
        }
        if (needs_care && is_empty_row(grid, &row))
            grid->skipped_lines++;
        else
            grid->rows[grid->n_rows++] = row;
    }
    return lines >= 0;
}
