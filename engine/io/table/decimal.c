/* Telling a table's decimal mark. A number with the other mark is refused later, so a wrong guess
 * can pass only if every mark might group thousands. */
#include "io/table/table.h"

enum {
    ENOUGH_MARKS = 1000
};

typedef struct {
    gint64 points, commas;
    gint64 doubtful_points, doubtful_commas; /* as in 1.234 and 1,234 */
    CopCell first_doubtful;
    gint64 first_doubtful_line;
} Marks;

static void count_marks(const CopTable *table, const CopRow *row, Marks *marks)
{
    CopCursor cursor = cop_grid_cursor(&table->grid, row);
    CopCell cell;
    for (gint64 i = 0; cop_cursor_next(&cursor, &cell); i++) {
        if (table->layout->roles && i < table->grid.width &&
            table->layout->roles[i] != COP_ROLE_VALUE)
            continue;
        gboolean has_comma = memchr(cell.start, ',', cell.length) != NULL;
        if (!has_comma && !memchr(cell.start, '.', cell.length))
            continue;
        if (cop_cell_guess_kind(&cell) != COP_CELL_NUMBER)
            continue;
        marks->commas += has_comma;
        marks->points += !has_comma;
        marks->doubtful_points += !has_comma && cop_cell_is_grouped(&cell, ',');
        if (has_comma && cop_cell_is_grouped(&cell, '.') && marks->doubtful_commas++ == 0) {
            marks->first_doubtful = cell;
            marks->first_doubtful_line = row->line;
        }
    }
}

/* Lets a table of integers be passed over without splitting it. */
static gboolean may_have_mark(const CopGrid *grid, const CopRow *row)
{
    gsize length = strchr(row->start, '\n') - row->start;
    return memchr(row->start, grid->delimiter == ',' ? '"' : ',', length) ||
           (row - grid->rows < COP_GRID_SAMPLE && memchr(row->start, '.', length));
}

static gboolean parse_decimal(const char *name, CopNotation *notation, GError **error)
{
    gboolean is_comma = g_str_equal(name, ",") || g_str_equal(name, "comma");
    if (!is_comma && !g_str_equal(name, ".") && !g_str_equal(name, "point"))
        return cop_fail(error, COP_ERROR_USAGE, "--decimal must be point or comma");
    *notation = (CopNotation){is_comma ? ',' : '.', .allows_groups = TRUE};
    return TRUE;
}

gboolean cop_table_detect_decimal(CopTable *table, GError **error)
{
    const CopGrid *grid = &table->grid;
    const char *given = cop_job_get(table->job, "decimal");
    if (given)
        return parse_decimal(given, &table->notation, error);

    Marks marks = {0};
    for (gint64 i = 0; i < grid->n_rows; i++) {
        gboolean is_settled = marks.points > 0 || marks.commas > marks.doubtful_commas;
        if (i > 8 && is_settled && marks.points + marks.commas > ENOUGH_MARKS)
            break;
        if (!cop_context_continue(grid->context, error))
            return FALSE;
        if (may_have_mark(grid, &grid->rows[i]))
            count_marks(table, &grid->rows[i], &marks);
    }

    /* Semicolons are what programs turn to when the comma is taken. */
    gboolean is_sure = marks.commas > marks.doubtful_commas || grid->delimiter == ';';
    table->notation.decimal = is_sure && marks.commas > marks.points ? ',' : '.';
    if (grid->delimiter == ';' && marks.commas == 0 && marks.points > 0 &&
        marks.doubtful_points == marks.points)
        cop_context_warn(grid->context,
                         "%s: points as in 1.234 are read as decimal marks; if they group "
                         "thousands, add --decimal comma",
                         cop_source_get_name(grid->source));
    if (is_sure || marks.commas == 0 || marks.points > 0)
        return TRUE;
    g_autofree char *quoted =
        cop_text_quote(marks.first_doubtful.start, marks.first_doubtful.length);
    return cop_source_fail(grid->source, error,
                           "line %" G_GINT64_FORMAT ": the comma in %s may mark decimals or "
                           "thousands; add --decimal comma or --decimal point",
                           marks.first_doubtful_line, quoted);
}
