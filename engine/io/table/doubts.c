#include "io/table/table.h"

#include <math.h>

enum {
    FOOTER_ROWS = 4,
    FEWEST_TO_JUDGE = 3,
    TOO_MANY_FOR_CHANCE = 8
};

static void warn_of_line(const CopGrid *grid, gint64 line, const char *doubt)
{
    cop_context_warn(grid->context, "%s: line %" G_GINT64_FORMAT " %s",
                     cop_source_get_name(grid->source), line, doubt);
}

static void warn_of_totals(const CopGrid *grid)
{
    static const char *const totals[] = {
        "total", "totals", "total:", "grand total", "sum", "mean", "average", "median", NULL,
    };
    for (gint64 row = MAX(grid->n_rows - FOOTER_ROWS, 0); row < grid->n_rows; row++) {
        CopCell name = cop_grid_get_cell(grid, &grid->rows[row], 0);
        if (cop_cell_is_one_of(&name, totals)) {
            warn_of_line(grid, grid->rows[row].line,
                         "looks like a row of totals, but is read as data; remove it if it is one");
            return;
        }
    }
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
    gint64 count, whole;
    gboolean rise, rise_evenly;
} Run;

static Run survey_row(const CopTable *table, gint64 row)
{
    Run run = {.rise = TRUE, .rise_evenly = TRUE};
    double previous = -INFINITY, step = 0;
    for (gint64 i = 0; i < table->grid.width; i++) {
        if (table->columns[i].role != COP_ROLE_VALUE)
            continue;
        const double value = cop_table_get_value(table, row, i);
        run.whole += isnan(value) || value == floor(value);
        run.rise &= value > previous;
        run.rise_evenly &= run.rise && (run.count < 2 || value - previous == step);
        step = value - previous;
        previous = value;
        run.count++;
    }
    return run;
}

/* Whole numbers, such as years, doses or replicates, over a row that looks nothing like them. */
static gboolean could_be_headings(const CopTable *table, gint64 row)
{
    if (row + 1 >= table->grid.n_rows)
        return FALSE;
    const Run first = survey_row(table, row), second = survey_row(table, row + 1);
    if (first.count < FEWEST_TO_JUDGE || first.whole < first.count)
        return FALSE;
    const gboolean has_names = table->columns[0].role == COP_ROLE_NAMES;
    if (has_names && (second.whole == 0 || (first.rise_evenly && !second.rise_evenly)))
        return TRUE;
    return first.rise &&
           (second.whole < second.count || (!second.rise && first.count >= TOO_MANY_FOR_CHANCE));
}

/* Too likely a name of a row to settle that there is a header. */
static gboolean starts_like_a_heading(const CopGrid *grid)
{
    static const char *const headings[] = {
        "compound", "condition", "country", "drug",   "metabolite", "otu",  "patient", "region",
        "site",     "species",   "state",   "strain", "taxon",      "time", "year",    NULL,
    };
    CopCell corner = cop_grid_get_cell(grid, grid->rows, 0);
    return cop_cell_is_one_of(&corner, headings);
}

static void warn_of_numeric_header(const CopTable *table)
{
    if (!table->has_header && !cop_job_is_set(table->job, "header") &&
        (could_be_headings(table, 0) || starts_like_a_heading(&table->grid)))
        warn_of_line(&table->grid, table->grid.rows[0].line,
                     "is read as data; if its numbers are headings, add --header yes");
}

/* Groups over replicates, as pandas writes two levels and as merged cells are saved. */
static void warn_of_second_header(const CopTable *table)
{
    gboolean repeats = FALSE;
    for (gint64 i = 2; table->has_header && i < table->grid.width; i++) {
        const char *heading = table->columns[i].heading;
        repeats |= *heading == '\0' || g_str_equal(heading, table->columns[i - 1].heading);
    }
    if (!repeats || table->first_row + 1 >= table->grid.n_rows)
        return;
    const Run first = survey_row(table, table->first_row);
    const Run last = survey_row(table, table->grid.n_rows - 1);
    const CopCell corner = cop_grid_get_cell(&table->grid, &table->grid.rows[table->first_row], 0);
    if (first.whole == first.count && (last.whole < last.count || corner.length == 0))
        warn_of_line(&table->grid, table->grid.rows[table->first_row].line,
                     "is read as data; if it is a second row of headings, merge it into the first");
}

static void warn_of_column(const CopTable *table, gint64 index, const char *doubt)
{
    g_autofree char *heading = cop_text_quote(table->columns[index].heading, -1);
    cop_context_warn(table->grid.context,
                     "%s: column %" G_GINT64_FORMAT " (%s) %s, but is read as values; "
                     "--annotation-columns %" G_GINT64_FORMAT " sets it aside",
                     cop_source_get_name(table->grid.source), index + 1, heading, doubt, index + 1);
}

static gboolean is_whole_column(const CopTable *table, gint64 index)
{
    for (gint64 row = table->first_row; row < table->grid.n_rows; row++) {
        const double value = cop_table_get_value(table, row, index);
        if (!isnan(value) && value != floor(value))
            return FALSE;
    }
    return TRUE;
}

static gboolean numbers_the_rows(const CopTable *table, gint64 index)
{
    const double start = cop_table_get_value(table, table->first_row, index);
    for (gint64 row = table->first_row; row < table->grid.n_rows; row++)
        if (cop_table_get_value(table, row, index) != start + (double)(row - table->first_row))
            return FALSE;
    return (start == 0 || start == 1) && table->grid.n_rows > TOO_MANY_FOR_CHANCE;
}

/* Entrez ids beside the symbols, or a position, would outweigh every measurement. */
static void warn_of_identifiers(const CopTable *table)
{
    static const char *const positions[] = {"start", "'start'", "chromStart", "position", NULL};
    gint64 i = 0;
    while (i < table->grid.width && table->columns[i].role != COP_ROLE_VALUE)
        i++;
    if (!table->has_header || i + 1 >= table->grid.width || table->columns[i].is_given ||
        (i == 0 && cop_job_is_set(table->job, "row-names")))
        return;
    const char *text = table->columns[i].heading;
    const CopCell heading = {(char *)text, (gint64)strlen(text), FALSE};
    if (*text && cop_is_names_heading(&heading) && is_whole_column(table, i))
        warn_of_column(table, i, "looks like identifiers");
    else if (cop_cell_is_one_of(&heading, positions) && is_whole_column(table, i))
        warn_of_column(table, i, "looks like positions");
    else if (i == 0 && numbers_the_rows(table, i))
        warn_of_column(table, i, "only numbers the rows");
}

/* R's short header with a delimiter at its end puts every heading one column to the left. */
static void warn_of_shifted_header(const CopTable *table)
{
    const CopColumn *first = table->columns, *last = &first[table->grid.width - 1];
    if (table->has_header && last > first && last->role == COP_ROLE_VALUE && !*last->heading &&
        *last[-1].heading && *first->heading)
        cop_context_warn(table->grid.context,
                         "%s: the last column has values but no heading; check that each heading "
                         "is over its own column",
                         cop_source_get_name(table->grid.source));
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
    warn_of_second_header(table);
    warn_of_shifted_header(table);
    warn_of_identifiers(table);
    warn_of_gap(table);
}
