/* The input of Cluster 3.0, and the CDT that it writes for Java TreeView. */
#include "io/text-formats/dialects.h"
#include "io/text-formats/lines.h"

enum {
    MOST_LEADING_ROWS = 1000
};

static gboolean is_row(const CopGrid *grid, gint64 row, const char *name)
{
    const CopCell first = cop_grid_get_cell(grid, &grid->rows[row], 0);
    return cop_cell_is(&first, name);
}

/* Returns 0 if there is none. */
static gint64 find_leading_row(const CopGrid *grid, const char *name)
{
    for (gint64 i = 1; i < MIN(grid->n_rows, MOST_LEADING_ROWS); i++)
        if (is_row(grid, i, name))
            return i;
    return 0;
}

static gboolean starts_with(CopCell cell, const char *prefix)
{
    return cell.length >= (gint64)strlen(prefix) &&
           strncmp(cell.start, prefix, strlen(prefix)) == 0;
}

/* AID is also a gene, and GID a common heading, so their cells have to look the part. */
static gboolean is_array_ids(const CopGrid *grid, gint64 row)
{
    return row < grid->n_rows && is_row(grid, row, "AID") &&
           starts_with(cop_grid_get_cell(grid, &grid->rows[row], grid->width - 1), "ARRY");
}

static gboolean is_cluster3(const CopGrid *grid)
{
    return cop_grid_find_heading(grid, "GWEIGHT", strncmp) > 0 ||
           cop_grid_find_heading(grid, "GORDER", strncmp) > 0 ||
           find_leading_row(grid, "EWEIGHT") || find_leading_row(grid, "EORDER");
}

static gboolean has_gene_ids(const CopGrid *grid)
{
    const CopCell last = cop_grid_get_cell(grid, &grid->rows[grid->n_rows - 1], 0);
    return grid->width > 2 && is_row(grid, 0, "GID") &&
           (starts_with(last, "GENE") || cop_grid_find_heading(grid, "GWEIGHT", strncmp) > 2);
}

static gboolean is_cdt(const CopGrid *grid)
{
    return has_gene_ids(grid) || is_array_ids(grid, 1);
}

static gboolean is_unit_weight(const CopCell *cell)
{
    double weight = 0;
    const char decimal = memchr(cell->start, ',', cell->length) ? ',' : '.';
    return cell->length == 0 ||
           (cop_cell_read(cell, (CopNotation){decimal, FALSE}, &weight) == COP_CELL_NUMBER &&
            weight == 1);
}

static gboolean row_has_weights(const CopGrid *grid, const CopRow *row)
{
    CopCursor cursor = cop_grid_cursor(grid, row);
    CopCell cell;
    for (gint64 i = 0; cop_cursor_next(&cursor, &cell); i++)
        if (i > 0 && !is_unit_weight(&cell))
            return TRUE;
    return FALSE;
}

static gboolean column_has_weights(const CopGrid *grid, gint64 column)
{
    for (gint64 i = 1; i < grid->n_rows; i++) {
        const CopCell cell = cop_grid_get_cell(grid, &grid->rows[i], column);
        if (!is_unit_weight(&cell))
            return TRUE;
    }
    return FALSE;
}

/* TreeView lets any rows above EWEIGHT describe the columns. They have no weight of their own. */
static gboolean describes_columns(const CopGrid *grid, gint64 row, gint64 weight_row,
                                  gint64 weight_column)
{
    if (is_row(grid, row, "EWEIGHT") || is_row(grid, row, "EORDER") || is_array_ids(grid, row))
        return TRUE;
    return row < weight_row && weight_column > 0 &&
           cop_grid_get_cell(grid, &grid->rows[row], weight_column).length == 0;
}

static gboolean take_column_rows(CopGrid *grid, CopLayout *layout, gboolean *has_weights,
                                 GError **error)
{
    const gint64 weight_row = find_leading_row(grid, "EWEIGHT");
    const gint64 weight_column = cop_grid_find_heading(grid, "GWEIGHT", strncmp);
    gint64 kept = 1;
    for (gint64 i = 1; i < grid->n_rows; i++) {
        if (!describes_columns(grid, i, weight_row, weight_column)) {
            grid->rows[kept++] = grid->rows[i];
            continue;
        }
        const gboolean is_weights = is_row(grid, i, "EWEIGHT");
        if (is_row(grid, i, "AID") || (is_weights && !row_has_weights(grid, &grid->rows[i])))
            continue;
        *has_weights |= is_weights;
        if (!cop_layout_annotate_columns(layout, grid, &grid->rows[i], error))
            return FALSE;
    }
    grid->n_rows = kept;
    return TRUE;
}

/* Likewise any columns before GWEIGHT describe the rows, unless EWEIGHT weighs them. */
static void state_annotations(const CopGrid *grid, CopLayout *layout, gint64 names)
{
    static const char *const optional[] = {"NAME", "GWEIGHT", "GORDER", NULL};
    const gint64 weight_row = find_leading_row(grid, "EWEIGHT");
    const gint64 weight_column = cop_grid_find_heading(grid, "GWEIGHT", strncmp);
    CopCursor headings = cop_grid_cursor(grid, grid->rows);
    CopCursor weights = cop_grid_cursor(grid, &grid->rows[weight_row]);
    CopCell heading, weight;
    for (gint64 i = 0; i < grid->width && cop_cursor_next(&headings, &heading); i++) {
        const gboolean is_unweighed = !cop_cursor_next(&weights, &weight) || weight.length == 0;
        if (i > names && (cop_cell_is_one_of(&heading, optional) ||
                          (i < weight_column && (names > 0 || is_unweighed))))
            layout->roles[i] = COP_ROLE_ANNOTATION;
    }
}

static gboolean adapt(CopGrid *grid, CopLayout *layout, GError **error)
{
    const gint64 names = has_gene_ids(grid);
    const gint64 weight_column = cop_grid_find_heading(grid, "GWEIGHT", strncmp);
    gboolean has_weights = FALSE;
    layout->header = "yes";
    if (!cop_layout_state_roles(layout, grid, names, names + 1, error))
        return FALSE;
    state_annotations(grid, layout, names);
    if (!take_column_rows(grid, layout, &has_weights, error))
        return FALSE;

    if (names > 0)
        layout->roles[0] = COP_ROLE_IGNORED;
    if (weight_column > names) {
        const gboolean is_kept = column_has_weights(grid, weight_column);
        layout->roles[weight_column] = is_kept ? COP_ROLE_ANNOTATION : COP_ROLE_IGNORED;
        has_weights |= is_kept;
    }
    if (has_weights)
        cop_context_warn(grid->context,
                         "%s: its weights are kept as annotations, and are not applied",
                         cop_source_get_name(grid->source));
    return TRUE;
}

const CopDialect cop_cdt_dialect = {"cdt", "a CDT file", is_cdt, adapt};
const CopDialect cop_cluster3_dialect = {"cluster3", "a Cluster 3.0 table", is_cluster3, adapt};
