#include "io/annotations.h"

#include "core/memory.h"
#include "io/format.h"
#include "io/name-match.h"
#include "io/table/grid.h"
#include "io/xlsx/read.h"

enum {
    MOST_NAMES_LISTED = 3,
    MOST_COLUMNS_TRIED = 20,
};

typedef struct {
    CopGrid grid;
    const char **cells; /* one column after another */
    gint64 key;         /* the column of names */
    gboolean has_header;

    const char *const *names; /* of the data */
    gint64 n_names;
    const char *noun;
    CopMatching matching; /* its keys are the rows below the header */
} Sheet;

static void sheet_clear(Sheet *sheet)
{
    cop_grid_clear(&sheet->grid);
    cop_matching_clear(&sheet->matching);
    g_free(sheet->cells);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

static const char **get_column(const Sheet *sheet, gint64 column)
{
    return sheet->cells + column * sheet->grid.n_rows;
}

/* Returns the grid's row for one of a name's matches. */
static gint64 get_row(const Sheet *sheet, gint64 name, gint64 choice)
{
    return sheet->has_header + sheet->matching.order[sheet->matching.matches[name].first + choice];
}

static gboolean take_cells(Sheet *sheet, GError **error)
{
    const CopGrid *grid = &sheet->grid;
    const double bytes =
        (double)grid->text.length +
        (double)grid->n_rows * (sizeof(CopRow) + (double)grid->width * sizeof(char *)) +
        (double)(grid->n_rows + sheet->n_names) * COP_MATCHING_BYTES;
    if (!cop_source_check_memory(grid->source, bytes, error) ||
        !(sheet->cells = cop_alloc(grid->n_rows, grid->width * sizeof(char *), error)))
        return FALSE;

    for (gint64 row = 0; row < grid->n_rows; row++) {
        CopRowProfile profile = cop_grid_profile(grid, &grid->rows[row]);
        gboolean is_short_header = row == 0 && profile.cells == grid->width - 1;
        if (profile.cells + is_short_header < grid->width || profile.extent > grid->width)
            return cop_grid_refuse_ragged(grid, &grid->rows[row], error);

        CopCursor cursor = cop_grid_cursor(grid, &grid->rows[row]);
        CopCell cell;
        get_column(sheet, 0)[row] = "";
        for (gint64 i = is_short_header; i < grid->width && cop_cursor_next(&cursor, &cell); i++)
            get_column(sheet, i)[row] = cop_cell_take_text(&cell);
    }
    return TRUE;
}

static gboolean match(Sheet *sheet, const char *const *keys, gint64 count, GError **error)
{
    cop_matching_clear(&sheet->matching);
    return cop_match_names(sheet->names, sheet->n_names, keys, count, &sheet->matching, error) &&
           cop_context_continue(sheet->grid.context, error);
}

/* The names are in the first column that has any: R and pandas put row numbers before them.
 * Annotations are text, so only the names can tell a header: it has none of them. */
static gboolean find_names(Sheet *sheet, GError **error)
{
    for (sheet->key = 0; sheet->key < MIN(sheet->grid.width, MOST_COLUMNS_TRIED); sheet->key++) {
        const char **keys = get_column(sheet, sheet->key);
        if (!match(sheet, keys, 1, error))
            return FALSE;
        sheet->has_header = sheet->matching.n_matched == 0;
        if (!match(sheet, keys + sheet->has_header, sheet->grid.n_rows - sheet->has_header, error))
            return FALSE;
        if (sheet->matching.n_matched > 0)
            break;
    }
    return TRUE;
}

static gboolean report_missing(const Sheet *sheet, GError **error)
{
    const gint64 missing = sheet->n_names - sheet->matching.n_matched;
    g_autoptr(GString) examples = g_string_new(NULL);
    for (gint64 i = 0, listed = 0; i < sheet->n_names && listed < MOST_NAMES_LISTED; i++) {
        if (sheet->matching.matches[i].count > 0)
            continue;
        g_autofree char *quoted = cop_text_quote(sheet->names[i], -1);
        g_string_append_printf(examples, "%s%s", listed++ > 0 ? ", " : "", quoted);
    }
    if (missing > MOST_NAMES_LISTED)
        g_string_append(examples, ", ...");
    if (missing == sheet->n_names)
        return cop_source_fail(sheet->grid.source, error,
                               "it has none of the names of the data's %s (%s); "
                               "--annotations is for rows, --column-annotations for columns",
                               sheet->noun, examples->str);
    if (missing > 0)
        cop_context_warn(sheet->grid.context,
                         "%s: no annotation for %" G_GINT64_FORMAT " of the %" G_GINT64_FORMAT
                         " %s: %s",
                         cop_source_get_name(sheet->grid.source), missing, sheet->n_names,
                         sheet->noun, examples->str);
    return TRUE;
}

/* A first column with no heading, before that of the names, only numbers the rows. */
static gboolean is_annotation(const Sheet *sheet, gint64 column)
{
    return column != sheet->key && (column > 0 || !sheet->has_header || *sheet->cells[0]);
}

static gboolean rows_agree(const Sheet *sheet, gint64 a, gint64 b)
{
    for (gint64 i = 0; i < sheet->grid.width; i++)
        if (is_annotation(sheet, i) &&
            !g_str_equal(get_column(sheet, i)[a], get_column(sheet, i)[b]))
            return FALSE;
    return TRUE;
}

static gboolean refuse_conflicts(const Sheet *sheet, gint64 name, GError **error)
{
    const CopMatch *found = &sheet->matching.matches[name];
    for (gint64 i = 1; i < found->count; i++) {
        const gint64 a = get_row(sheet, name, 0), b = get_row(sheet, name, i);
        if (rows_agree(sheet, a, b))
            continue;
        g_autofree char *quoted = cop_text_quote(sheet->names[name], -1);
        return cop_source_fail(sheet->grid.source, error,
                               "lines %" G_GINT64_FORMAT " and %" G_GINT64_FORMAT
                               " give different annotations for %s; %s",
                               sheet->grid.rows[a].line, sheet->grid.rows[b].line, quoted,
                               found->is_exact ? "keep one of them"
                                               : "write the name just as the data has it");
    }
    return TRUE;
}

static void warn_of_sharing(const Sheet *sheet, gint64 row, gint64 a, gint64 b)
{
    g_autofree char *first = cop_text_quote(sheet->names[a], -1);
    g_autofree char *second = cop_text_quote(sheet->names[b], -1);
    cop_context_warn(sheet->grid.context,
                     "%s: line %" G_GINT64_FORMAT " is joined to both %s and %s; write their names "
                     "in full if they are different samples",
                     cop_source_get_name(sheet->grid.source), sheet->grid.rows[row].line, first,
                     second);
}

static gboolean report_ambiguity(const Sheet *sheet, GError **error)
{
    g_autofree gint64 *users = cop_new(gint64, sheet->grid.n_rows, error); /* a name plus 1 */
    gboolean has_warned = FALSE;
    for (gint64 name = 0; users && name < sheet->n_names; name++) {
        if (sheet->matching.matches[name].count == 0)
            continue;
        const gint64 row = get_row(sheet, name, 0), other = users[row] - 1;
        users[row] = name + 1;
        if (other < 0 && !refuse_conflicts(sheet, name, error))
            return FALSE;
        if (other >= 0 && !has_warned && !g_str_equal(sheet->names[other], sheet->names[name])) {
            warn_of_sharing(sheet, row, other, name);
            has_warned = TRUE;
        }
    }
    return users != NULL;
}

static gboolean add_annotations(const Sheet *sheet, CopNames *names, GError **error)
{
    g_autofree const char **texts = cop_new(const char *, sheet->n_names, error);
    for (gint64 column = 0, count = 0; texts && column < sheet->grid.width; column++) {
        if (!is_annotation(sheet, column))
            continue;
        const char **cells = get_column(sheet, column);
        for (gint64 i = 0; i < sheet->n_names; i++)
            texts[i] = sheet->matching.matches[i].count > 0 ? cells[get_row(sheet, i, 0)] : "";
        g_autofree char *made_up = g_strdup_printf("annotation %" G_GINT64_FORMAT, ++count);
        if (!cop_names_add_annotation(names, sheet->has_header && *cells[0] ? cells[0] : made_up,
                                      texts, error))
            return FALSE;
    }
    return texts != NULL;
}

static gboolean join(Sheet *sheet, CopNames *names, GError **error)
{
    const CopTextColumn *keys = cop_names_get_names(names);
    if (!keys)
        return cop_source_fail(sheet->grid.source, error,
                               "annotations are joined by name, but the data's %s have no names",
                               sheet->noun);
    if (sheet->grid.width < 2)
        return cop_source_fail(sheet->grid.source, error,
                               "it needs a column of names and at least one of annotations");
    sheet->names = keys->values;
    return take_cells(sheet, error) && find_names(sheet, error) && report_missing(sheet, error) &&
           report_ambiguity(sheet, error) && add_annotations(sheet, names, error);
}

static gboolean read_sheet(Sheet *sheet, CopSource *source, CopContext *context, GError **error)
{
    const CopFormat *format = cop_format_find(source, NULL, error);
    if (format && format->read == cop_xlsx_read)
        return cop_xlsx_read_grid(&sheet->grid, source, NULL, context, error);
    if (format && format->read != cop_table_read)
        return cop_source_fail(source, error,
                               "annotations must be a table, such as TSV, CSV or xlsx");
    return format && cop_grid_read(&sheet->grid, source, context, NULL, error);
}

CopMatrix *cop_annotations_join(const CopMatrix *matrix, CopAxis axis, const char *path,
                                CopContext *context, GError **error)
{
    const gboolean is_rows = axis == COP_AXIS_ROWS;
    const gint64 length = cop_matrix_get_length(matrix, axis);
    g_autoptr(CopSource) source = cop_source_open(path, context, error);
    g_auto(Sheet) sheet = {.n_names = length, .noun = is_rows ? "rows" : "columns"};
    if (!source || !read_sheet(&sheet, source, context, error))
        return NULL;

    g_autoptr(CopNames) names =
        cop_names_select(cop_matrix_get_names(matrix, axis), NULL, length, error);
    if (!names || !join(&sheet, names, error))
        return NULL;
    return cop_matrix_rename(matrix, is_rows ? names : cop_matrix_get_names(matrix, COP_AXIS_ROWS),
                             is_rows ? cop_matrix_get_names(matrix, COP_AXIS_COLUMNS) : names);
}
