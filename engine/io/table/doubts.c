#include "io/table/table.h"

#include <math.h>

static void warn_of_line(const CopGrid *grid, gint64 line, const char *doubt)
{
    cop_context_warn(grid->context, "%s: line %" G_GINT64_FORMAT " %s",
                     cop_source_get_name(grid->source), line, doubt);
}

static void warn_of_totals(const CopGrid *grid)
{
    static const char *const totals[] = {"total", "totals", "total:", "grand total", "sum", NULL};
    const CopRow *last = &grid->rows[grid->n_rows - 1];
    CopCell name = cop_grid_get_cell(grid, last, 0);
    if (cop_cell_is_one_of(&name, totals))
        warn_of_line(grid, last->line,
                     "looks like a row of totals, but is read as data; remove it if it is one");
}

/* Units such as "-" or "n/a" pass for missing values. */
static void warn_of_units(const CopTable *table)
{
    gint64 missing = 0;
    for (gint64 i = 0; i < table->grid.width; i++) {
        if (table->columns[i].role != COP_ROLE_VALUE)
            continue;
        if (!isnan(cop_table_get_value(table, table->first_row, i)))
            return;
        missing++;
    }
    if (missing > 0)
        warn_of_line(&table->grid, table->grid.rows[table->first_row].line,
                     "has no numbers, and is read as missing values; remove it if it holds units "
                     "or a title");
}

typedef struct {
    gint64 count;
    gboolean are_whole, rise;
} Run;

static Run survey_row(const CopTable *table, gint64 row)
{
    Run run = {.are_whole = TRUE, .rise = TRUE};
    double previous = -INFINITY;
    for (gint64 i = 0; i < table->grid.width; i++) {
        if (table->columns[i].role != COP_ROLE_VALUE)
            continue;
        const double value = cop_table_get_value(table, row, i);
        run.count++;
        run.are_whole &= isnan(value) || value == floor(value);
        run.rise &= value > previous;
        previous = value;
    }
    return run;
}

/* Time points, or the 0, 1, 2 that pandas makes up, over rows that look nothing like them. */
static void warn_of_numeric_header(const CopTable *table)
{
    enum {
        FEWEST_TO_JUDGE = 3,
        TOO_MANY_FOR_CHANCE = 8
    };
    if (table->has_header || table->grid.n_rows < 2 || cop_job_is_set(table->job, "header"))
        return;
    const Run first = survey_row(table, 0), second = survey_row(table, 1);
    if (first.count >= FEWEST_TO_JUDGE && first.are_whole && first.rise &&
        (!second.are_whole || (!second.rise && first.count >= TOO_MANY_FOR_CHANCE)))
        warn_of_line(&table->grid, table->grid.rows[0].line,
                     "is read as data; if its numbers are headings, add --header yes");
}

/* A column meant for notes would change every distance, as sums are scaled up for missing values.
 */
static void warn_of_empty_column(const CopTable *table)
{
    for (gint64 i = 0; i < table->grid.width; i++) {
        const CopColumn *column = &table->columns[i];
        if (column->role == COP_ROLE_VALUE && column->kinds[COP_CELL_NUMBER] == 0) {
            cop_context_warn(table->grid.context,
                             "%s: column %" G_GINT64_FORMAT " has only missing values; --ignore "
                             "%" G_GINT64_FORMAT " leaves it out",
                             cop_source_get_name(table->grid.source), i + 1, i + 1);
            return;
        }
    }
}

/* With no names, outputs are matched to the file by position, which a skipped line shifts. */
static void warn_of_gap(const CopTable *table)
{
    const CopGrid *grid = &table->grid;
    for (gint64 i = 0; i < grid->width; i++)
        if (table->columns[i].role == COP_ROLE_NAMES)
            return;
    for (gint64 row = table->first_row + 1; grid->skipped_lines > 0 && row < grid->n_rows; row++) {
        if (grid->rows[row].line > grid->rows[row - 1].line + 1) {
            warn_of_line(grid, grid->rows[row].line - 1,
                         "is skipped, so it has no row in the outputs");
            return;
        }
    }
}

void cop_table_warn_of_doubts(const CopTable *table)
{
    warn_of_empty_column(table);
    if (table->layout->roles && !table->layout->detects_text)
        return;
    warn_of_totals(&table->grid);
    warn_of_units(table);
    warn_of_numeric_header(table);
    warn_of_gap(table);
}
