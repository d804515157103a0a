#include "ui/gtk/views/scatter-state.h"

#include "app/session/charts.h"

#define MOST_TRAILED_CENTRES 256
#define MOST_TRAIL_ENDS 8192

static void free_state(gpointer data)
{
    CopScatterState *state = data;
    g_free(state->coordinates[0]);
    g_free(state->coordinates[1]);
    g_free(state->colour_by);
    g_clear_pointer(&state->scatter, cop_scatter_unref);
    g_clear_pointer(&state->centres, g_array_unref);
    g_array_unref(state->trails);
    g_free(state);
}

CopScatterState *cop_scatter_state_of(CopEntry *entry, CopAxis axis)
{
    const char *key = axis == COP_AXIS_ROWS ? "row-scatter" : "column-scatter";
    CopScatterState *state = g_object_get_data(G_OBJECT(entry), key);
    if (!state) {
        state = g_new0(CopScatterState, 1);
        state->trails = g_array_new(FALSE, FALSE, sizeof(CopPoint));
        g_object_set_data_full(G_OBJECT(entry), key, state, free_state);
    }
    return state;
}

void cop_scatter_state_set_scatter(CopScatterState *state, CopScatter *scatter)
{
    g_clear_pointer(&state->scatter, cop_scatter_unref);
    state->scatter = cop_scatter_ref(scatter);
    state->visible[0] = state->visible[1] = COP_SCATTER_WHOLE;
    g_clear_pointer(&state->centres, g_array_unref);
    g_array_set_size(state->trails, 0);
}

/* Clusters are numbered afresh at the end, when a centre is taken to come from the nearest. */
static void add_steps(GArray *trails, const GArray *before, const GArray *after, gboolean is_final)
{
    for (guint i = 0; i < after->len; i++) {
        CopPoint step[2] = {{NAN, NAN}, g_array_index(after, CopPoint, i)};
        double least = INFINITY;
        for (guint j = 0; j < before->len; j++) {
            CopPoint from = g_array_index(before, CopPoint, j);
            double distance = hypot(from.x - step[1].x, from.y - step[1].y);
            if (is_final ? distance < least : i == j) {
                least = distance;
                step[0] = from;
            }
        }
        if (least > 0)
            g_array_append_vals(trails, step, 2);
    }
    if (trails->len > MOST_TRAIL_ENDS)
        g_array_remove_range(trails, 0, trails->len - MOST_TRAIL_ENDS);
}

void cop_scatter_state_follow(CopScatterState *state, const CopResult *result, gboolean is_final)
{
    gint64 steps = 0;
    cop_result_get_array(result, "objective", COP_TYPE_F64, &steps, NULL);
    g_autoptr(GArray) before = state->centres;
    state->centres = cop_scatter_place_centres(state->scatter, result);
    /* After a restart the trails lead elsewhere. */
    if (steps < state->steps)
        g_array_set_size(state->trails, 0);
    else if (before && state->centres && before->len <= MOST_TRAILED_CENTRES)
        add_steps(state->trails, before, state->centres, is_final);
    state->steps = steps;
}

void cop_scatter_state_describe(const CopScatterState *state, CopFigureRequest *request)
{
    static const char *const names[][2] = {{"scatter-x", "x-range"}, {"scatter-y", "y-range"}};
    cop_figure_request_set(request, "color-by", state->colour_by);
    for (int i = 0; i < 2; i++) {
        cop_figure_request_set(request, names[i][0], state->coordinates[i]);
        CopSpan visible = state->visible[i], whole = COP_SCATTER_WHOLE;
        if (!state->scatter || (visible.from == whole.from && visible.to == whole.to))
            continue;
        const CopScatterSide *side = &state->scatter->sides[i];
        char low[G_ASCII_DTOSTR_BUF_SIZE], high[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(low, sizeof low, "%.15g", cop_scatter_side_to_value(side, visible.from));
        g_ascii_formatd(high, sizeof high, "%.15g", cop_scatter_side_to_value(side, visible.to));
        g_autofree char *range = g_strconcat(low, ":", high, NULL);
        cop_figure_request_set(request, names[i][1], range);
    }
}

static CopCoordinate coordinate_at(const CopMatrix *matrix, CopAxis axis, gint64 index)
{
    int components = cop_scatter_count_components(matrix, axis);
    if (index < components)
        return (CopCoordinate){COP_COORDINATE_COMPONENT, index};
    if (index - components < cop_matrix_get_length(matrix, cop_axis_other(axis)))
        return (CopCoordinate){COP_COORDINATE_VALUE, index - components};
    return (CopCoordinate){COP_COORDINATE_POSITION, 0};
}

static char *name_coordinate(const CopMatrix *matrix, CopAxis axis, guint index)
{
    CopCoordinate coordinate = coordinate_at(matrix, axis, index);
    if (coordinate.kind == COP_COORDINATE_COMPONENT)
        return g_strdup_printf("PC%u", index + 1);
    if (coordinate.kind == COP_COORDINATE_VALUE)
        return cop_describe_member(matrix, cop_axis_other(axis), coordinate.index);
    return g_strdup(axis == COP_AXIS_ROWS ? "Row number" : "Column number");
}

static char *name_coordinate_of_rows(guint index, gpointer matrix)
{
    return name_coordinate(matrix, COP_AXIS_ROWS, index);
}

static char *name_coordinate_of_columns(guint index, gpointer matrix)
{
    return name_coordinate(matrix, COP_AXIS_COLUMNS, index);
}

void cop_offer_coordinates(CopChoice *choice, CopMatrix *matrix, CopAxis axis, CopCoordinate chosen)
{
    gint64 components = cop_scatter_count_components(matrix, axis);
    gint64 last = components + cop_matrix_get_length(matrix, cop_axis_other(axis));
    cop_choice_set_items(choice, (guint)last + 1,
                         axis == COP_AXIS_ROWS ? name_coordinate_of_rows
                                               : name_coordinate_of_columns,
                         cop_matrix_ref(matrix), (GDestroyNotify)cop_matrix_unref);
    const gint64 firsts[] = {[COP_COORDINATE_COMPONENT] = 0,
                             [COP_COORDINATE_VALUE] = components,
                             [COP_COORDINATE_POSITION] = last};
    cop_choice_set(choice, (guint)(firsts[chosen.kind] + chosen.index));
}

char *cop_get_offered_coordinate(CopChoice *choice, const CopMatrix *matrix, CopAxis axis)
{
    return cop_coordinate_to_text(matrix, axis,
                                  coordinate_at(matrix, axis, cop_choice_get(choice)));
}

static const char *colouring_at(const CopMatrix *matrix, CopAxis axis, guint index)
{
    const CopNames *names = cop_matrix_get_names(matrix, axis);
    if (index == 0)
        return COP_COLOUR_BY_CLUSTER;
    return index <= cop_names_count_annotations(names)
               ? cop_names_get_annotation(names, index - 1)->heading
               : COP_COLOUR_BY_NOTHING;
}

void cop_offer_colourings(CopChoice *choice, const CopMatrix *matrix, CopAxis axis,
                          const char *chosen)
{
    guint last = cop_names_count_annotations(cop_matrix_get_names(matrix, axis)) + 1, selected = 0;
    GPtrArray *titles = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i <= last; i++) {
        const char *name = colouring_at(matrix, axis, i);
        g_ptr_array_add(titles, g_strdup(i == 0 ? "Cluster" : i == last ? "None" : name));
        if (g_str_equal(name, chosen))
            selected = i;
    }
    cop_choice_set_texts(choice, titles);
    cop_choice_set(choice, selected);
}

const char *cop_get_offered_colouring(CopChoice *choice, const CopMatrix *matrix, CopAxis axis)
{
    return colouring_at(matrix, axis, cop_choice_get(choice));
}
