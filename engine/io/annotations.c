#include "io/annotations.h"

#include "core/memory.h"
#include "io/format.h"
#include "io/table/grid.h"
#include <stdlib.h>

enum {
    MOST_NAMES_LISTED = 3
};

/* A row of the file; its first cell is its name. */
typedef struct {
    const char **cells;
    gint64 line;
} Entry;

typedef struct {
    CopGrid grid;
    const char **cells;
    const char **headings; /* NULL with no header */
    Entry *entries;        /* sorted by name */
    gint64 n_entries;
} Sheet;

static void sheet_clear(Sheet *sheet)
{
    cop_grid_clear(&sheet->grid);
    g_free(sheet->cells);
    g_free(sheet->entries);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->cells[0], ((const Entry *)b)->cells[0]);
}

static gboolean take_cells(Sheet *sheet, GError **error)
{
    const CopGrid *grid = &sheet->grid;
    double row_bytes = sizeof(Entry) + sizeof(CopRow) + (double)grid->width * sizeof(char *);
    if (!cop_source_check_memory(
            grid->source, (double)grid->text.length + (double)grid->n_rows * row_bytes, error))
        return FALSE;
    sheet->cells = cop_alloc(grid->n_rows, grid->width * sizeof(char *), error);
    sheet->entries = cop_new(Entry, grid->n_rows, error);
    if (!sheet->cells || !sheet->entries)
        return FALSE;

    for (gint64 row = 0; row < grid->n_rows; row++) {
        CopRowProfile profile = cop_grid_profile(grid, &grid->rows[row]);
        gboolean is_short_header = row == 0 && profile.cells == grid->width - 1;
        if (profile.cells + is_short_header < grid->width || profile.extent > grid->width)
            return cop_grid_refuse_ragged(grid, &grid->rows[row], error);

        const char **cells = sheet->cells + row * grid->width;
        CopCursor cursor = cop_grid_cursor(grid, &grid->rows[row]);
        CopCell cell;
        cells[0] = "";
        for (gint64 i = is_short_header; i < grid->width && cop_cursor_next(&cursor, &cell); i++)
            cells[i] = cop_cell_take_text(&cell);
        sheet->entries[sheet->n_entries++] = (Entry){cells, grid->rows[row].line};
    }
    return TRUE;
}

/* Annotations are text, so only the names can tell a header: it starts with none of them. */
static void take_header(Sheet *sheet, const CopTextColumn *names, gint64 length)
{
    for (gint64 i = 0; *sheet->cells[0] && i < length; i++)
        if (g_str_equal(names->values[i], sheet->cells[0]))
            return;
    sheet->headings = sheet->cells;
    sheet->entries[0] = sheet->entries[--sheet->n_entries];
}

static gboolean refuse_conflicts(const Sheet *sheet, GError **error)
{
    for (gint64 i = 1; i < sheet->n_entries; i++) {
        const Entry *a = &sheet->entries[i - 1], *b = &sheet->entries[i];
        for (gint64 j = 1; compare_entries(a, b) == 0 && j < sheet->grid.width; j++) {
            if (g_str_equal(a->cells[j], b->cells[j]))
                continue;
            g_autofree char *quoted = cop_text_quote(a->cells[0], -1);
            return cop_source_fail(sheet->grid.source, error,
                                   "lines %" G_GINT64_FORMAT " and %" G_GINT64_FORMAT
                                   " give different annotations for %s; keep one of them",
                                   MIN(a->line, b->line), MAX(a->line, b->line), quoted);
        }
    }
    return TRUE;
}

/* Gives each name its entry, or NULL. */
static gboolean match(const Sheet *sheet, const CopTextColumn *names, gint64 length,
                      const char *noun, const Entry **matches, GError **error)
{
    g_autoptr(GString) examples = g_string_new(NULL);
    gint64 missing = 0;
    for (gint64 i = 0; i < length; i++) {
        const Entry key = {.cells = &names->values[i]};
        matches[i] = bsearch(&key, sheet->entries, sheet->n_entries, sizeof key, compare_entries);
        if (!matches[i] && ++missing <= MOST_NAMES_LISTED) {
            g_autofree char *quoted = cop_text_quote(names->values[i], -1);
            g_string_append_printf(examples, "%s%s", missing > 1 ? ", " : "", quoted);
        }
    }
    if (missing > MOST_NAMES_LISTED)
        g_string_append(examples, ", ...");
    if (missing == length)
        return cop_source_fail(sheet->grid.source, error,
                               "its first column has none of the names of the data's %s (%s); "
                               "--annotations is for rows, --column-annotations for columns",
                               noun, examples->str);
    if (missing > 0)
        cop_context_warn(
            sheet->grid.context,
            "%s: no annotation for %" G_GINT64_FORMAT " of the %" G_GINT64_FORMAT " %s: %s",
            cop_source_get_name(sheet->grid.source), missing, length, noun, examples->str);
    return TRUE;
}

static gboolean join(Sheet *sheet, CopNames *names, gint64 length, const char *noun, GError **error)
{
    const CopTextColumn *keys = cop_names_get_names(names);
    if (!keys)
        return cop_source_fail(sheet->grid.source, error,
                               "annotations are joined by name, but the data's %s have no names",
                               noun);
    if (sheet->grid.width < 2)
        return cop_source_fail(sheet->grid.source, error,
                               "it needs a column of names and at least one of annotations");
    if (!take_cells(sheet, error))
        return FALSE;
    take_header(sheet, keys, length);
    qsort(sheet->entries, sheet->n_entries, sizeof(Entry), compare_entries);

    g_autofree const Entry **matches = cop_new(const Entry *, length, error);
    g_autofree const char **texts = cop_new(const char *, length, error);
    if (!matches || !texts || !refuse_conflicts(sheet, error) ||
        !match(sheet, keys, length, noun, matches, error))
        return FALSE;
    for (gint64 column = 1; column < sheet->grid.width; column++) {
        for (gint64 i = 0; i < length; i++)
            texts[i] = matches[i] ? matches[i]->cells[column] : "";
        g_autofree char *made_up = g_strdup_printf("annotation %" G_GINT64_FORMAT, column);
        const char *heading = sheet->headings ? sheet->headings[column] : made_up;
        if (!cop_names_add_annotation(names, heading, texts, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_sheet(Sheet *sheet, CopSource *source, CopContext *context, GError **error)
{
    const CopFormat *format = cop_format_find(source, NULL, error);
    if (format && format->read != cop_table_read)
        return cop_source_fail(source, error, "annotations must be a table, such as TSV or CSV");
    return format && cop_grid_read(&sheet->grid, source, context, NULL, error);
}

CopMatrix *cop_annotations_join(const CopMatrix *matrix, CopAxis axis, const char *path,
                                CopContext *context, GError **error)
{
    const gboolean is_rows = axis == COP_AXIS_ROWS;
    const gint64 length = cop_matrix_get_length(matrix, axis);
    g_autoptr(CopSource) source = cop_source_open(path, context, error);
    g_auto(Sheet) sheet = {0};
    if (!source || !read_sheet(&sheet, source, context, error))
        return NULL;

    g_autoptr(CopNames) names =
        cop_names_select(cop_matrix_get_names(matrix, axis), NULL, length, error);
    if (!names || !join(&sheet, names, length, is_rows ? "rows" : "columns", error))
        return NULL;
    return cop_matrix_rename(matrix, is_rows ? names : cop_matrix_get_names(matrix, COP_AXIS_ROWS),
                             is_rows ? cop_matrix_get_names(matrix, COP_AXIS_COLUMNS) : names);
}
