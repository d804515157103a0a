/* The pass over every cell of a table. It runs before the columns have roles, so that a role
 * follows from the whole column and not from a sample. */
#include "core/memory.h"
#include "io/number.h"
#include "io/table/table.h"
#include <math.h>
#include <omp.h>

enum {
    CELLS_IN_A_BLOCK = 1 << 15,
    ROWS_FOR_A_THREAD = 64,      /* at least, so that its counts are small beside its values */
    COUNTS_BETWEEN_THREADS = 16, /* which keep them from sharing a cache line */
};

typedef gint64 Counts[COP_N_CELL_KINDS];

void cop_table_assign_slots(CopTable *table)
{
    const CopGrid *grid = &table->grid;
    CopCursor cursor = cop_grid_cursor(grid, &grid->rows[MIN(1, grid->n_rows - 1)]);
    for (gint64 i = 0; i < grid->width; i++) {
        CopCell cell;
        double value;
        const gboolean is_word = grid->n_rows > 1 && cop_cursor_next(&cursor, &cell) &&
                                 cop_cell_read(&cell, table->notation, &value) == COP_CELL_WORD;
        table->columns[i].slot = is_word ? -1 : table->n_slots++;
    }
}

G_GNUC_NO_INLINE static double read_unusual_cell(const CopTable *table, CopCursor *cursor,
                                                 Counts counts)
{
    CopCell cell;
    double value = 0;
    cop_cursor_next(cursor, &cell);
    const CopCellKind kind = cop_cell_read(&cell, table->notation, &value);
    if (kind == COP_CELL_NUMBER)
        return value;
    counts[kind]++;
    return kind == COP_CELL_EMPTY || kind == COP_CELL_MISSING ? NAN : INFINITY;
}

/* Returns FALSE if the row is ragged. Numbers are not counted: they are the rest. */
static gboolean parse_row(const CopTable *table, gint64 row, Counts *counts)
{
    const gint64 width = table->grid.width;
    const char delimiter = table->grid.delimiter, decimal = table->notation.decimal;
    double *out = table->values + row * table->n_slots;
    char *next = table->grid.rows[row].start;
    gboolean at_end = FALSE;

    gint64 column = 0;
    for (; column < width && !at_end; column++) {
        double value;
        const char *end = delimiter == decimal ? NULL : cop_number_scan(next, decimal, &value);
        if (G_LIKELY(end && !isinf(value) &&
                     (*end == delimiter ? delimiter != ' ' || end[1] > ' ' : *end == '\n'))) {
            at_end = *end == '\n';
            next += end - next + 1;
        } else {
            CopCursor cursor = {next, delimiter, FALSE};
            value = read_unusual_cell(table, &cursor, counts[column]);
            at_end = cursor.at_end;
            next = cursor.next;
        }
        if (table->columns[column].slot >= 0)
            *out++ = value;
    }
    return at_end ? column == width
                  : cop_row_profile(&(CopCursor){next, delimiter, FALSE}).filled == 0;
}

static void add_counts(CopTable *table, Counts *counts, int threads, gint64 stride, gint64 rows)
{
    for (gint64 column = 0; column < table->grid.width; column++) {
        gint64 *kinds = table->columns[column].kinds;
        kinds[COP_CELL_NUMBER] += rows;
        for (int thread = 0; thread < threads; thread++) {
            for (int kind = COP_CELL_NUMBER + 1; kind < COP_N_CELL_KINDS; kind++) {
                kinds[kind] += counts[thread * stride + column][kind];
                kinds[COP_CELL_NUMBER] -= counts[thread * stride + column][kind];
            }
        }
    }
}

gboolean cop_table_parse_rows(CopTable *table, gint64 from, gint64 to, GError **error)
{
    CopContext *context = table->grid.context;
    const gint64 block = CELLS_IN_A_BLOCK / table->grid.width + 1;
    const int threads =
        (int)CLAMP((to - from) / MAX(block, ROWS_FOR_A_THREAD), 1, context->threads);
    const gint64 stride = table->grid.width + COUNTS_BETWEEN_THREADS;
    g_autofree Counts *counts = cop_new(Counts, threads * stride, error);
    gint64 first_ragged = to, all_done = 0;
    if (!counts)
        return FALSE;

        /* Long runs of blocks, so that threads seldom wait for each other's fresh pages. */
#pragma omp parallel for num_threads(threads) schedule(guided) reduction(min : first_ragged)
    for (gint64 start = from; start < to; start += block) {
        if (cop_context_is_cancelled(context))
            continue;
        const gint64 end = MIN(start + block, to);
        for (gint64 row = start; row < end; row++)
            if (!parse_row(table, row, counts + omp_get_thread_num() * stride))
                first_ragged = MIN(first_ragged, row);
        gint64 rows_done;
#pragma omp atomic capture
        rows_done = all_done += end - start;
        cop_context_progress(context, (double)rows_done / (double)table->grid.n_rows);
    }
    if (!cop_context_continue(context, error))
        return FALSE;
    add_counts(table, counts, threads, stride, to - from);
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

static gboolean is_bad_cell(const CopTable *table, gint64 row, gint64 column)
{
    if (table->columns[column].slot >= 0)
        return isinf(cop_table_get_value(table, row, column)) != 0;
    double value;
    const CopCell cell = cop_grid_get_cell(&table->grid, &table->grid.rows[row], column);
    return cop_cell_read(&cell, table->notation, &value) > COP_CELL_MISSING;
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
            if (is_bad_cell(table, row, column)) {
                bad_row = row;
                bad_column = column;
            }
        }
    }
    return bad_column < 0 || refuse_cell(table, bad_row, bad_column, error);
}

static void drop_other_slots(CopTable *table, gint64 n_values)
{
    double *out = table->values + table->first_row * n_values;
    for (gint64 row = table->first_row; row < table->grid.n_rows; row++)
        for (gint64 column = 0; column < table->grid.width; column++)
            if (table->columns[column].role == COP_ROLE_VALUE)
                *out++ = cop_table_get_value(table, row, column);
}

CopMatrix *cop_table_take_values(CopTable *table, gint64 n_values, CopNames *row_names,
                                 CopNames *column_names)
{
    const gint64 n_rows = table->grid.n_rows;
    if (n_values < table->n_slots)
        drop_other_slots(table, n_values);
    double *block = g_steal_pointer(&table->values);
    double *shrunk = g_try_realloc_n(block, n_rows * n_values, sizeof(double));
    return cop_matrix_new_within(shrunk ? shrunk : block, table->first_row * n_values,
                                 n_rows - table->first_row, n_values, row_names, column_names,
                                 table->grid.context->threads);
}
