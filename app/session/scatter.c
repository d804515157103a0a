#include "app/session/scatter.h"

#include "core/memory.h"
#include <math.h>

#define POSITION_TEXT "#"

static CopAxis other_axis(CopAxis axis)
{
    return axis == COP_AXIS_ROWS ? COP_AXIS_COLUMNS : COP_AXIS_ROWS;
}

int cop_scatter_count_components(const CopMatrix *matrix, CopAxis axis)
{
    gint64 most = MIN(cop_matrix_get_length(matrix, axis) - 1,
                      cop_matrix_get_length(matrix, other_axis(axis)));
    return most < 2 ? 0 : (int)MIN(most, COP_SCATTER_COMPONENTS);
}

static CopCoordinate usual_coordinate(const CopMatrix *matrix, CopAxis axis, int side)
{
    gint64 dimensions = cop_matrix_get_length(matrix, other_axis(axis));
    if (dimensions == 1)
        return (CopCoordinate){side == 0 ? COP_COORDINATE_POSITION : COP_COORDINATE_VALUE, 0};
    gboolean is_plain = dimensions == 2 || cop_scatter_count_components(matrix, axis) == 0;
    return (CopCoordinate){is_plain ? COP_COORDINATE_VALUE : COP_COORDINATE_COMPONENT, side};
}

static gint64 find_name(const CopMatrix *matrix, CopAxis axis, const char *name)
{
    const CopTextColumn *names = cop_names_get_names(cop_matrix_get_names(matrix, axis));
    gint64 length = names ? cop_matrix_get_length(matrix, axis) : 0;
    for (gint64 i = 0; i < length; i++)
        if (g_str_equal(names->values[i], name))
            return i;
    return -1;
}

static gboolean read_index(const char *text, gint64 count, gint64 *index)
{
    gint64 number;
    if (count < 1 || !g_ascii_string_to_signed(text, 10, 1, count, &number, NULL))
        return FALSE;
    *index = number - 1;
    return TRUE;
}

gboolean cop_coordinate_parse(const CopMatrix *matrix, CopAxis axis, int side, const char *text,
                              CopCoordinate *coordinate, GError **error)
{
    if (!text) {
        *coordinate = usual_coordinate(matrix, axis, side);
        return TRUE;
    }
    gint64 dimensions = cop_matrix_get_length(matrix, other_axis(axis));
    int components = cop_scatter_count_components(matrix, axis);
    *coordinate = (CopCoordinate){COP_COORDINATE_VALUE, find_name(matrix, other_axis(axis), text)};
    if (coordinate->index >= 0 || read_index(text + (*text == '#'), dimensions, &coordinate->index))
        return TRUE;
    *coordinate = (CopCoordinate){COP_COORDINATE_POSITION, 0};
    if (g_str_equal(text, POSITION_TEXT))
        return TRUE;
    coordinate->kind = COP_COORDINATE_COMPONENT;
    if (g_ascii_strncasecmp(text, "PC", 2) == 0 &&
        read_index(text + 2, components, &coordinate->index))
        return TRUE;
    g_autofree char *rest = g_strdup_printf(", or PC1 to PC%d", components);
    return cop_fail(error, COP_ERROR_USAGE,
                    "cannot plot \"%s\": give the name of a %s, or its number up to "
                    "%" G_GINT64_FORMAT "%s",
                    text, axis == COP_AXIS_ROWS ? "column" : "row", dimensions,
                    components > 0 ? rest : "");
}

char *cop_coordinate_to_text(const CopMatrix *matrix, CopAxis axis, CopCoordinate coordinate)
{
    if (coordinate.kind == COP_COORDINATE_POSITION)
        return g_strdup(POSITION_TEXT);
    if (coordinate.kind == COP_COORDINATE_COMPONENT) {
        char *text = g_strdup_printf("PC%" G_GINT64_FORMAT, coordinate.index + 1);
        if (find_name(matrix, other_axis(axis), text) >= 0)
            text[1] = 'c'; /* a column has that name */
        return text;
    }
    const char *name = cop_matrix_get_name(matrix, other_axis(axis), coordinate.index);
    if (name && *name && find_name(matrix, other_axis(axis), name) == coordinate.index)
        return g_strdup(name);
    return g_strdup_printf("#%" G_GINT64_FORMAT, coordinate.index + 1);
}

static double value_of(const CopScatter *scatter, CopCoordinate coordinate, gint64 point)
{
    if (coordinate.kind == COP_COORDINATE_POSITION)
        return (double)(point + 1);
    if (coordinate.kind == COP_COORDINATE_COMPONENT) {
        const CopComponents *components = *scatter->components;
        return coordinate.index < components->count
                   ? components->scores[coordinate.index * scatter->count + point]
                   : 0;
    }
    return scatter->axis == COP_AXIS_ROWS
               ? cop_matrix_get(scatter->matrix, point, coordinate.index)
               : cop_matrix_get(scatter->matrix, coordinate.index, point);
}

double cop_scatter_get_value(const CopScatter *scatter, int side, gint64 point)
{
    return value_of(scatter, scatter->sides[side].coordinate, point);
}

static char *title_of(const CopScatter *scatter, CopCoordinate coordinate)
{
    static const char *const nouns[] = {"Row", "Column"};
    if (coordinate.kind == COP_COORDINATE_POSITION)
        return g_strdup(nouns[scatter->axis]);
    if (coordinate.kind == COP_COORDINATE_COMPONENT) {
        const CopComponents *components = *scatter->components;
        double share =
            coordinate.index < components->count ? components->shares[coordinate.index] : 0;
        char percent[G_ASCII_DTOSTR_BUF_SIZE];
        return g_strdup_printf("PC%" G_GINT64_FORMAT " (%s%% of variance)", coordinate.index + 1,
                               g_ascii_formatd(percent, sizeof percent, "%.1f", 100 * share));
    }
    CopAxis across = other_axis(scatter->axis);
    const char *name = cop_matrix_get_name(scatter->matrix, across, coordinate.index);
    return name ? g_strdup(name)
                : g_strdup_printf("%s %" G_GINT64_FORMAT, nouns[across], coordinate.index + 1);
}

static gboolean fill_side(const CopScatter *scatter, CopScatterSide *side, GError **error)
{
    side->title = title_of(scatter, side->coordinate);
    side->places = cop_new(float, scatter->count, error);
    if (!side->places)
        return FALSE;
    double low = INFINITY, high = -INFINITY;
    for (gint64 i = 0; i < scatter->count; i++) {
        double value = value_of(scatter, side->coordinate, i);
        if (isfinite(value)) {
            low = MIN(low, value);
            high = MAX(high, value);
        }
    }
    if (low > high)
        low = high = 0;
    double margin = high - low < 1e-300 ? MAX(fabs(low) / 1024, 1) : 0;
    side->low = low - margin;
    side->high = high + margin;
    for (gint64 i = 0; i < scatter->count; i++) {
        double value = value_of(scatter, side->coordinate, i);
        side->places[i] = isfinite(value) ? (float)cop_scatter_side_to_place(side, value) : NAN;
    }
    return TRUE;
}

static gboolean find_components(CopScatter *scatter, const CopWatch *watch, GError **error)
{
    CopComponents *components = cop_components_new(
        scatter->matrix, scatter->axis,
        cop_scatter_count_components(scatter->matrix, scatter->axis), watch, error);
    if (components)
        scatter->components = g_atomic_rc_box_dup(sizeof components, &components);
    return components != NULL;
}

CopScatter *cop_scatter_new(CopMatrix *matrix, CopAxis axis, const char *x, const char *y,
                            const CopScatter *earlier, const CopWatch *watch, GError **error)
{
    g_autoptr(CopScatter) scatter = g_atomic_rc_box_new0(CopScatter);
    scatter->matrix = cop_matrix_ref(matrix);
    scatter->axis = axis;
    scatter->count = cop_matrix_get_length(matrix, axis);
    if (earlier && earlier->components && earlier->matrix == matrix && earlier->axis == axis)
        scatter->components = g_atomic_rc_box_acquire(earlier->components);

    for (int i = 0; i < 2; i++) {
        CopScatterSide *side = &scatter->sides[i];
        if (!cop_coordinate_parse(matrix, axis, i, i == 0 ? x : y, &side->coordinate, error))
            return NULL;
        if (side->coordinate.kind == COP_COORDINATE_COMPONENT && !scatter->components &&
            !find_components(scatter, watch, error))
            return NULL;
        if (!fill_side(scatter, side, error))
            return NULL;
    }
    return g_steal_pointer(&scatter);
}

CopScatter *cop_scatter_ref(CopScatter *scatter)
{
    return g_atomic_rc_box_acquire(scatter);
}

static void clear_components(gpointer box)
{
    cop_components_free(*(CopComponents **)box);
}

static void clear_scatter(gpointer data)
{
    CopScatter *scatter = data;
    for (int i = 0; i < 2; i++) {
        g_free(scatter->sides[i].title);
        g_free(scatter->sides[i].places);
    }
    if (scatter->components)
        g_atomic_rc_box_release_full(scatter->components, clear_components);
    cop_matrix_unref(scatter->matrix);
}

void cop_scatter_unref(CopScatter *scatter)
{
    g_atomic_rc_box_release_full(scatter, clear_scatter);
}

double cop_scatter_project(const CopScatter *scatter, int side, const double *point)
{
    CopCoordinate coordinate = scatter->sides[side].coordinate;
    double value = 0;
    if (coordinate.kind == COP_COORDINATE_POSITION)
        return 0.5;
    if (coordinate.kind == COP_COORDINATE_VALUE)
        value = point[coordinate.index];
    else if (coordinate.index < (*scatter->components)->count)
        value = cop_components_project(*scatter->components, (int)coordinate.index, point);
    return cop_scatter_side_to_place(&scatter->sides[side], value);
}
