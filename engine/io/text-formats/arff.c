/* The rows of an ARFF file, dense or sparse, are made into a table whose roles the types give. */
#include "io/text-formats/arff.h"

#include "io/format.h"
#include "io/table/builder.h"
#include "io/table/table.h"

typedef struct {
    const CopGrid *grid;
    const CopArffAttribute *attributes;
    gint64 width;
    CopGridBuilder *builder;
    GString *token;
    CopRow line;
    gboolean has_strange_level, has_weights;
} Reading;

static gboolean is_cut_line(const Reading *reading)
{
    return reading->grid->text.lacked_line_end && !*cop_row_next_line(reading->line).start;
}

static gboolean refuse_row(const Reading *reading, const char *cause, GError **error)
{
    return cop_line_fail(reading->grid, reading->line.line, error, "%s%s", cause,
                         is_cut_line(reading) ? "; the file seems to be cut short" : "");
}

static gboolean check_level(Reading *reading, const CopArffAttribute *attribute, GError **error)
{
    const char *text = reading->token->str;
    if (!attribute->levels || g_hash_table_contains(attribute->levels, text) ||
        g_str_equal(text, "?") || (reading->has_strange_level && !is_cut_line(reading)))
        return TRUE;
    g_autofree char *quoted = cop_text_quote(text, -1), *name = cop_text_quote(attribute->name, -1);
    g_autofree char *cause =
        g_strdup_printf("%s is not among the values declared for %s", quoted, name);
    if (is_cut_line(reading))
        return refuse_row(reading, cause, error);
    reading->has_strange_level = TRUE;
    cop_context_warn(reading->grid->context, "%s: line %" G_GINT64_FORMAT ": %s",
                     cop_source_get_name(reading->grid->source), reading->line.line, cause);
    return TRUE;
}

static gboolean add_value(Reading *reading, gint64 column, char **place, const char *stops,
                          GError **error)
{
    GString *token = reading->token;
    if (!cop_arff_take_token(reading->grid, reading->line.line, place, stops, token, error))
        return FALSE;
    if (token->len == 0)
        g_string_assign(token, "?");
    return check_level(reading, &reading->attributes[column], error) &&
           cop_grid_builder_add(reading->builder, reading->line.line, column, token->str,
                                (gssize)token->len, error);
}

static gboolean is_line_end(const char *place)
{
    return *place == '\n' || *place == '%';
}

/* A weight, such as {5}, may follow the values. */
static gboolean finish_row(Reading *reading, char *place, GError **error)
{
    place += strspn(place, ", \t");
    reading->has_weights |= *place == '{';
    return is_line_end(place) || *place == '{' ||
           refuse_row(reading, "the row has more values than there are attributes", error);
}

static gboolean read_dense_row(Reading *reading, GError **error)
{
    char *place = cop_skip_blanks(reading->line.start);
    const gboolean has_commas = place[strcspn(place, ",\n")] == ',';
    for (gint64 column = 0; column < reading->width; column++) {
        if (is_line_end(place)) {
            g_autofree char *cause = g_strdup_printf("the row has values for %" G_GINT64_FORMAT
                                                     " of the %" G_GINT64_FORMAT " attributes",
                                                     column, reading->width);
            return refuse_row(reading, cause, error);
        }
        if (!add_value(reading, column, &place, has_commas ? "," : " \t", error))
            return FALSE;
        place = cop_skip_blanks(place + (*place == ','));
    }
    return finish_row(reading, place, error);
}

static gboolean add_left_out(Reading *reading, gint64 from, gint64 to, GError **error)
{
    for (gint64 i = from; i < to; i++)
        if (!cop_grid_builder_add(reading->builder, reading->line.line, i,
                                  reading->attributes[i].left_out, -1, error))
            return FALSE;
    return TRUE;
}

static gboolean read_sparse_row(Reading *reading, GError **error)
{
    char *place = cop_skip_blanks(strchr(reading->line.start, '{') + 1);
    gint64 next = 0, column;
    for (; *place != '}'; next = column + 1) {
        const CopCell index = {place, (gint64)strspn(place, "0123456789"), FALSE};
        place += index.length;
        if (!cop_parse_count(index, &column) || (*place != ' ' && *place != '\t') ||
            strchr(",}", *cop_skip_blanks(place)))
            return refuse_row(reading, "a sparse row has the form {0 1.5, 3 2}", error);
        if (column < next || column >= reading->width)
            return cop_refuse_word(reading->grid, reading->line.line, index,
                                   column < next ? "not above the index before it"
                                                 : "past the last attribute; they count from 0",
                                   error);
        if (!add_left_out(reading, next, column, error) ||
            !add_value(reading, column, &place, ",}", error))
            return FALSE;
        place = cop_skip_blanks(place + (*place == ','));
    }
    return add_left_out(reading, next, reading->width, error) &&
           finish_row(reading, place + 1, error);
}

static CopRow next_row(CopRow line)
{
    return cop_skip_empty_lines(cop_row_next_line(line), '%');
}

static gboolean read_rows(Reading *reading, CopRow data, GError **error)
{
    const CopGrid *grid = reading->grid;
    gint64 rows = 0;
    for (CopRow line = next_row(data); *line.start; line = next_row(line))
        rows++;
    if (rows == 0)
        return cop_line_fail(grid, data.line, error, "no rows follow @data");
    /* A sparse row grows by at least a digit and a delimiter for each value. */
    if (!cop_source_check_shape(grid->source, rows, reading->width, sizeof(double) + 2, error))
        return FALSE;

    for (gint64 i = 0; i < reading->width; i++)
        if (!cop_grid_builder_add(reading->builder, data.line, i, reading->attributes[i].name, -1,
                                  error))
            return FALSE;
    for (reading->line = next_row(data); *reading->line.start;
         reading->line = next_row(reading->line)) {
        const gboolean is_sparse = *cop_skip_blanks(reading->line.start) == '{';
        if (!(is_sparse ? read_sparse_row : read_dense_row)(reading, error) ||
            !cop_line_continue(grid, reading->line, error))
            return FALSE;
    }
    if (reading->has_weights)
        cop_context_warn(grid->context, "%s: the rows' weights are not applied",
                         cop_source_get_name(grid->source));
    return TRUE;
}

static CopRole choose_role(const CopArffAttribute *attribute, gboolean is_first)
{
    const CopCell name = {attribute->name, (gint64)strlen(attribute->name), FALSE};
    if (is_first && (attribute->type == COP_ARFF_STRING || cop_is_names_heading(&name)))
        return COP_ROLE_NAMES;
    return attribute->type == COP_ARFF_NUMERIC && !cop_is_class_heading(&name)
               ? COP_ROLE_VALUE
               : COP_ROLE_ANNOTATION;
}

CopMatrix *cop_arff_read(CopSource *source, const CopJob *job, CopContext *context,
                         JsonObject *summary, GError **error)
{
    g_auto(CopGrid) file = {0};
    g_autoptr(GArray) attributes = NULL;
    CopRow data;
    if (!cop_grid_open(&file, source, context, error) ||
        !(attributes = cop_arff_read_header(&file, &data, error)))
        return NULL;

    g_autoptr(CopGridBuilder) builder = cop_grid_builder_new(source, context);
    g_autoptr(GString) token = g_string_new(NULL);
    Reading reading = {.grid = &file,
                       .attributes = &g_array_index(attributes, CopArffAttribute, 0),
                       .width = attributes->len,
                       .builder = builder,
                       .token = token};
    g_auto(CopGrid) grid = {0};
    g_auto(CopLayout) layout = {.format = "arff", .header = "yes", .null_annotation = "?"};
    if (!read_rows(&reading, data, error) || !cop_grid_builder_finish(builder, &grid, error) ||
        !cop_layout_state_roles(&layout, &grid, -1, 0, error))
        return NULL;
    for (gint64 i = 0; i < grid.width; i++)
        layout.roles[i] = choose_role(&reading.attributes[i], i == 0);
    grid.text.encoding = file.text.encoding;
    cop_grid_clear(&file);
    return cop_grid_to_matrix(&grid, &layout, job, summary, error);
}
