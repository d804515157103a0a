/* GEO's series matrix: lines about the series and its samples, then a table between two marks. */
#include "core/memory.h"
#include "io/format.h"
#include "io/table/layout.h"
#include "io/text-formats/geo.h"

#define BEGIN_MARK "!series_matrix_table_begin"
#define END_MARK "!series_matrix_table_end"

gboolean cop_geo_refuse_empty(const CopGrid *grid, GError **error)
{
    return cop_source_fail(grid->source, error,
                           "this GEO record has no rows of values, as is usual for RNA-seq; its "
                           "counts are in the supplementary files on its GEO page");
}

gboolean cop_geo_split_table(CopGrid *grid, CopRow begin, const char *end_mark, GError **error)
{
    const CopRow end = cop_find_line(begin, end_mark);
    if (!*end.start && !grid->text.is_partial)
        return cop_line_fail(grid, end.line - 1, error,
                             "the file ends without %s, so it is cut short; fetch it again",
                             end_mark);
    if (*end.start && *cop_find_line(cop_row_next_line(end), end_mark).start)
        return cop_line_fail(grid, end.line, error,
                             "another table follows; put each in a file of its own");
    *end.start = '\0';
    grid->text.length = end.start - grid->text.bytes;
    return cop_grid_split(grid, cop_row_next_line(begin), COP_RESAVED_DELIMITERS, error) &&
           (grid->n_rows > 1 || cop_geo_refuse_empty(grid, error));
}

GHashTable *cop_geo_map_headings(const CopGrid *grid)
{
    GHashTable *columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    CopCursor cursor = cop_grid_cursor(grid, grid->rows);
    CopCell cell;
    for (gint64 i = 0; i < grid->width && cop_cursor_next(&cursor, &cell); i++)
        g_hash_table_insert(columns, cop_cell_dup_text(&cell), GSIZE_TO_POINTER(i + 1));
    return columns;
}

/* For each cell of a line about the samples, the table's column plus 1, or 0. They differ where
 * somebody has removed or moved columns of the table. */
typedef struct {
    gint64 *columns;
    gint64 length;
} Order;

static gboolean find_order(const CopGrid *grid, CopRow begin, Order *order, GError **error)
{
    CopRow accessions = cop_find_line(cop_first_line(grid), "!Sample_geo_accession");
    if (!*accessions.start || accessions.line > begin.line)
        accessions = grid->rows[0];
    order->length = cop_grid_profile(grid, &accessions).cells;
    if (!(order->columns = cop_new(gint64, order->length, error)))
        return FALSE;

    g_autoptr(GHashTable) headings = cop_geo_map_headings(grid);
    CopCursor cursor = cop_grid_cursor(grid, &accessions);
    CopCell cell;
    for (gint64 i = 0; cop_cursor_next(&cursor, &cell); i++) {
        g_autofree char *name = cop_cell_dup_text(&cell);
        order->columns[i] = (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(headings, name));
    }
    return TRUE;
}

static gboolean add_line(const CopGrid *grid, CopRow line, const Order *order, CopFacts *facts,
                         GError **error)
{
    CopCursor cursor = cop_grid_cursor(grid, &line);
    CopCell cell;
    cop_cursor_next(&cursor, &cell);
    g_autofree char *attribute = cop_cell_dup_text(&cell);
    for (gint64 i = 1; i < order->length && cop_cursor_next(&cursor, &cell); i++) {
        g_autofree char *value = cop_cell_dup_text(&cell);
        if (order->columns[i] > 0 &&
            !cop_facts_add_attribute(facts, order->columns[i] - 1, attribute, value, error))
            return FALSE;
    }
    return TRUE;
}

static CopNames *describe_samples(const CopGrid *grid, CopRow begin, GError **error)
{
    g_autoptr(CopFacts) facts = cop_facts_new(grid, grid->width);
    Order order = {0};
    gboolean is_good = find_order(grid, begin, &order, error);
    for (CopRow line = cop_first_line(grid); is_good && line.line < begin.line;
         line = cop_row_next_line(line))
        if (cop_line_starts_with(line, "!Sample_"))
            is_good = add_line(grid, line, &order, facts, error);
    g_free(order.columns);
    return is_good ? cop_facts_to_names(facts, error) : NULL;
}

CopMatrix *cop_series_matrix_read(CopSource *source, const CopJob *job, CopContext *context,
                                  JsonObject *summary, GError **error)
{
    g_auto(CopGrid) grid = {0};
    g_auto(CopLayout) layout = {.format = "series-matrix", .header = "yes"};
    if (!cop_grid_open(&grid, source, context, error))
        return NULL;
    const CopRow begin = cop_find_line(cop_first_line(&grid), BEGIN_MARK);
    if (!*begin.start) {
        cop_line_set_error(&grid, begin.line - 1, error,
                           "the file ends without " BEGIN_MARK
                           ", so it is cut short or no GEO series matrix");
        return NULL;
    }
    if (!cop_geo_split_table(&grid, begin, END_MARK, error) ||
        !cop_layout_state_roles(&layout, &grid, 0, 1, error) ||
        !(layout.column_annotations = describe_samples(&grid, begin, error)))
        return NULL;
    return cop_grid_to_matrix(&grid, &layout, job, summary, error);
}
