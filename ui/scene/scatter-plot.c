#include "ui/scene/scatter-plot.h"

#include "app/session/charts.h"
#include "ui/scene/chart.h"

#define LEGEND_GAP 16
#define MOST_SPOKES 300
#define CAPTION_INSET 6
#define MOST_NAMES 40
#define MOST_CENTRES 2000
#define MOST_NUMBERED_CENTRES 40
#define CHART_GAP 18

static CopPlotAxis describe_side(const CopScatterPlot *plot, int index)
{
    const CopScatterSide *side = &plot->scatter->sides[index];
    return (CopPlotAxis){.values = {cop_scatter_side_to_value(side, plot->visible[index].from),
                                    cop_scatter_side_to_value(side, plot->visible[index].to)},
                         .title = side->title};
}

static gboolean overlap(CopRect a, CopRect b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

/* Puts a name on the first side of its point where it covers none of `taken`, and adds it there. */
static void draw_name(const char *name, CopPoint point, CopRect area, GArray *taken,
                      CopDisplayList *list)
{
    double width = fmin(cop_text_measure(name, COP_TICK_FONT), 120), height = 11;
    const CopRect sides[] = {{point.x + 6, point.y - height / 2, width, height},
                             {point.x - 6 - width, point.y - height / 2, width, height},
                             {point.x - width / 2, point.y - 5 - height, width, height},
                             {point.x - width / 2, point.y + 5, width, height}};
    for (const CopRect *box = sides; box < sides + G_N_ELEMENTS(sides); box++) {
        gboolean is_free = cop_rect_holds(area, (CopPoint){box->x, box->y}) &&
                           cop_rect_holds(area, (CopPoint){box->x + width, box->y + height});
        for (guint i = 0; is_free && i < taken->len; i++)
            is_free = !overlap(*box, g_array_index(taken, CopRect, i));
        if (!is_free)
            continue;
        cop_display_list_add_text(list, name, (CopPoint){box->x, box->y + height / 2},
                                  (CopTextStyle){.font = COP_TICK_FONT,
                                                 .colour = list->theme.text,
                                                 .max_width = width + 1});
        g_array_append_val(taken, *box);
        return;
    }
}

/* Names the selected points, or else all that are in view, if they are few. */
static void draw_names(const CopScatterPlot *plot, CopDisplayList *list, CopRect area)
{
    const CopScatter *scatter = plot->scatter;
    gboolean has_selection = cop_index_set_count(plot->selected) > 0;
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(CopRect));
    gint64 named[MOST_NAMES] = {0};
    if (!cop_matrix_get_name(scatter->matrix, scatter->axis, 0))
        return;
    for (gint64 i = 0; i < scatter->count; i++) {
        CopPoint place = {scatter->sides[0].places[i], scatter->sides[1].places[i]};
        if ((has_selection && !cop_index_set_contains(plot->selected, i)) ||
            !cop_span_contains(plot->visible[0], place.x) ||
            !cop_span_contains(plot->visible[1], place.y))
            continue;
        if (taken->len == MOST_NAMES)
            return;
        CopPoint point = cop_scatter_plot_to_point(plot, area, place);
        CopRect disc = {point.x - 4, point.y - 4, 8, 8};
        named[taken->len] = i;
        g_array_append_val(taken, disc);
    }
    for (guint i = 0, count = taken->len; i < count; i++) {
        CopRect disc = g_array_index(taken, CopRect, i);
        draw_name(cop_matrix_get_name(scatter->matrix, scatter->axis, named[i]),
                  (CopPoint){disc.x + 4, disc.y + 4}, area, taken, list);
    }
}

/* Far outside, Cairo's fixed-point coordinates would wrap around. */
static gboolean is_near(CopPoint point)
{
    return fabs(point.x) < 1e6 && fabs(point.y) < 1e6;
}

static void draw_trails(const CopScatterPlot *plot, CopDisplayList *list, CopRect area)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(CopPoint));
    for (guint i = 0; plot->trails && i < plot->trails->len; i += 2) {
        const CopPoint *ends = &g_array_index(plot->trails, CopPoint, i);
        const CopPoint step[] = {cop_scatter_plot_to_point(plot, area, ends[0]),
                                 cop_scatter_plot_to_point(plot, area, ends[1]),
                                 {NAN, NAN}};
        if (is_near(step[0]) && is_near(step[1]))
            g_array_append_vals(points, step, G_N_ELEMENTS(step));
    }
    cop_display_list_add_polyline(list, (CopPoint *)points->data, points->len,
                                  (CopPen){list->theme.text, 1.3, FALSE});
}

static CopPoint locate(const CopScatterPlot *plot, CopRect area, gint64 index)
{
    const CopScatterSide *sides = plot->scatter->sides;
    return cop_scatter_plot_to_point(plot, area,
                                     (CopPoint){sides[0].places[index], sides[1].places[index]});
}

/* Neighbours in all dimensions need not look near in two, so lines lead to them. */
static void draw_spokes(const CopScatterPlot *plot, CopDisplayList *list, CopRect area)
{
    const CopIndexSet *members = plot->neighbourhood->members;
    CopPoint hub = locate(plot, area, plot->neighbourhood->row);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(CopPoint));
    if (!is_near(hub))
        return;
    for (gint64 i = cop_index_set_next(members, 0); i >= 0 && members->count <= MOST_SPOKES;
         i = cop_index_set_next(members, i + 1)) {
        const CopPoint spoke[] = {hub, locate(plot, area, i), {NAN, NAN}};
        if (is_near(spoke[1]))
            g_array_append_vals(points, spoke, G_N_ELEMENTS(spoke));
    }
    cop_display_list_add_polyline(list, (CopPoint *)points->data, points->len,
                                  (CopPen){list->theme.text, 0.5, FALSE});
    cop_display_list_add_disc(list, (CopDisc){hub, list->theme.background},
                              (CopDiscStyle){3.5, 1, {list->theme.text, 2, FALSE}});
}

static void draw_centres(const CopScatterPlot *plot, CopDisplayList *list, CopRect area)
{
    guint count = plot->centres ? plot->centres->len : 0;
    gboolean is_numbered = count <= MOST_NUMBERED_CENTRES;
    CopDiscStyle style = {
        is_numbered ? 8 : 3.5, 1, {list->theme.text, is_numbered ? 1.5 : 1, FALSE}};
    for (guint label = 1; label <= count; label++) {
        CopPoint point = cop_scatter_plot_to_point(
            plot, area, g_array_index(plot->centres, CopPoint, label - 1));
        if (!cop_rect_holds(area, point))
            continue;
        gboolean has_key = plot->colouring->is_by_cluster && label < plot->colouring->keys->len;
        CopColour fill = has_key ? cop_colouring_get_key(plot->colouring, label)->colour
                                 : list->theme.background;
        g_autofree char *number = g_strdup_printf("%u", label);
        cop_display_list_add_disc(list, (CopDisc){point, fill}, style);
        if (is_numbered)
            cop_display_list_add_text(
                list, number, point,
                (CopTextStyle){
                    {9.5, TRUE}, cop_colour_for_text_on(fill), COP_ALIGN_CENTRE, FALSE, 0});
    }
}

GArray *cop_scatter_place_centres(const CopScatter *scatter, const CopResult *result)
{
    gint64 count, dimensions;
    const double *centres =
        cop_result_get_array(result, "centers", COP_TYPE_F64, &count, &dimensions);
    if (!centres || scatter->axis != COP_AXIS_ROWS || count > MOST_CENTRES ||
        dimensions != cop_matrix_get_columns(scatter->matrix))
        return NULL;
    GArray *places = g_array_new(FALSE, FALSE, sizeof(CopPoint));
    for (gint64 i = 0; i < count; i++) {
        CopPoint place = {cop_scatter_project(scatter, 0, centres + i * dimensions),
                          cop_scatter_project(scatter, 1, centres + i * dimensions)};
        g_array_append_val(places, place);
    }
    return places;
}

gboolean cop_scatter_plot_draw(const CopScatterPlot *plot, CopDisplayList *list, CopRect room,
                               CopScatterLayout *layout, GError **error)
{
    double legend = fmin(cop_scatter_measure_legend(plot->colouring), room.width / 3);
    CopPlotFrame frame = {.axes = {describe_side(plot, 0), describe_side(plot, 1)}};
    cop_plot_frame_fit(&frame,
                       (CopRect){room.x, room.y,
                                 room.width - (legend > 0 ? legend + LEGEND_GAP : 0), room.height});
    cop_plot_frame_draw(&frame, list, TRUE, TRUE);
    layout->area = frame.area;
    layout->n_keys = 0;
    if (legend > 0)
        cop_scatter_draw_legend(
            plot->colouring, list,
            (CopRect){room.x + room.width - legend, room.y, legend, room.height}, layout);

    cop_display_list_begin_clip(list, frame.area);
    CopScatterPlot shown = *plot;
    if (plot->neighbourhood)
        shown.selected = plot->neighbourhood->members;
    gboolean is_drawn = cop_scatter_draw_points(&shown, list, frame.area, error);
    if (plot->neighbourhood) {
        draw_spokes(plot, list, frame.area);
        cop_draw_heading(list, plot->neighbourhood->caption, NULL,
                         (CopPoint){frame.area.x + CAPTION_INSET, frame.area.y + CAPTION_INSET},
                         frame.area.width - CAPTION_INSET);
    }
    draw_trails(plot, list, frame.area);
    cop_display_list_end_clip(list);
    draw_centres(plot, list, frame.area);
    draw_names(plot, list, frame.area);
    return is_drawn;
}

gboolean cop_convergence_draw(const CopScatterPlot *plot, const CopResult *result,
                              CopDisplayList *list, CopScatterLayout *layout, GError **error)
{
    CopRect points = cop_display_list_get_room(list), curve = points;
    if (points.width > 1.6 * points.height) {
        points.width = round(0.62 * points.width);
        curve.x += points.width + CHART_GAP;
        curve.width -= points.width + CHART_GAP;
    } else {
        points.height = round(0.69 * points.height);
        curve.y += points.height + CHART_GAP / 3.0;
        curve.height -= points.height + CHART_GAP / 3.0;
    }
    g_autoptr(CopChart) objective = cop_chart_objective(result);
    cop_chart_draw(objective, list, curve, NULL);
    return cop_scatter_plot_draw(plot, list, points, layout, error);
}
