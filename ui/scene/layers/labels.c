/* What tells rows and columns apart: annotation tracks, names, and where the view is. */
#include "ui/scene/layers/layers.h"

#include "ui/scene/navigation.h"

#define SCROLL_MARK_WIDTH 3
#define MIN_SCROLL_MARK 16

/* Samples the track once for each pixel, and draws each run of one category as a box. */
static void add_track(CopDisplayList *list, const CopScene *scene, CopAxis axis,
                      const CopTrack *track, CopSpan across)
{
    const CopRuler *ruler = &scene->layout.rulers[axis];
    gint64 last = scene->heatmap->axes[axis].length - 1;
    int pixels = (int)lround(cop_span_length(ruler->points) * list->resolution);
    CopSpan run = {ruler->points.from, ruler->points.from};
    guint8 run_code = COP_NO_CATEGORY;
    for (int pixel = 0; pixel <= pixels; pixel++) {
        run.to = ruler->points.from + pixel / list->resolution;
        gint64 position = (gint64)cop_ruler_to_position(ruler, run.to + 0.5 / list->resolution);
        guint8 code = pixel < pixels ? track->codes[MIN(position, last)] : COP_NO_CATEGORY;
        if (code == run_code)
            continue;
        if (run_code != COP_NO_CATEGORY)
            cop_display_list_add_box(list, cop_rect_on_axis(axis, run, across), 0,
                                     track->colours[run_code]);
        run.from = run.to;
        run_code = code;
    }
}

void cop_draw_tracks(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    const CopHeatmapAxis *side = &scene->heatmap->axes[axis];
    CopSpan points = scene->layout.rulers[axis].points;
    gboolean is_below = axis == COP_AXIS_ROWS;
    double heading_at = is_below ? points.to + COP_LABEL_GAP : points.from - COP_LABEL_GAP;
    CopTextStyle style = {.font = COP_HEADING_FONT,
                          .colour = list->theme.text,
                          .align = COP_ALIGN_END,
                          .upright = is_below,
                          .max_width = scene->request.widths.headings[axis]};
    for (guint i = 0; i < side->n_tracks; i++) {
        double from = scene->layout.bands[axis].tracks.from + i * (COP_STRIP_WIDTH + COP_STRIP_GAP);
        CopSpan across = {from, from + COP_STRIP_WIDTH};
        add_track(list, scene, axis, side->tracks[i], across);
        cop_display_list_add_text(list, side->tracks[i]->heading,
                                  cop_point_on_axis(axis, heading_at, cop_span_middle(across)),
                                  style);
    }
}

void cop_draw_names(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    const CopRuler *ruler = &scene->layout.rulers[axis];
    CopSpan band = scene->layout.bands[axis].names;
    if (cop_span_length(band) == 0)
        return;

    /* Half-point sizes keep the font cache small while zooming. */
    double size = MIN(COP_LABEL_FONT.size, floor(cop_ruler_cell_size(ruler) * 1.9) / 2);
    CopTextStyle style = {.font = {size, FALSE},
                          .colour = list->theme.text,
                          .align = axis == COP_AXIS_ROWS ? COP_ALIGN_START : COP_ALIGN_END,
                          .upright = axis == COP_AXIS_COLUMNS,
                          .max_width = cop_span_length(band)};
    double across = band.from, needed = size;
    if (axis == COP_AXIS_COLUMNS && scene->layout.has_level_names) {
        style.align = COP_ALIGN_CENTRE;
        style.upright = FALSE;
        style.max_width = cop_ruler_cell_size(ruler);
        across = cop_span_middle(band);
        needed = scene->request.widths.names[axis];
    }
    for (gint64 position = (gint64)ruler->positions.from; (double)position < ruler->positions.to;
         position++) {
        CopSpan cell = cop_span_intersect(
            cop_ruler_to_points(ruler, (double)position, (double)position + 1), ruler->points);
        if (cop_span_length(cell) < needed)
            continue;
        g_autofree char *name = cop_heatmap_dup_name(scene->heatmap, axis, position);
        cop_display_list_add_text(list, name,
                                  cop_point_on_axis(axis, cop_span_middle(cell), across), style);
    }
}

/* A thin bar at the edge of the canvas, like a scroll bar's thumb. */
void cop_draw_scroll_mark(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    if (!cop_scene_is_zoomed(scene, axis))
        return;
    const CopRuler *ruler = &scene->layout.rulers[axis];
    double length = (double)scene->heatmap->axes[axis].length;
    double shown = cop_span_length(ruler->positions), room = cop_span_length(ruler->points);
    double size = MAX(room * shown / length, MIN_SCROLL_MARK);
    double from = ruler->points.from + (room - size) * ruler->positions.from / (length - shown);
    double edge = cop_point_across((CopPoint){list->width, list->height}, axis);
    CopSpan across = {edge - 2 * SCROLL_MARK_WIDTH - 1, edge - SCROLL_MARK_WIDTH - 1};
    double radius = SCROLL_MARK_WIDTH / 2.0;
    cop_display_list_add_box(list, cop_rect_on_axis(axis, ruler->points, across), radius,
                             list->theme.faint);
    cop_display_list_add_box(list, cop_rect_on_axis(axis, (CopSpan){from, from + size}, across),
                             radius, list->theme.dim_text);
}
