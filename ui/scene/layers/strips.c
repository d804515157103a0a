/* The coloured strips along an axis: its clusters and its annotation tracks. */
#include "ui/scene/layers/layers.h"

#define MIN_PARTED_SIZE 8 /* a gap would hide too much of a smaller cluster */

/* Neighbouring pixels that show the same thing. */
typedef struct {
    CopSpan points;
    gint64 position; /* the first of them */
} Run;

typedef struct {
    const CopScene *scene;
    CopAxis axis;
    const CopTrack *track; /* NULL for the clusters */
} Strip;

static gint64 kind_at(const Strip *strip, gint64 position)
{
    return strip->track ? strip->track->codes[position]
                        : cop_scene_find_cluster(strip->scene, strip->axis, position)->first;
}

/* Samples one block once for each pixel. */
static GArray *find_runs(const Strip *strip, const CopRuler *ruler, double resolution)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
    int pixels = (int)lround(cop_span_length(ruler->points) * resolution);
    gint64 last = (gint64)ceil(ruler->positions.to) - 1, previous = -1;
    for (int pixel = 0; pixel < pixels; pixel++) {
        double point = ruler->points.from + pixel / resolution;
        gint64 position = MIN((gint64)cop_ruler_to_position(ruler, point + 0.5 / resolution), last);
        gint64 kind = kind_at(strip, position);
        if (kind != previous)
            g_array_append_vals(runs, &(Run){{point, point}, position}, 1);
        g_array_index(runs, Run, runs->len - 1).points.to = point + 1 / resolution;
        previous = kind;
    }
    return runs;
}

static void add_number(CopDisplayList *list, const CopCluster *cluster, CopAxis axis, CopSpan along,
                       CopSpan across)
{
    if (cop_span_length(along) < COP_STRIP_WIDTH)
        return;
    g_autofree char *label = cluster->label > 0
                                 ? g_strdup_printf("%" G_GINT64_FORMAT, cluster->label)
                                 : g_strdup("Noise");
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

/* Thin lines across the cells part clusters that are whole, where no real gaps do. */
static void add_partings(CopDisplayList *list, const Strip *strip, const GArray *runs, double from)
{
    const CopLayout *layout = &strip->scene->layout;
    CopSpan across = {from, layout->rulers[cop_axis_other(strip->axis)].points.to};
    for (guint i = 1; i < runs->len; i++) {
        CopSpan before = g_array_index(runs, Run, i - 1).points;
        CopSpan after = g_array_index(runs, Run, i).points;
        CopSpan gap = {after.from - (cop_span_length(before) >= MIN_PARTED_SIZE),
                       after.from + (cop_span_length(after) >= MIN_PARTED_SIZE)};
        cop_display_list_add_box(list, cop_rect_on_axis(strip->axis, gap, across), 0,
                                 list->theme.background);
    }
}

static void add_clusters(CopDisplayList *list, const Strip *strip, const CopRuler *ruler,
                         CopSpan across)
{
    const CopScene *scene = strip->scene;
    CopAxis axis = strip->axis;
    if (!cop_cut_is_telling(scene->cuts[axis])) {
        cop_display_list_add_box(list, cop_rect_on_axis(axis, ruler->points, across), 0,
                                 list->theme.faint);
        return;
    }
    g_autoptr(GArray) runs = find_runs(strip, ruler, list->resolution);
    for (guint i = 0; i < runs->len; i++) {
        Run run = g_array_index(runs, Run, i);
        const CopCluster *cluster = cop_scene_find_cluster(scene, axis, run.position);
        cop_display_list_add_box(list, cop_rect_on_axis(axis, run.points, across), 0,
                                 cluster->colour);
        add_number(list, cluster, axis, run.points, across);
    }
    if (scene->heatmap->axes[axis].is_in_own_order)
        add_partings(list, strip, runs, across.from);
}

void cop_draw_clusters(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    const CopBlocks *blocks = &scene->layout.blocks[axis];
    CopSpan band = scene->layout.bands[axis].clusters;
    for (guint block = 0; block < blocks->count && cop_span_length(band) > 0; block++)
        add_clusters(list, &(Strip){scene, axis, NULL}, &blocks->rulers[block],
                     (CopSpan){band.from, band.from + COP_STRIP_WIDTH});
}

/* As an image, because a box for each shade would show its seams in a PDF. */
static void add_numbers(CopDisplayList *list, const Strip *strip, const CopRuler *ruler,
                        CopSpan across)
{
    gint64 first = (gint64)ruler->positions.from, end = (gint64)ceil(ruler->positions.to);
    gboolean is_rows = strip->axis == COP_AXIS_ROWS;
    int count = (int)(end - first);
    CopSpan all = cop_ruler_to_points(ruler, (double)first, (double)end);
    cop_display_list_add_image(
        list, (CopImage){.tile = {strip->track->codes + first, 1, is_rows ? count : 1,
                                  is_rows ? 1 : count},
                         .colours = strip->track->colours,
                         .box = cop_rect_on_axis(strip->axis, all, across),
                         .clip = cop_rect_on_axis(strip->axis, ruler->points, across)});
}

static void add_categories(CopDisplayList *list, const Strip *strip, const CopRuler *ruler,
                           CopSpan across)
{
    g_autoptr(GArray) runs = find_runs(strip, ruler, list->resolution);
    for (guint i = 0; i < runs->len; i++) {
        Run run = g_array_index(runs, Run, i);
        guint8 code = strip->track->codes[run.position];
        if (code != COP_NO_CATEGORY)
            cop_display_list_add_box(list, cop_rect_on_axis(strip->axis, run.points, across), 0,
                                     strip->track->colours[code]);
    }
}

void cop_draw_tracks(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    const CopHeatmapAxis *side = &scene->heatmap->axes[axis];
    const CopBlocks *blocks = &scene->layout.blocks[axis];
    CopSpan points = scene->layout.rulers[axis].points;
    gboolean is_below = axis == COP_AXIS_ROWS;
    double heading_at = is_below ? points.to + COP_LABEL_GAP : points.from - COP_LABEL_GAP;
    CopTextStyle style = {.font = COP_HEADING_FONT,
                          .colour = list->theme.text,
                          .align = COP_ALIGN_END,
                          .upright = is_below,
                          .max_width = scene->request.widths.headings[axis]};
    for (guint i = 0; i < side->n_tracks; i++) {
        const Strip strip = {scene, axis, side->tracks[i]};
        double from = scene->layout.bands[axis].tracks.from + i * (COP_STRIP_WIDTH + COP_STRIP_GAP);
        CopSpan across = {from, from + COP_STRIP_WIDTH};
        for (const CopRuler *ruler = blocks->rulers; ruler < blocks->rulers + blocks->count;
             ruler++)
            if (cop_span_length(ruler->points) > 0)
                (strip.track->n_categories > 0 ? add_categories : add_numbers)(list, &strip, ruler,
                                                                               across);
        cop_display_list_add_text(list, strip.track->heading,
                                  cop_point_on_axis(axis, heading_at, cop_span_middle(across)),
                                  style);
    }
}
