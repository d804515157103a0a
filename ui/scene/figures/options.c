#include "ui/scene/figures/options.h"

#include "app/session/charts.h"
#include "app/session/heatmap-options.h"
#include "app/session/search.h"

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

gboolean cop_result_is_clustered(const CopResult *result)
{
    return cop_is_clustered(result, cop_usual_axis(result));
}
