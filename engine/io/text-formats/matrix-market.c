/* Matrix Market: a banner, the shape, and then a line for each value that is stored. */
#include "io/text-formats/matrix-market.h"

#include "core/memory.h"
#include "io/text-formats/lines.h"
#include <math.h>

typedef struct {
    const char *name;
    int mirror; /* what a value is multiplied by across the diagonal, or 0 */
} Symmetry;

static const Symmetry symmetries[] = {
    {"general", 0}, {"symmetric", 1}, {"skew-symmetric", -1}, {"hermitian", 1}};

typedef struct {
    CopGrid grid;
    gboolean is_array, is_pattern;
    const Symmetry *symmetry;
    gint64 rows, columns, entries, shape_line;
    gint64 row, column;  /* of the entry being read */
    gint64 first_repeat; /* a line, or 0 */
    double *values;
} Reading;

static void reading_clear(Reading *reading)
{
    cop_grid_clear(&reading->grid);
    g_free(reading->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

/* A sparse file may be far smaller than its matrix, and still take long to unpack. */
static gboolean check_shape_early(const CopSource *source, GError **error)
{
    g_autofree char *text = cop_text_peek(source);
    g_autoptr(GRegex) regex = g_regex_new(
        "\\A(?:\\s*+%[^\\r\\n]*+)++\\s*+(\\d{1,18})[ \\t]+(\\d{1,18})\\s", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return TRUE;
    g_autofree char *rows = g_match_info_fetch(match, 1), *columns = g_match_info_fetch(match, 2);
    return cop_source_check_shape(source, g_ascii_strtoll(rows, NULL, 10),
                                  g_ascii_strtoll(columns, NULL, 10), sizeof(double), error);
}

static gboolean read_banner(Reading *reading, CopRow line, GError **error)
{
    static const char *const fields[] = {"real",    "double", "integer", "unsigned-integer",
                                         "pattern", NULL};
    const CopGrid *grid = &reading->grid;
    CopCell mark, object, layout, field, symmetry;
    char *place = line.start;
    if (!cop_line_starts_with(line, "%") || !cop_next_word(&place, &mark) ||
        !cop_next_word(&place, &object) || !cop_next_word(&place, &layout) ||
        !cop_next_word(&place, &field) || !cop_next_word(&place, &symmetry) ||
        !cop_cell_is(&object, "matrix"))
        return cop_line_fail(
            grid, line.line, error,
            "a Matrix Market file starts like %%%%MatrixMarket matrix coordinate real general");
    reading->is_array = cop_cell_is(&layout, "array");
    reading->is_pattern = cop_cell_is(&field, "pattern");
    if (!reading->is_array && !cop_cell_is(&layout, "coordinate"))
        return cop_refuse_word(grid, line.line, layout, "neither coordinate nor array", error);
    if (!cop_cell_is_one_of(&field, fields) || (reading->is_array && reading->is_pattern))
        return cop_refuse_word(grid, line.line, field,
                               "not a kind of value that can be read; save real numbers", error);
    for (gsize i = 0; i < G_N_ELEMENTS(symmetries); i++)
        if (cop_cell_is(&symmetry, symmetries[i].name))
            reading->symmetry = &symmetries[i];
    if (!reading->symmetry)
        return cop_refuse_word(grid, line.line, symmetry, "not a known symmetry", error);
    return TRUE;
}

static gboolean next_count(char **place, gint64 *count)
{
    CopCell word;
    return cop_next_word(place, &word) && cop_parse_count(word, count);
}

static gboolean read_shape(Reading *reading, CopRow line, GError **error)
{
    const CopGrid *grid = &reading->grid;
    const int mirror = reading->symmetry->mirror;
    char *place = line.start;
    reading->shape_line = line.line;
    if (!next_count(&place, &reading->rows) || !next_count(&place, &reading->columns) ||
        (!reading->is_array && !next_count(&place, &reading->entries)) ||
        *cop_skip_blanks(place) != '\n')
        return cop_line_fail(grid, line.line, error, "the numbers of rows%s should be here",
                             reading->is_array ? " and columns" : ", columns and entries");
    if (reading->rows == 0 || reading->columns == 0)
        return cop_line_fail(grid, line.line, error, "the matrix is empty");
    if (mirror && reading->rows != reading->columns)
        return cop_line_fail(grid, line.line, error, "a %s matrix must be square",
                             reading->symmetry->name);
    if (!cop_source_check_shape(grid->source, reading->rows, reading->columns, sizeof(double),
                                error))
        return FALSE;
    if (reading->is_array)
        reading->entries = mirror ? reading->rows * (reading->rows + mirror) / 2
                                  : reading->rows * reading->columns;
    return TRUE;
}

/* An array goes down each column, and with a symmetry starts at or below the diagonal. */
static void step_through_array(Reading *reading, gint64 entry)
{
    const int mirror = reading->symmetry->mirror;
    if (entry > 0 && ++reading->row < reading->rows)
        return;
    reading->column += entry > 0;
    reading->row = mirror ? reading->column + (mirror < 0) : 0;
}

static gboolean read_position(Reading *reading, gint64 line, char **place, GError **error)
{
    gint64 row, column;
    if (!next_count(place, &row) || !next_count(place, &column))
        return cop_line_fail(&reading->grid, line, error,
                             "an entry starts with its row and column, as whole numbers");
    if (row < 1 || row > reading->rows || column < 1 || column > reading->columns)
        return cop_line_fail(&reading->grid, line, error,
                             "row %" G_GINT64_FORMAT ", column %" G_GINT64_FORMAT
                             " is outside the %" G_GINT64_FORMAT " x %" G_GINT64_FORMAT
                             " matrix; they count from 1",
                             row, column, reading->rows, reading->columns);
    reading->row = row - 1;
    reading->column = column - 1;
    return TRUE;
}

static gboolean store(Reading *reading, gint64 line, double value, GError **error)
{
    const int mirror = reading->symmetry->mirror;
    double *cell = &reading->values[reading->row * reading->columns + reading->column];
    if (mirror < 0 && reading->row == reading->column && value != 0)
        return cop_line_fail(&reading->grid, line, error,
                             "a skew-symmetric matrix has only 0 on its diagonal");
    if (*cell != 0 && mirror)
        return cop_line_fail(&reading->grid, line, error,
                             "this entry or its mirror image came before; if both triangles are "
                             "stored, change %s to general in the first line",
                             reading->symmetry->name);
    if (*cell != 0 && !reading->first_repeat)
        reading->first_repeat = line;
    *cell += value;
    if (mirror && reading->row != reading->column)
        reading->values[reading->column * reading->columns + reading->row] = mirror * *cell;
    return !isinf(*cell) ||
           cop_line_fail(&reading->grid, line, error, "the repeats of this entry sum to infinity");
}

static gboolean read_entry(Reading *reading, CopRow line, gint64 entry, GError **error)
{
    const CopGrid *grid = &reading->grid;
    char *place = line.start;
    double value = 1;
    CopCell word;
    if (reading->is_array)
        step_through_array(reading, entry);
    else if (!read_position(reading, line.line, &place, error))
        return FALSE;
    if (!reading->is_pattern) {
        cop_next_word(&place, &word);
        if (!cop_parse_value(grid, line.line, word, &value, error))
            return FALSE;
    }
    if (cop_next_word(&place, &word) && *word.start != '%')
        return cop_refuse_word(grid, line.line, word, "more than the line of one entry should hold",
                               error);
    return store(reading, line.line, value, error) && cop_line_continue(grid, line, error);
}

static gboolean read_entries(Reading *reading, CopRow line, GError **error)
{
    const CopGrid *grid = &reading->grid;
    const gint64 count = reading->rows * reading->columns;
    if (!cop_source_check_memory(
            grid->source, (double)grid->text.length + (double)count * sizeof(double), error) ||
        !(reading->values = cop_new(double, count, error)))
        return FALSE;
    for (gint64 entry = 0; entry < reading->entries; entry++) {
        line = cop_skip_empty_lines(cop_row_next_line(line), '%');
        if (!*line.start)
            return cop_line_fail(grid, reading->shape_line, error,
                                 "it promises %" G_GINT64_FORMAT
                                 " entries, but the file is cut short after %" G_GINT64_FORMAT,
                                 reading->entries, entry);
        if (!read_entry(reading, line, entry, error))
            return FALSE;
    }
    line = cop_skip_empty_lines(cop_row_next_line(line), '%');
    return !*line.start || cop_line_fail(grid, line.line, error,
                                         "this is past the %" G_GINT64_FORMAT
                                         " entries that line %" G_GINT64_FORMAT " promises",
                                         reading->entries, reading->shape_line);
}

CopMatrix *cop_matrix_market_parse(CopSource *source, CopContext *context, JsonObject *summary,
                                   GError **error)
{
    g_auto(Reading) reading = {0};
    if (!check_shape_early(source, error) || !cop_grid_open(&reading.grid, source, context, error))
        return NULL;
    cop_summarize_text(&reading.grid, "mtx", summary);
    cop_context_set_span(context, 0.4, 1);
    const CopRow banner = cop_skip_empty_lines(cop_first_line(&reading.grid), 0);
    const CopRow shape = cop_skip_empty_lines(banner, '%');
    if (!read_banner(&reading, banner, error) || !read_shape(&reading, shape, error) ||
        !read_entries(&reading, shape, error))
        return NULL;

    cop_warn_of_open_end(&reading.grid);
    if (reading.first_repeat)
        cop_context_warn(context,
                         "%s: line %" G_GINT64_FORMAT " repeats an entry; repeats are summed",
                         cop_source_get_name(source), reading.first_repeat);
    json_object_set_string_member(summary, "symmetry", reading.symmetry->name);
    return cop_matrix_new_take(COP_TYPE_F64, reading.rows, reading.columns,
                               g_steal_pointer(&reading.values), NULL, NULL);
}
