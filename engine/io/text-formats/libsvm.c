/* LIBSVM and SVMlight: on each line a label, and then index:value for the values that are not 0. */
#include "core/memory.h"
#include "io/format.h"
#include "io/text-formats/lines.h"

enum {
    LINES_TO_JUDGE = 20
};

typedef struct {
    CopGrid grid;
    gint64 rows, columns;
    gint64 first_index; /* 1, unless some index is 0 */
    gboolean has_labels, has_queries;
    double *values;
    gint64 *last_rows; /* for each column, the last row that gave it a value, plus 1 */
    CopCell *labels, *queries;
} Reading;

static void reading_clear(Reading *reading)
{
    cop_grid_clear(&reading->grid);
    g_free(reading->values);
    g_free(reading->last_rows);
    g_free(reading->labels);
    g_free(reading->queries);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

static gboolean next_word(char **place, CopCell *word)
{
    return cop_next_word(place, word) && *word->start != '#';
}

/* Gives the index, or -1 for the query's number, and the value. */
static gboolean split_pair(CopCell word, gint64 *index, CopCell *value)
{
    char *colon = memchr(word.start, ':', word.length);
    if (!colon)
        return FALSE;
    const CopCell key = {word.start, colon - word.start, FALSE};
    *value = (CopCell){colon + 1, word.length - key.length - 1, FALSE};
    if (cop_parse_count(key, index))
        return TRUE;
    *index = -1;
    return cop_cell_is(&key, "qid");
}

/* Moves past the label, which has no length if the line starts with a pair. */
static CopCell take_label(char **place)
{
    char *start = *place;
    CopCell label;
    if (cop_next_word(place, &label) && !memchr(label.start, ':', label.length))
        return label;
    *place = start;
    return (CopCell){0};
}

/* It goes by most of the words, so that one bad word gets a message and times in a header do not.
 */
gboolean cop_libsvm_matches(const CopSource *source)
{
    g_autofree char *text = g_strdelimit(cop_text_peek(source), "\r", '\n');
    gint64 pairs = 0, others = 0, index;
    char *place = text;
    for (int lines = 0; place && lines < LINES_TO_JUDGE; place = place ? place + 1 : NULL) {
        const char first = *cop_skip_blanks(place);
        if (first != '#' && first != '\n') {
            lines++;
            CopCell label;
            cop_next_word(&place, &label);
            for (CopCell word, value; next_word(&place, &word);) {
                const gboolean is_pair = split_pair(word, &index, &value) &&
                                         cop_cell_guess_kind(&value) != COP_CELL_WORD;
                pairs += is_pair;
                others += !is_pair;
            }
        }
        place = strchr(place, '\n');
    }
    return pairs > 2 * others;
}

static CopRow next_row(CopRow line)
{
    return cop_skip_empty_lines(cop_row_next_line(line), '#');
}

static gboolean measure(Reading *reading, GError **error)
{
    const CopGrid *grid = &reading->grid;
    gint64 largest = -1, index;
    reading->first_index = 1;
    for (CopRow line = cop_skip_empty_lines(cop_first_line(grid), '#'); *line.start;
         line = next_row(line)) {
        char *place = line.start;
        reading->rows++;
        reading->has_labels |= take_label(&place).length > 0;
        for (CopCell word, value; next_word(&place, &word);) {
            if (!split_pair(word, &index, &value))
                return cop_refuse_word(grid, line.line, word, "not a pair such as 3:0.5", error);
            reading->has_queries |= index < 0;
            reading->first_index &= index != 0;
            largest = MAX(largest, index);
        }
        if (!cop_line_continue(grid, line, error))
            return FALSE;
    }
    reading->columns = largest + 1 - reading->first_index;
    return largest >= 0 || cop_source_fail(grid->source, error, "no line has a pair such as 3:0.5");
}

static gboolean allocate(Reading *reading, GError **error)
{
    const CopSource *source = reading->grid.source;
    const double rows = (double)reading->rows, columns = (double)reading->columns;
    if (!cop_source_check_shape(source, reading->rows, reading->columns, sizeof(double), error) ||
        !cop_source_check_memory(source,
                                 (double)reading->grid.text.length +
                                     (rows + 1) * columns * sizeof(double) +
                                     rows * 3 * sizeof(CopCell),
                                 error))
        return FALSE;
    reading->values = cop_new(double, reading->rows * reading->columns, error);
    reading->last_rows = cop_new(gint64, reading->columns, error);
    reading->labels = cop_new(CopCell, reading->rows, error);
    reading->queries = cop_new(CopCell, reading->rows, error);
    return reading->values && reading->last_rows && reading->labels && reading->queries;
}

static gboolean read_row(Reading *reading, CopRow line, gint64 row, GError **error)
{
    const CopGrid *grid = &reading->grid;
    char *place = line.start;
    gint64 index;
    reading->labels[row] = take_label(&place);
    for (CopCell word, value; next_word(&place, &word) && split_pair(word, &index, &value);) {
        if (index < 0) {
            reading->queries[row] = value;
            continue;
        }
        const gint64 column = index - reading->first_index;
        if (reading->last_rows[column] == row + 1)
            return cop_line_fail(grid, line.line, error,
                                 "index %" G_GINT64_FORMAT " is given twice", index);
        reading->last_rows[column] = row + 1;
        if (!cop_parse_value(grid, line.line, value,
                             &reading->values[row * reading->columns + column], error))
            return FALSE;
    }
    return cop_line_continue(grid, line, error);
}

static gboolean annotate(CopNames *names, const char *heading, const CopCell *cells, gint64 count,
                         GError **error)
{
    g_autofree const char **texts = cop_new(const char *, count, error);
    for (gint64 i = 0; texts && i < count; i++)
        texts[i] = cells[i].length > 0 ? cop_cell_take_text(&cells[i]) : "";
    return texts && cop_names_add_annotation(names, heading, texts, error);
}

CopMatrix *cop_libsvm_read(CopSource *source, const CopJob *job, CopContext *context,
                           JsonObject *summary, GError **error)
{
    g_auto(Reading) reading = {0};
    if (!cop_grid_open(&reading.grid, source, context, error))
        return NULL;
    cop_summarize_text(&reading.grid, "libsvm", summary);
    cop_context_set_span(context, 0.4, 0.6);
    if (!measure(&reading, error) || !allocate(&reading, error))
        return NULL;

    cop_context_set_span(context, 0.6, 1);
    CopRow line = cop_skip_empty_lines(cop_first_line(&reading.grid), '#');
    for (gint64 row = 0; row < reading.rows; row++, line = next_row(line))
        if (!read_row(&reading, line, row, error))
            return NULL;
    g_autoptr(CopNames) names = cop_names_new(reading.rows);
    if ((reading.has_labels && !annotate(names, "label", reading.labels, reading.rows, error)) ||
        (reading.has_queries && !annotate(names, "qid", reading.queries, reading.rows, error)))
        return NULL;
    cop_warn_of_open_end(&reading.grid);
    json_object_set_int_member(summary, "first_index", reading.first_index);
    return cop_matrix_new_take(COP_TYPE_F64, reading.rows, reading.columns,
                               g_steal_pointer(&reading.values), names, NULL);
}
