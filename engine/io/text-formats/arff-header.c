#include "io/text-formats/arff.h"

enum {
    BYTES_FOR_A_CHARACTER = 32 /* of the header, at most, in attributes and their levels */
};

static const struct {
    const char *name;
    CopArffType type;
    const char *left_out;
} types[] = {
    {"numeric", COP_ARFF_NUMERIC, "0"}, {"real", COP_ARFF_NUMERIC, "0"},
    {"integer", COP_ARFF_NUMERIC, "0"}, {"string", COP_ARFF_STRING, "?"},
    {"date", COP_ARFF_DATE, "?"},
};

static char *take_quoted(char *p, GString *token)
{
    const char quote = *p++;
    for (; *p != quote; p++) {
        const gboolean is_escaped = *p == '\\';
        p += is_escaped;
        if (*p == '\n')
            return NULL;
        g_string_append_c(token, is_escaped && strchr("nrt", *p) ? ' ' : *p);
    }
    return p + 1;
}

gboolean cop_arff_take_token(const CopGrid *grid, gint64 line, char **place, const char *stops,
                             GString *token, GError **error)
{
    char *start = cop_skip_blanks(*place), *end = start;
    g_string_truncate(token, 0);
    if (*start == '\'' || *start == '"') {
        if (!(end = take_quoted(start, token)))
            return cop_line_fail(grid, line, error, "a quote is not closed");
    } else {
        /* Weka starts a comment at any %, but "5%" is better refused than read as 5. */
        while (*end != '\n' && !strchr(stops, *end) &&
               !(*end == '%' && (end == start || g_ascii_isspace(end[-1]))))
            end++;
        gssize length = end - start;
        while (length > 0 && g_ascii_isspace(start[length - 1]))
            length--;
        g_string_append_len(token, start, length);
    }
    *place = cop_skip_blanks(end);
    return TRUE;
}

static gboolean read_levels(const CopGrid *grid, gint64 line, char *place,
                            CopArffAttribute *attribute, GError **error)
{
    g_autoptr(GString) token = g_string_new(NULL);
    const char *stops = place[strcspn(place, ",\n")] == ',' ? ",}" : " \t}";
    attribute->type = COP_ARFF_NOMINAL;
    attribute->levels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    attribute->left_out = "?";
    while (*place != '}') {
        if (*place == '\n' || *place == '%')
            return cop_line_fail(grid, line, error, "the list of values does not end with }");
        if (!cop_arff_take_token(grid, line, &place, stops, token, error))
            return FALSE;
        place += *place == ',';
        if (g_hash_table_contains(attribute->levels, token->str))
            continue;
        char *level = g_strdup(token->str);
        if (g_hash_table_size(attribute->levels) == 0)
            attribute->left_out = level;
        g_hash_table_add(attribute->levels, level);
    }
    return TRUE;
}

static gboolean read_attribute(const CopGrid *grid, CopRow line, CopArffAttribute *attribute,
                               GError **error)
{
    g_autoptr(GString) token = g_string_new(NULL);
    char *place = strchr(line.start, '@') + strlen("@attribute");
    if (!cop_arff_take_token(grid, line.line, &place, " \t{", token, error))
        return FALSE;
    attribute->name = g_strdup(token->str);
    if (token->len == 0)
        return cop_line_fail(grid, line.line, error, "the attribute has no name");
    if (*place == '{')
        return read_levels(grid, line.line, place + 1, attribute, error);

    /* KEEL puts a range after the type. */
    const CopCell type = {place, (gint64)strcspn(place, " \t[%\n"), FALSE};
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
        if (cop_cell_is(&type, types[i].name)) {
            attribute->type = types[i].type;
            attribute->left_out = types[i].left_out;
            return TRUE;
        }
    }
    return cop_refuse_word(grid, line.line, type,
                           "not a type that can be read: numeric, string, date or a list in braces",
                           error);
}

static void clear_attribute(gpointer data)
{
    CopArffAttribute *attribute = data;
    g_free(attribute->name);
    g_clear_pointer(&attribute->levels, g_hash_table_unref);
}

static gboolean read_attributes(const CopGrid *grid, CopRow data, GArray *attributes,
                                GError **error)
{
    if (!*data.start)
        return cop_line_fail(grid, data.line - 1, error,
                             "the file ends without @data, so it is cut short or not ARFF");
    if (!cop_source_check_memory(
            grid->source, (double)(data.start - grid->text.bytes) * BYTES_FOR_A_CHARACTER, error))
        return FALSE;
    for (CopRow line = cop_first_line(grid); line.line < data.line;
         line = cop_row_next_line(line)) {
        if (!cop_line_starts_with(line, "@attribute"))
            continue;
        g_array_set_size(attributes, attributes->len + 1);
        if (!read_attribute(grid, line,
                            &g_array_index(attributes, CopArffAttribute, attributes->len - 1),
                            error))
            return FALSE;
    }
    return attributes->len > 0 ||
           cop_line_fail(grid, data.line, error, "no @attribute comes before @data");
}

GArray *cop_arff_read_header(const CopGrid *grid, CopRow *data, GError **error)
{
    g_autoptr(GArray) attributes = g_array_new(FALSE, TRUE, sizeof(CopArffAttribute));
    g_array_set_clear_func(attributes, clear_attribute);
    *data = cop_find_line(cop_first_line(grid), "@data");
    return read_attributes(grid, *data, attributes, error) ? g_steal_pointer(&attributes) : NULL;
}
