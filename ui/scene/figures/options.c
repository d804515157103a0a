#include "ui/scene/figures/options.h"

#include "app/session/charts.h"
#include "app/session/heatmap-options.h"
#include "app/session/search.h"
#include <math.h>

const char *const cop_axis_choices[] = {"rows", "columns", NULL};

CopAxis cop_figure_get_axis(const CopFigureRequest *request, CopAxis usual)
{
    const char *name = cop_figure_request_get(request, "figure-axis");
    return !name ? usual : g_str_equal(name, "rows") ? COP_AXIS_ROWS : COP_AXIS_COLUMNS;
}

void cop_figure_set_axis(CopFigureRequest *request, CopAxis axis)
{
    cop_figure_request_set(request, "figure-axis", cop_axis_choices[axis]);
}

gboolean cop_figure_read_range(const CopFigureRequest *request, const char *name, CopSpan *range,
                               GError **error)
{
    const char *text = cop_figure_request_get(request, name);
    if (!text)
        return TRUE;
    char *middle, *end = NULL;
    range->from = g_ascii_strtod(text, &middle);
    range->to = middle > text && *middle == ':' ? g_ascii_strtod(middle + 1, &end) : NAN;
    if (end && end > middle + 1 && *end == '\0' && isfinite(range->from) && isfinite(range->to) &&
        range->from < range->to)
        return TRUE;
    return cop_fail(error, COP_ERROR_USAGE,
                    "--%s cannot be \"%s\": it takes a lower and a higher number, as in -2:3.5",
                    name, text);
}

void cop_figure_set_range(CopFigureRequest *request, const char *name, CopSpan range)
{
    char low[G_ASCII_DTOSTR_BUF_SIZE], high[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *text =
        g_strconcat(g_ascii_formatd(low, sizeof low, "%.10g", range.from), ":",
                    g_ascii_formatd(high, sizeof high, "%.10g", range.to), NULL);
    cop_figure_request_set(request, name, cop_span_length(range) > 0 ? text : NULL);
}

gpointer cop_figure_get_extra(const CopFigureRequest *request, const char *name)
{
    return g_datalist_get_data((GData **)&request->extras, name);
}

gboolean cop_figure_dup_highlight(const CopFigureRequest *request, const CopMatrix *matrix,
                                  CopAxis axis, CopIndexSet **set, GError **error)
{
    const char *names = cop_figure_request_get(request, "highlight");
    if (!names) {
        *set = cop_index_set_ref(cop_figure_get_extra(request, "highlight"));
        return TRUE;
    }
    g_auto(GStrv) terms = cop_list_split(names);
    g_autoptr(CopSearch) search = cop_search_terms(matrix, axis, (const char *const *)terms);
    if (search->missing->len > 0)
        return cop_fail(error, COP_ERROR_USAGE, "--highlight: none of the %s is called \"%s\"",
                        cop_axis_choices[axis], (const char *)search->missing->pdata[0]);
    *set = cop_index_set_ref(search->found[axis]);
    return TRUE;
}

void cop_figure_set_highlight(CopFigureRequest *request, const CopIndexSet *set)
{
    if (cop_index_set_count(set) > 0)
        g_datalist_set_data_full(&request->extras, "highlight", cop_index_set_ref(set),
                                 (GDestroyNotify)cop_index_set_unref);
}

static char *list_highlighted(const CopFigureRequest *request, const CopMatrix *matrix)
{
    const CopIndexSet *set = cop_figure_get_extra(request, "highlight");
    CopAxis axis = cop_figure_get_axis(request, COP_AXIS_ROWS);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (gint64 i = cop_index_set_next(set, 0); i >= 0; i = cop_index_set_next(set, i + 1)) {
        const char *name = cop_matrix_get_name(matrix, axis, i);
        g_ptr_array_add(names, name ? g_strdup(name) : g_strdup_printf("%" G_GINT64_FORMAT, i + 1));
    }
    g_ptr_array_add(names, NULL);
    return set ? cop_list_join((const char *const *)names->pdata) : NULL;
}

char *cop_figure_request_to_flags(const CopFigureRequest *request, const CopMatrix *matrix)
{
    GString *flags = g_string_new(NULL);
    g_autofree char *highlighted = list_highlighted(request, matrix);
    g_string_printf(flags, "--figure %s", request->figure->name);
    for (const CopParam *param = request->figure->params; param && param->name; param++) {
        const char *value = highlighted && g_str_equal(param->name, "highlight")
                                ? highlighted
                                : cop_figure_request_get(request, param->name);
        if (g_strcmp0(value, param->fallback) == 0)
            continue;
        gboolean is_plain =
            value[strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.,:+-")] == '\0';
        g_autofree char *word = is_plain ? g_strdup(value) : g_shell_quote(value);
        g_string_append_printf(flags, " --%s=%s", param->name, word);
    }
    return g_string_free(flags, FALSE);
}

gboolean cop_result_is_clustered(const CopResult *result)
{
    return cop_is_clustered(result, cop_usual_axis(result));
}
