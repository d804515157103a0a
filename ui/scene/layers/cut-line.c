/* The line that cuts a tree, and its handle. */
#include "ui/scene/layers/layers.h"

#define HANDLE_FONT ((CopFont){10, TRUE})
#define HANDLE_HEIGHT 16
#define HANDLE_PADDING 7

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
    /* In the margin the line is at no true height; it is there only to be dragged. */
    if (!scene->is_interactive && scene->cut_heights[axis] > cop_scene_get_top(scene, axis))
        return;
    CopSpan points = scene->layout.rulers[axis].points;
    double across = cop_scene_get_cut_line(scene, axis);
    CopPen pen = {scene->is_interactive ? list->theme.accent : list->theme.dim_text, 1, TRUE};
    cop_display_list_add_line(list, cop_point_on_axis(axis, points.from, across),
                              cop_point_on_axis(axis, points.to - 1, across), pen);
    if (scene->is_interactive)
        add_handle(list, scene, axis, across);
}
