/* The cut line, the strip of cluster colours and the gaps between clusters. */
#include "ui/scene/layers/layers.h"

#define MIN_PARTED_SIZE 8 /* a gap would hide too much of a smaller cluster */
#define HANDLE_FONT ((CopFont){10, TRUE})
#define HANDLE_HEIGHT 16
#define HANDLE_PADDING 7

static void add_label(CopDisplayList *list, const CopCluster *cluster, CopAxis axis, CopSpan along,
                      CopSpan across)
{
    if (cop_span_length(along) < COP_STRIP_WIDTH)
        return;
    g_autofree char *label = g_strdup_printf("%" G_GINT64_FORMAT, cluster->label);
    CopTextStyle style = {.font = {COP_SMALL_FONT.size, TRUE},
                          .colour = cop_colour_for_text_on(cluster->colour),
                          .align = COP_ALIGN_CENTRE};
    double width = cop_text_measure(label, style.font);
    style.upright = axis == COP_AXIS_ROWS && width > COP_STRIP_WIDTH;
    if (width + 2 <= cop_span_length(along))
        cop_display_list_add_text(
            list, label, cop_point_on_axis(axis, cop_span_middle(along), cop_span_middle(across)),
            style);
}

void cop_draw_clusters(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    const CopCut *cut = scene->cuts[axis];
    const CopRuler *ruler = &scene->layout.rulers[axis];
    CopSpan strip = scene->layout.bands[axis].clusters;
    if (cop_span_length(strip) == 0)
        return;
    strip.to = strip.from + COP_STRIP_WIDTH;
    if (cut->count == 1) {
        cop_display_list_add_box(list, cop_rect_on_axis(axis, ruler->points, strip), 0,
                                 list->theme.faint);
        return;
    }

    double cells_end = scene->layout.rulers[cop_axis_other(axis)].points.to;
    double pixel = 1 / list->resolution, previous_size = 0;
    gint64 end = (gint64)ceil(ruler->positions.to);
    for (gint64 position = (gint64)ruler->positions.from; position < end;) {
        const CopCluster *cluster = cop_cut_find(cut, position);
        gint64 next = MAX(cluster->first + cluster->size,
                          position + (gint64)(pixel / cop_ruler_cell_size(ruler)));
        CopSpan along = cop_span_intersect(
            cop_ruler_to_points(ruler, (double)position, (double)next), ruler->points);
        cop_display_list_add_box(list, cop_rect_on_axis(axis, along, strip), 0, cluster->colour);
        add_label(list, cluster, axis, along, strip);
        if (previous_size > 0) {
            CopSpan gap = {along.from - (previous_size >= MIN_PARTED_SIZE),
                           along.from + (cop_span_length(along) >= MIN_PARTED_SIZE)};
            cop_display_list_add_box(list,
                                     cop_rect_on_axis(axis, gap, (CopSpan){strip.from, cells_end}),
                                     0, list->theme.background);
        }
        previous_size = cop_span_length(along);
        position = next;
    }
}

static void add_handle(CopDisplayList *list, const CopScene *scene, CopAxis axis, double across)
{
    gint64 count = scene->cuts[axis]->count;
    g_autofree char *label = count > 1 ? g_strdup_printf("%" G_GINT64_FORMAT " clusters", count)
                                       : g_strdup("Drag to cut");
    double length = cop_text_measure(label, HANDLE_FONT) + 2 * HANDLE_PADDING;
    CopSpan points = scene->layout.rulers[axis].points;
    CopSpan along = {points.to - length, points.to};
    CopSpan thickness = {across - HANDLE_HEIGHT / 2.0, across + HANDLE_HEIGHT / 2.0};
    cop_display_list_add_box(list, cop_rect_on_axis(axis, along, thickness), HANDLE_HEIGHT / 2.0,
                             list->theme.accent);
    cop_display_list_add_text(list, label, cop_point_on_axis(axis, cop_span_middle(along), across),
                              (CopTextStyle){.font = HANDLE_FONT,
                                             .colour = cop_colour_for_text_on(list->theme.accent),
                                             .align = COP_ALIGN_CENTRE,
                                             .upright = axis == COP_AXIS_ROWS});
}

void cop_draw_cut_line(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    if (!scene->is_interactive && scene->cuts[axis]->count == 1)
        return;
    CopSpan points = scene->layout.rulers[axis].points;
    double across = cop_scene_get_cut_line(scene, axis);
    CopPen pen = {scene->is_interactive ? list->theme.accent : list->theme.dim_text, 1, TRUE};
    cop_display_list_add_line(list, cop_point_on_axis(axis, points.from, across),
                              cop_point_on_axis(axis, points.to - 1, across), pen);
    if (scene->is_interactive)
        add_handle(list, scene, axis, across);
}
