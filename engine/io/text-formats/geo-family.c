/* A SOFT file of a series or of one sample. Each sample has a table of its own, and they are joined
 * by the probes' names into the table that a series matrix would have. */
#include "core/memory.h"
#include "io/table/builder.h"
#include "io/table/layout.h"
#include "io/text-formats/geo.h"

enum {
    BYTES_FOR_A_PROBE = 96 /* in the hash table and the list */
};

/* The lines from `first`, the header, to before `end`. */
typedef struct {
    CopRow first, end;
} Span;

typedef struct {
    CopRow start; /* its ^SAMPLE line */
    Span table;
} Sample;

typedef struct {
    CopGrid *grid;
    GArray *samples;   /* those with a table */
    GArray *platforms; /* their tables */
    GPtrArray *probes; /* in the order of first appearance */
    GHashTable *rows;  /* a probe's place in `probes`, plus 1 */
    char **cells;      /* probes x (1 + samples): where the gene's symbol and the values start */
} Family;

static void family_clear(Family *family)
{
    g_array_unref(family->samples);
    g_array_unref(family->platforms);
    g_hash_table_unref(family->rows);
    g_ptr_array_unref(family->probes);
    g_free(family->cells);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Family, family_clear)

static gboolean find_table(const CopGrid *grid, CopRow begin, Span *table, GError **error)
{
    table->first = table->end = cop_row_next_line(begin);
    while (*table->end.start && *table->end.start != '!' && *table->end.start != '^')
        table->end = cop_row_next_line(table->end);
    return cop_line_starts_with(table->end, "!sample_table_end") ||
           cop_line_starts_with(table->end, "!platform_table_end") ||
           (!*table->end.start && grid->text.is_partial) ||
           cop_line_fail(grid, begin.line, error,
                         "this table has no end mark, so the file is cut short; fetch it again");
}

static gboolean find_samples(Family *family, GError **error)
{
    const CopGrid *grid = family->grid;
    gint64 promised = 0, found = 0;
    Sample sample = {0};
    for (CopRow line = cop_first_line(grid); *line.start; line = cop_row_next_line(line)) {
        const gboolean is_sample =
            sample.start.start && cop_line_starts_with(line, "!sample_table_begin");
        promised += cop_line_starts_with(line, "!Series_sample_id");
        if (cop_line_starts_with(line, "^SAMPLE")) {
            sample.start = line;
            found++;
        } else if (is_sample || cop_line_starts_with(line, "!platform_table_begin")) {
            if (!find_table(grid, line, &sample.table, error) ||
                !cop_context_continue(grid->context, error))
                return FALSE;
            line = sample.table.end;
            if (!is_sample)
                g_array_append_val(family->platforms, sample.table);
            else if (line.line > sample.table.first.line + 1)
                g_array_append_val(family->samples, sample);
        }
    }
    if (found == 0)
        return cop_source_fail(grid->source, error,
                               "this SOFT file has no samples; fetch a series' family file or "
                               "series matrix, or a DataSet");
    if (family->samples->len == 0)
        return cop_geo_refuse_empty(grid, error);
    if (MAX(promised, found) > family->samples->len && !grid->text.is_partial)
        return cop_source_fail(grid->source, error,
                               "it names %" G_GINT64_FORMAT
                               " samples, but has values for %u; fetch it "
                               "again if it is cut short, or else fetch the series matrix",
                               MAX(promised, found), family->samples->len);
    return TRUE;
}

static gint64 find_column(const Family *family, const Span *table, const char *const *headings)
{
    CopCursor cursor = cop_grid_cursor(family->grid, &table->first);
    CopCell cell;
    for (gint64 i = 0; table->first.line < table->end.line && cop_cursor_next(&cursor, &cell); i++)
        if (i > 0 && cop_cell_is_one_of(&cell, headings))
            return i;
    return -1;
}

static char *dup_probe(const Family *family, const CopRow *line)
{
    const CopCell cell = cop_grid_get_cell(family->grid, line, 0);
    return cop_cell_dup_text(&cell);
}

static gboolean list_probes(Family *family, const Span *table, GError **error)
{
    const double most = (double)(family->probes->len + table->end.line - table->first.line);
    if (!cop_source_check_memory(family->grid->source,
                                 (double)family->grid->text.length + most * BYTES_FOR_A_PROBE,
                                 error))
        return FALSE;
    for (CopRow line = cop_row_next_line(table->first); line.line < table->end.line;
         line = cop_row_next_line(line)) {
        g_autofree char *probe = dup_probe(family, &line);
        if (*probe && !g_hash_table_contains(family->rows, probe)) {
            g_hash_table_insert(family->rows, probe, GSIZE_TO_POINTER(family->probes->len + 1));
            g_ptr_array_add(family->probes, g_steal_pointer(&probe));
        }
    }
    return cop_context_continue(family->grid->context, error);
}

/* Points `slot` of each probe's row at its cell in `column` of the table. */
static gboolean gather(Family *family, const Span *table, gint64 column, gint64 slot,
                       GError **error)
{
    const CopGrid *grid = family->grid;
    for (CopRow line = cop_row_next_line(table->first); line.line < table->end.line;
         line = cop_row_next_line(line)) {
        g_autofree char *probe = dup_probe(family, &line);
        const gint64 row = (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(family->rows, probe)) - 1;
        const CopCell cell = cop_grid_get_cell(grid, &line, column);
        if (row < 0 || cell.length == 0)
            continue;
        char **place = &family->cells[row * (1 + family->samples->len) + slot];
        double value;
        if (slot > 0 && *place)
            return cop_refuse_word(grid, line.line, cop_grid_get_cell(grid, &line, 0),
                                   "in this sample's table twice", error);
        if (slot > 0 && !cop_parse_value(grid, line.line, cell, &value, error))
            return FALSE;
        *place = cell.start - cell.quoted;
    }
    return cop_context_continue(grid->context, error);
}

static gboolean join_tables(Family *family, gboolean *has_symbols, GError **error)
{
    static const char *const values[] = {"VALUE", NULL};
    static const char *const symbols[] = {"Gene Symbol", "GENE_SYMBOL", "GeneSymbol", "Symbol",
                                          NULL};
    const Sample *samples = (const Sample *)(void *)family->samples->data;
    const gint64 n_samples = family->samples->len;
    for (gint64 i = 0; i < n_samples; i++)
        if (!list_probes(family, &samples[i].table, error))
            return FALSE;
    if (!cop_source_check_shape(family->grid->source, family->probes->len, n_samples,
                                3 * sizeof(double), error) ||
        !(family->cells = cop_new(char *, family->probes->len *(1 + n_samples), error)))
        return FALSE;

    for (gint64 i = 0; i < n_samples; i++) {
        const gint64 column = find_column(family, &samples[i].table, values);
        if (column < 0)
            return cop_line_fail(family->grid, samples[i].table.first.line, error,
                                 "the sample's table has no column VALUE");
        if (!gather(family, &samples[i].table, column, 1 + i, error))
            return FALSE;
    }
    for (guint i = 0; i < family->platforms->len; i++) {
        const Span *table = &g_array_index(family->platforms, Span, i);
        const gint64 column = find_column(family, table, symbols);
        *has_symbols |= column > 0;
        if (column > 0 && !gather(family, table, column, 0, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean describe_sample(const Sample *sample, gint64 column, CopFacts *facts,
                                GError **error)
{
    for (CopRow line = sample->start; line.line < sample->table.first.line;
         line = cop_row_next_line(line)) {
        const CopCell cell = cop_soft_get_value(line);
        g_autofree char *attribute = g_strndup(line.start, strcspn(line.start, " =\n"));
        g_autofree char *value = cop_cell_dup_text(&cell);
        if (!cop_facts_add_attribute(facts, column, attribute, value, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_header(const Family *family, gint64 first_value, CopGridBuilder *builder,
                           CopLayout *layout, GError **error)
{
    g_autoptr(CopFacts) facts = cop_facts_new(family->grid, first_value + family->samples->len);
    if (!cop_grid_builder_add(builder, 1, 0, "ID_REF", -1, error) ||
        (first_value > 1 && !cop_grid_builder_add(builder, 1, 1, "symbol", -1, error)))
        return FALSE;
    for (guint i = 0; i < family->samples->len; i++) {
        const Sample *sample = &g_array_index(family->samples, Sample, i);
        const CopCell name = cop_soft_get_value(sample->start);
        if (name.length == 0)
            return cop_line_fail(family->grid, sample->start.line, error, "the sample has no name");
        if (!cop_grid_builder_add(builder, 1, first_value + i, name.start, name.length, error) ||
            !describe_sample(sample, first_value + i, facts, error))
            return FALSE;
    }
    layout->column_annotations = cop_facts_to_names(facts, error);
    return layout->column_annotations != NULL;
}

static gboolean add_rows(const Family *family, gint64 first_value, CopGridBuilder *builder,
                         GError **error)
{
    char *const *place = family->cells;
    for (guint row = 0; row < family->probes->len; row++) {
        if (!cop_grid_builder_add(builder, 2 + row, 0, family->probes->pdata[row], -1, error))
            return FALSE;
        for (gint64 slot = 0; slot <= family->samples->len; slot++, place++) {
            if (!*place)
                continue;
            const CopCell cell = cop_grid_get_cell(family->grid, &(CopRow){*place, 0}, 0);
            if (!cop_grid_builder_add(builder, 2 + row, first_value - 1 + slot, cell.start,
                                      cell.length, error))
                return FALSE;
        }
    }
    return TRUE;
}

CopMatrix *cop_soft_read_family(CopGrid *grid, const CopJob *job, JsonObject *summary,
                                GError **error)
{
    g_auto(Family) family = {
        .grid = grid,
        .samples = g_array_new(FALSE, FALSE, sizeof(Sample)),
        .platforms = g_array_new(FALSE, FALSE, sizeof(Span)),
        .probes = g_ptr_array_new_with_free_func(g_free),
        .rows = g_hash_table_new(g_str_hash, g_str_equal),
    };
    g_autoptr(CopGridBuilder) builder = cop_grid_builder_new(grid->source, grid->context);
    g_auto(CopLayout) layout = {.format = "soft", .header = "yes"};
    g_auto(CopGrid) joined = {0};
    gboolean has_symbols = FALSE;
    grid->delimiter = '\t';
    if (!find_samples(&family, error) || !join_tables(&family, &has_symbols, error) ||
        !add_header(&family, 1 + has_symbols, builder, &layout, error) ||
        !add_rows(&family, 1 + has_symbols, builder, error) ||
        !cop_grid_builder_finish(builder, &joined, error) ||
        !cop_layout_state_roles(&layout, &joined, 0, 1 + has_symbols, error))
        return NULL;
    if (family.platforms->len > 1)
        cop_context_warn(
            grid->context,
            "%s: the samples are from %u platforms; probes that a sample lacks are missing values",
            cop_source_get_name(grid->source), family.platforms->len);
    joined.text.encoding = grid->text.encoding;
    cop_grid_clear(grid);
    return cop_grid_to_matrix(&joined, &layout, job, summary, error);
}
