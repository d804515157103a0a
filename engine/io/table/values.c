/* The pass over every cell of a table. It runs before the columns have roles, so that a role
 * follows from the whole column and not from a sample. */
#include "io/number.h"
#include "io/table/table.h"
#include <math.h>

enum {
    CELLS_IN_A_BLOCK = 1 << 15
};

static double read_unusual_cell(CopTable *table, CopCursor *cursor, gint64 column)
{
    CopCell cell;
    double value = 0;
    cop_cursor_next(cursor, &cell);
    CopCellKind kind = cop_cell_read(&cell, table->notation, &value);
    if (kind == COP_CELL_NUMBER)
        return value;
#pragma omp atomic
    table->columns[column].kinds[kind]++;
    return kind == COP_CELL_EMPTY || kind == COP_CELL_MISSING ? NAN : INFINITY;
}

/* Returns FALSE if the row is ragged. */
static gboolean parse_row(CopTable *table, gint64 row)
{
    const gint64 width = table->grid.width;
    const char delimiter = table->grid.delimiter, decimal = table->notation.decimal;
    double *values = table->values + row * width;
    CopCursor cursor = cop_grid_cursor(&table->grid, &table->grid.rows[row]);

    for (gint64 column = 0; column < width; column++) {
        if (cursor.at_end)
            return FALSE;
        const char *end = cop_number_scan(cursor.next, decimal, &values[column]);
        gboolean is_bare = end && *end == delimiter && delimiter != decimal &&
                           (delimiter != ' ' || end[1] > ' ') && !isinf(values[column]);
        if (is_bare)
            cursor.next += end - cursor.next + 1;
        else
            values[column] = read_unusual_cell(table, &cursor, column);
    }
    return cop_row_profile(&cursor).filled == 0;
}

gboolean cop_table_parse_rows(CopTable *table, gint64 from, gint64 to, GError **error)
{
    CopContext *context = table->grid.context;
    const gint64 block = CELLS_IN_A_BLOCK / table->grid.width + 1;
    gint64 first_ragged = to;

#pragma omp parallel for num_threads(context->threads) if (to - from > block) schedule(dynamic)    \
    reduction(min                                                                                  \
              : first_ragged)
    for (gint64 start = from; start < to; start += block) {
        if (cop_context_is_cancelled(context))
            continue;
        for (gint64 row = start; row < MIN(start + block, to); row++)
            if (!parse_row(table, row))
                first_ragged = MIN(first_ragged, row);
        cop_context_progress(context, (double)start / (double)to);
    }
    if (!cop_context_continue(context, error))
        return FALSE;

    /* Numbers are not counted one by one, as threads would contend for every counter. */
    for (gint64 column = 0; column < table->grid.width; column++) {
        gint64 *kinds = table->columns[column].kinds;
        kinds[COP_CELL_NUMBER] = table->grid.n_rows - from;
        for (int kind = COP_CELL_NUMBER + 1; kind < COP_N_CELL_KINDS; kind++)
            kinds[COP_CELL_NUMBER] -= kinds[kind];
    }
    return first_ragged == to ||
           cop_grid_refuse_ragged(&table->grid, &table->grid.rows[first_ragged], error);
}

gboolean cop_column_is_numeric(const CopColumn *column)
{
    const gint64 *kinds = column->kinds;
    return kinds[COP_CELL_NUMBER] + kinds[COP_CELL_INFINITE] + kinds[COP_CELL_MALFORMED] >=
           kinds[COP_CELL_WORD];
}

static char *advise(const CopTable *table, const CopCell *cell, gint64 column)
{
    double value;
    if (cop_cell_read(cell, table->notation, &value) == COP_CELL_INFINITE)
        return g_strdup("is infinite; replace it with a number, or with NA if it is missing");
    if (cop_cell_guess_kind(cell) == COP_CELL_NUMBER || cop_cell_is_grouped(cell, '.') ||
        cop_cell_is_grouped(cell, ','))
        return g_strdup_printf("is not a plain number with a decimal %s; mend it, or name the "
                               "decimal mark with --decimal, which lets thousands be grouped",
                               table->notation.decimal == ',' ? "comma" : "point");
    return g_strdup_printf("is not a number; mend it, write NA if it is missing, or keep the "
                           "column as text with %s %" G_GINT64_FORMAT,
                           column == 0 ? "--row-names" : "--annotation-columns", column + 1);
}

static gboolean refuse_cell(const CopTable *table, gint64 row, gint64 column, GError **error)
{
    const CopGrid *grid = &table->grid;
    const char *heading = table->columns[column].heading;
    CopCell cell = cop_grid_get_cell(grid, &grid->rows[row], column);
    g_autofree char *quoted = cop_text_quote(cell.start, cell.length);
    g_autofree char *quoted_heading = heading ? cop_text_quote(heading, -1) : NULL;
    g_autofree char *aside = heading ? g_strdup_printf(" (%s)", quoted_heading) : g_strdup("");
    g_autofree char *advice = advise(table, &cell, column);
    return cop_source_fail(grid->source, error,
                           "line %" G_GINT64_FORMAT ", column %" G_GINT64_FORMAT "%s: %s %s",
                           grid->rows[row].line, column + 1, aside, quoted, advice);
}

gboolean cop_table_check_values(CopTable *table, GError **error)
{
    const gint64 width = table->grid.width;
    gint64 bad_row = table->grid.n_rows, bad_column = -1;
    for (gint64 column = 0; column < width; column++) {
        const gint64 *kinds = table->columns[column].kinds;
        if (table->columns[column].role != COP_ROLE_VALUE ||
            kinds[COP_CELL_INFINITE] + kinds[COP_CELL_MALFORMED] + kinds[COP_CELL_WORD] == 0)
            continue;
        for (gint64 row = table->first_row; row < bad_row; row++) {
            if (isinf(table->values[row * width + column])) {
                bad_row = row;
                bad_column = column;
            }
        }
    }
    return bad_column < 0 || refuse_cell(table, bad_row, bad_column, error);
}

double *cop_table_take_values(CopTable *table, gint64 n_values)
{
    const gint64 width = table->grid.width;
    double *values = g_steal_pointer(&table->values), *out = values;
    if (n_values == width && table->first_row == 0)
        return values;

    for (gint64 row = table->first_row; row < table->grid.n_rows; row++)
        for (gint64 column = 0; column < width; column++)
            if (table->columns[column].role == COP_ROLE_VALUE)
                *out++ = values[row * width + column];
    double *shrunk = g_try_realloc_n(values, out - values, sizeof(double));
    return shrunk ? shrunk : values;
}
