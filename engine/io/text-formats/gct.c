/* GCT 1.2 and 1.3: a version, a line of counts, and a table that must agree with them. */
#include "core/memory.h"
#include "io/format.h"
#include "io/table/layout.h"
#include "io/text-formats/lines.h"

#define NULL_ANNOTATION "-666"

typedef struct {
    gint64 rows, columns, row_annotations, column_annotations;
    gint64 line;
} Counts;

static gboolean read_counts(const CopGrid *grid, CopRow line, gboolean is_annotated, Counts *counts,
                            GError **error)
{
    static const char padding[] = " \t,;\"";
    gint64 numbers[4] = {0, 0, !is_annotated, 0};
    int found = 0;
    char *p = line.start + strspn(line.start, padding);
    for (; found < 4; found++) {
        const CopCell word = {p, (gint64)strspn(p, "0123456789"), FALSE};
        if (word.length == 0 || !cop_parse_count(word, &numbers[found]))
            break;
        p += word.length + strspn(p + word.length, padding);
    }
    *counts = (Counts){numbers[0], numbers[1], numbers[2], numbers[3], line.line};
    if (*p != '\n' || (found != 2 && !(found == 4 && is_annotated)))
        return cop_line_fail(grid, line.line, error,
                             "GCT has the numbers of rows and columns here%s",
                             is_annotated ? ", and then those of their annotations" : "");
    return cop_source_check_shape(grid->source, counts->rows, counts->columns, 0, error);
}

static gboolean check_counts(CopGrid *grid, const Counts *counts, GError **error)
{
    if (grid->n_rows == 0)
        return cop_source_fail(grid->source, error, "the file is cut short: it has no header");
    const CopRowProfile header = cop_grid_profile(grid, grid->rows);
    grid->width = 1 + counts->row_annotations + counts->columns;
    if (header.cells < grid->width || header.extent > grid->width)
        return cop_line_fail(
            grid, grid->rows[0].line, error,
            "the header has %" G_GINT64_FORMAT " cells, but the counts on line %" G_GINT64_FORMAT
            " call for %" G_GINT64_FORMAT "; mend them if columns were added or removed",
            header.extent, counts->line, grid->width);

    const gint64 rows = grid->n_rows - 1 - counts->column_annotations;
    if (rows == counts->rows || (grid->text.is_partial && rows > 0 && rows < counts->rows))
        return TRUE;
    return cop_line_fail(
        grid, counts->line, error,
        "it promises %" G_GINT64_FORMAT " rows, but the file has %" G_GINT64_FORMAT "; %s",
        counts->rows, MAX(rows, 0),
        rows < counts->rows ? "fetch it again if it is cut short, or mend the count"
                            : "mend the count if rows were added");
}

static gboolean read_table(CopGrid *grid, Counts *counts, GError **error)
{
    const CopRow version = cop_skip_empty_lines(cop_first_line(grid), 0);
    const gboolean is_annotated = cop_line_starts_with(version, "#1.3");
    if (!is_annotated && !cop_line_starts_with(version, "#1.2"))
        return cop_line_fail(grid, version.line, error, "a GCT file starts with #1.2 or #1.3");
    const CopRow second = cop_skip_empty_lines(cop_row_next_line(version), '#');
    return read_counts(grid, second, is_annotated, counts, error) &&
           cop_grid_split(grid, cop_row_next_line(second), COP_RESAVED_DELIMITERS, error) &&
           check_counts(grid, counts, error);
}

CopMatrix *cop_gct_read(CopSource *source, const CopJob *job, CopContext *context,
                        JsonObject *summary, GError **error)
{
    g_auto(CopGrid) grid = {0};
    g_auto(CopLayout) layout = {
        .format = "gct", .header = "yes", .null_annotation = NULL_ANNOTATION};
    Counts counts;
    if (!cop_grid_open(&grid, source, context, error) || !read_table(&grid, &counts, error) ||
        !cop_layout_state_roles(&layout, &grid, 0, 1 + counts.row_annotations, error))
        return NULL;
    for (gint64 i = 1; i <= counts.column_annotations; i++)
        if (!cop_layout_annotate_columns(&layout, &grid, &grid.rows[i], error))
            return NULL;
    cop_grid_remove_rows(&grid, 1, counts.column_annotations);
    return cop_grid_to_matrix(&grid, &layout, job, summary, error);
}
