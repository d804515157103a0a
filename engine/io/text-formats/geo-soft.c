/* GEO's SOFT files. A DataSet has one table, whose samples are described by its subsets. */
#include "io/format.h"
#include "io/table/layout.h"
#include "io/text-formats/geo.h"

CopCell cop_soft_get_value(CopRow line)
{
    char *start = line.start + strcspn(line.start, "=\n");
    start = cop_skip_blanks(start + (*start == '='));
    gint64 length = (gint64)strcspn(start, "\n");
    while (length > 0 && g_ascii_isspace(start[length - 1]))
        length--;
    return (CopCell){start, length, FALSE};
}

typedef struct {
    CopCell type, description, samples;
} Subset;

static gboolean add_subset(const Subset *subset, GHashTable *columns, CopFacts *facts,
                           GError **error)
{
    if (!subset->type.start || !subset->description.start || !subset->samples.start)
        return TRUE;
    g_autofree char *type = cop_cell_dup_text(&subset->type);
    g_autofree char *description = cop_cell_dup_text(&subset->description);
    CopCursor cursor = {subset->samples.start, ',', FALSE};
    for (CopCell cell; cop_cursor_next(&cursor, &cell);) {
        g_autofree char *name = cop_cell_dup_text(&cell);
        const gint64 column = (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(columns, name));
        if (column > 0 && !cop_facts_add(facts, column - 1, type, description, error))
            return FALSE;
    }
    return TRUE;
}

static CopNames *describe_samples(const CopGrid *grid, CopRow begin, GError **error)
{
    g_autoptr(CopFacts) facts = cop_facts_new(grid, grid->width);
    g_autoptr(GHashTable) columns = cop_geo_map_headings(grid);
    Subset subset = {0};
    for (CopRow line = cop_first_line(grid); line.line <= begin.line;
         line = cop_row_next_line(line)) {
        if (cop_line_starts_with(line, "!subset_type")) {
            subset.type = cop_soft_get_value(line);
        } else if (cop_line_starts_with(line, "!subset_description")) {
            subset.description = cop_soft_get_value(line);
        } else if (cop_line_starts_with(line, "!subset_sample_id")) {
            subset.samples = cop_soft_get_value(line);
        } else if (cop_line_starts_with(line, "^") || line.line == begin.line) {
            if (!add_subset(&subset, columns, facts, error))
                return NULL;
            subset = (Subset){0};
        }
    }
    return cop_facts_to_names(facts, error);
}

/* A "full" file has columns about the genes after the samples, some of them numbers. Returns the
 * number of samples. */
static gint64 mark_samples(const CopGrid *grid, CopLayout *layout)
{
    gint64 samples = 0;
    CopCursor cursor = cop_grid_cursor(grid, grid->rows);
    CopCell heading;
    for (gint64 i = 0; i < grid->width && cop_cursor_next(&cursor, &heading); i++) {
        if (i > 0 && heading.length > 3 && strncmp(heading.start, "GSM", 3) == 0) {
            layout->roles[i] = COP_ROLE_VALUE;
            samples++;
        }
    }
    return samples;
}

/* The end mark shows that the table is whole, so somebody has taken a part of it on purpose. */
static void warn_of_count(const CopGrid *grid, const char *attribute, gint64 count,
                          const char *noun)
{
    const CopRow line = cop_find_line(cop_first_line(grid), attribute);
    gint64 promised;
    if (*line.start && cop_parse_count(cop_soft_get_value(line), &promised) && promised != count &&
        !grid->text.is_partial)
        cop_context_warn(grid->context,
                         "%s: line %" G_GINT64_FORMAT " promises %" G_GINT64_FORMAT
                         " %s, but the table has %" G_GINT64_FORMAT,
                         cop_source_get_name(grid->source), line.line, promised, noun, count);
}

CopMatrix *cop_soft_read(CopSource *source, const CopJob *job, CopContext *context,
                         JsonObject *summary, GError **error)
{
    g_auto(CopGrid) grid = {0};
    g_auto(CopLayout) layout = {.format = "soft", .header = "yes"};
    if (!cop_grid_open(&grid, source, context, error))
        return NULL;
    const CopRow dataset = cop_find_line(cop_first_line(&grid), "^DATASET");
    if (!*dataset.start)
        return cop_soft_read_family(&grid, job, summary, error);

    const CopRow begin = cop_find_line(dataset, "!dataset_table_begin");
    if (!*begin.start) {
        cop_line_set_error(
            &grid, begin.line - 1, error,
            "the file ends without !dataset_table_begin, so it is cut short; fetch it again");
        return NULL;
    }
    if (!cop_geo_split_table(&grid, begin, "!dataset_table_end", error) ||
        !cop_layout_state_roles(&layout, &grid, 0, grid.width, error) ||
        !(layout.column_annotations = describe_samples(&grid, begin, error)))
        return NULL;
    warn_of_count(&grid, "!dataset_sample_count", mark_samples(&grid, &layout), "samples");
    warn_of_count(&grid, "!dataset_feature_count", grid.n_rows - 1, "rows");
    return cop_grid_to_matrix(&grid, &layout, job, summary, error);
}
