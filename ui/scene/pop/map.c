#include "ui/scene/pop/plot.h"

#include "core/memory.h"
#include "ui/scene/scatter-plot.h"

#define HEADING_HEIGHT 22
#define LEGEND_HEIGHT 20
#define PADDING 1.03
#define STRONGEST_TINT 0.36
#define REGION_TINT 0.34
#define POINT_SHRINKAGE 0.3 /* so that the cells show between the points */
#define SHOWN_LINKS 1000

typedef enum {
    INK_MERGED,
    INK_ALONE,
    INK_SHARED,
} Ink;

typedef struct {
    const CopPopPlot *plot;
    const CopReplay *replay;
    const CopPlotFrame *frame;
    CopDisplayList *list;
} Painter;

static CopColour colour_of(const CopDisplayList *list, Ink ink)
{
    gboolean is_dark = cop_colour_for_text_on(list->theme.background) != 0;
    if (ink == INK_SHARED)
        return is_dark ? 0xff9a3c : 0xd9480f;
    return cop_colour_mix(list->theme.background, list->theme.text, ink == INK_ALONE ? 0.9 : 0.38);
}

static CopColour tint_for(const CopDisplayList *list, double share)
{
    return cop_colour_mix(list->theme.background, list->theme.accent,
                          STRONGEST_TINT * share * share);
}

static CopColour region_colour(const CopDisplayList *list)
{
    return cop_colour_mix(list->theme.background, 0xf5a623, REGION_TINT);
}

static CopPoint locate(const CopPlotFrame *frame, CopPopPoint point)
{
    return (CopPoint){cop_plot_frame_to_point(frame, COP_CHART_X, point.x),
                      cop_plot_frame_to_point(frame, COP_CHART_Y, point.y)};
}

static CopRect locate_box(const CopPlotFrame *frame, CopSpan x, CopSpan y)
{
    CopPoint from = locate(frame, (CopPopPoint){x.from, y.to});
    CopPoint to = locate(frame, (CopPopPoint){x.to, y.from});
    return (CopRect){from.x, from.y, to.x - from.x, to.y - from.y};
}

static CopRect locate_cell(const Painter *painter, gint64 index)
{
    const CopPopCell *cell = &painter->replay->cells[index];
    return locate_box(painter->frame, (CopSpan){cell->left, cell->right},
                      (CopSpan){cell->bottom, cell->top});
}

/* What the core leaves of a cell's box is its share of the δ-regions. */
static void draw_tints(const Painter *painter)
{
    const CopReplay *replay = painter->replay;
    for (gint64 i = 0; i < replay->n_cells; i++) {
        CopColour tint =
            tint_for(painter->list, (double)replay->loads[i].held / replay->greatest_load);
        CopSpan core[2];
        cop_replay_get_core(replay, i, core);
        cop_display_list_add_box(painter->list, locate_cell(painter, i), 0,
                                 region_colour(painter->list));
        cop_display_list_add_box(painter->list, locate_box(painter->frame, core[0], core[1]), 0,
                                 tint);
    }
}

/* Thin boxes, which Cairo fills far faster than it strokes as many lines. */
static void draw_grid(const Painter *painter)
{
    CopDisplayList *list = painter->list;
    CopColour colour = cop_colour_mix(list->theme.background, list->theme.line, 0.5);
    double width = MAX(1 / list->resolution, 0.5);
    for (gint64 i = 0; i < painter->replay->n_cells; i++) {
        CopRect box = locate_cell(painter, i);
        double x = box.x - width / 2, y = box.y - width / 2;
        const CopRect sides[] = {{x, y, box.width + width, width},
                                 {x, y, width, box.height + width},
                                 {x, y + box.height, box.width + width, width},
                                 {x + box.width, y, width, box.height + width}};
        for (gsize side = 0; side < G_N_ELEMENTS(sides); side++)
            cop_display_list_add_box(list, sides[side], 0, colour);
    }
}

static void add_point(const Painter *painter, CopScatter *scatter, CopColouring *colouring,
                      CopPopPoint point, Ink ink)
{
    const double values[] = {point.x, point.y};
    for (int side = 0; side < 2; side++) {
        CopSpan span = painter->frame->axes[side].values;
        scatter->sides[side].places[scatter->count] =
            (float)((values[side] - span.from) / cop_span_length(span));
    }
    colouring->codes[scatter->count++] = ink;
}

/* The rows lie faintly beneath the clusters that they have merged into. */
static gboolean draw_points(const Painter *painter, GError **error)
{
    const CopReplay *replay = painter->replay;
    gint64 count = replay->record.point_count;
    g_autofree float *places = cop_new(float, 2 * count, error);
    g_autofree guint32 *codes = cop_new(guint32, count, error);
    if (!places || !codes)
        return FALSE;
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(CopColourKey));
    for (Ink ink = INK_MERGED; ink <= INK_SHARED; ink++)
        g_array_append_vals(keys, &(CopColourKey){.colour = colour_of(painter->list, ink)}, 1);
    CopColouring colouring = {.codes = codes, .keys = keys};
    CopScatter scatter = {.sides = {{.places = places}, {.places = places + count}}};
    CopScatterPlot plot = {&scatter, &colouring, .visible = {{0, 1}, {0, 1}},
                           .most_discs = painter->plot->most_discs, .shrinkage = POINT_SHRINKAGE};

    for (gint64 i = 0; replay->step > 0 && !replay->holds_rows && i < count; i++)
        add_point(painter, &scatter, &colouring, replay->record.points[i], INK_MERGED);
    if (!cop_scatter_draw_points(&plot, painter->list, painter->frame->area, error))
        return FALSE;
    scatter.count = 0;
    for (gint64 i = 0; i < count; i++)
        if (replay->members[i].cells > 0)
            add_point(painter, &scatter, &colouring, replay->members[i].point,
                      replay->members[i].cells > 1 ? INK_SHARED : INK_ALONE);
    return cop_scatter_draw_points(&plot, painter->list, painter->frame->area, error);
}

/* Under single linkage no point moves, so the latest links show the progress. */
static void draw_links(const Painter *painter)
{
    const CopPopRecord *record = &painter->replay->record;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(CopPoint));
    for (gint64 i = MAX(painter->replay->step - SHOWN_LINKS, 0); i < painter->replay->step; i++) {
        const CopPopMerge *merge = &record->merges[i];
        const CopPoint link[] = {locate(painter->frame, record->points[(gint64)merge->first]),
                                 locate(painter->frame, record->points[(gint64)merge->second]),
                                 {NAN, NAN}};
        g_array_append_vals(points, link, G_N_ELEMENTS(link));
    }
    cop_display_list_add_polyline(painter->list, (CopPoint *)points->data, points->len,
                                  (CopPen){painter->list->theme.accent, 1.3, FALSE});
}

static void draw_ring(CopDisplayList *list, CopPoint centre, double radius)
{
    CopPoint ring[25];
    for (gsize i = 0; i < G_N_ELEMENTS(ring); i++) {
        double angle = 2 * G_PI * (double)i / (G_N_ELEMENTS(ring) - 1);
        ring[i] = (CopPoint){centre.x + radius * cos(angle), centre.y + radius * sin(angle)};
    }
    cop_display_list_add_polyline(list, ring, G_N_ELEMENTS(ring),
                                  (CopPen){list->theme.accent, 2, FALSE});
}

/* Writes after a key of `width` at `at`, and moves past both. */
static void write_key(CopDisplayList *list, CopPoint *at, double width, const char *text)
{
    cop_display_list_add_text(list, text, (CopPoint){at->x + width + 5, at->y},
                              (CopTextStyle){.font = COP_TICK_FONT, .colour = list->theme.text});
    at->x += width + 5 + cop_text_measure(text, COP_TICK_FONT) + 14;
}

static void draw_legend(const CopReplay *replay, CopDisplayList *list, CopPoint at)
{
    for (int i = 0; i < 4; i++)
        cop_display_list_add_box(list, (CopRect){at.x + 7 * i, at.y - 5, 7, 10}, 0,
                                 tint_for(list, (i + 1) / 4.0));
    g_autofree char *load = g_strdup_printf("Load, up to %.0f", replay->greatest_load);
    write_key(list, &at, 28, load);
    cop_display_list_add_box(list, (CopRect){at.x, at.y - 5, 14, 10}, 0, region_colour(list));
    write_key(list, &at, 14, "δ-region");
    for (Ink ink = INK_ALONE; ink <= INK_SHARED; ink++) {
        cop_display_list_add_disc(list, (CopDisc){{at.x + 3, at.y}, colour_of(list, ink)},
                                  (CopDiscStyle){.radius = 3, .opacity = 1});
        write_key(list, &at, 6, ink == INK_ALONE ? "In one cell" : "In several");
    }
    if (replay->step > 0) {
        draw_ring(list, (CopPoint){at.x + 5, at.y}, 4);
        write_key(list, &at, 10, "Last merge");
    }
}

/* Both axes get one scale, so that the δ-regions are as wide as they are high. */
static void fit(const CopPopPlot *plot, CopPlotFrame *frame, CopRect room)
{
    CopSpan wanted[2];
    for (int side = 0; side < 2; side++) {
        CopSpan all = plot->replay->extent[side];
        double margin = (PADDING - 1) / 2 * cop_span_length(all);
        wanted[side] = cop_span_length(plot->visible[side]) > 0
                           ? plot->visible[side]
                           : (CopSpan){all.from - margin, all.to + margin};
    }
    frame->area = room;
    for (int pass = 0; pass < 2; pass++) {
        const double sizes[] = {MAX(frame->area.width, 1), MAX(frame->area.height, 1)};
        double unit =
            fmax(cop_span_length(wanted[0]) / sizes[0], cop_span_length(wanted[1]) / sizes[1]);
        for (int side = 0; side < 2; side++) {
            double middle = cop_span_middle(wanted[side]);
            double half =
                fmax((unit > 0 ? unit : 1 / sizes[1]) * sizes[side] / 2, fabs(middle) * 1e-12);
            frame->axes[side].values = (CopSpan){middle - half, middle + half};
        }
        if (pass == 0)
            cop_plot_frame_fit(frame, room);
    }
}

gboolean cop_pop_map_draw(const CopPopPlot *plot, CopDisplayList *list, CopRect room,
                          CopPlotFrame *frame, GError **error)
{
    const CopReplay *replay = plot->replay;
    g_autofree char *phase = cop_replay_describe_phase(replay);
    g_autofree char *note = cop_replay_describe_cells(replay);
    g_autofree char *across = cop_replay_describe_side(replay, 0);
    g_autofree char *up = cop_replay_describe_side(replay, 1);
    cop_draw_heading(list, plot->title ? plot->title : phase, note, (CopPoint){room.x, room.y},
                     room.width);
    cop_display_list_begin_clip(list, room);
    draw_legend(replay, list, (CopPoint){room.x, room.y + HEADING_HEIGHT + 6});
    cop_display_list_end_clip(list);
    room.y += HEADING_HEIGHT + LEGEND_HEIGHT;
    room.height -= HEADING_HEIGHT + LEGEND_HEIGHT;
    *frame = (CopPlotFrame){.axes = {{.title = across}, {.title = up}}};
    fit(plot, frame, room);
    cop_plot_frame_draw(frame, list, TRUE, TRUE);
    frame->axes[0].title = frame->axes[1].title = NULL;

    Painter painter = {plot, replay, frame, list};
    cop_display_list_begin_clip(list, frame->area);
    draw_tints(&painter);
    draw_grid(&painter);
    gboolean is_drawn = draw_points(&painter, error);
    if (replay->holds_rows)
        draw_links(&painter);
    if (replay->step > 0)
        draw_ring(list, locate(frame, replay->record.merges[replay->step - 1].point), 7);
    cop_display_list_end_clip(list);
    return is_drawn;
}
