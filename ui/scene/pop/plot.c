#include "ui/scene/pop/plot.h"

#include "ui/scene/pop/growth.h"

#define GAP 18
#define HEADING_HEIGHT 22

static CopPoint locate(const CopPlotFrame *frame, CopPoint value)
{
    return (CopPoint){cop_plot_frame_to_point(frame, COP_CHART_X, value.x),
                      cop_plot_frame_to_point(frame, COP_CHART_Y, value.y)};
}

static void draw_branches(const GArray *branches, gboolean have_grown, const CopPlotFrame *frame,
                          CopDisplayList *list)
{
    CopColour colour = have_grown ? list->theme.accent : list->theme.faint;
    for (guint i = 0; i < branches->len; i++) {
        const CopTreeLine *branch = &g_array_index(branches, CopTreeLine, i);
        CopPoint from = locate(frame, branch->from), to = locate(frame, branch->to);
        CopRect line = {fmin(from.x, to.x) - 0.5, fmin(from.y, to.y) - 0.5, fabs(to.x - from.x) + 1,
                        fabs(to.y - from.y) + 1};
        if (branch->has_grown == have_grown)
            cop_display_list_add_box(list, line, 0, colour);
    }
}

static void draw_tree(const CopReplay *replay, CopDisplayList *list, CopRect room)
{
    g_autofree char *step = cop_replay_describe_step(replay);
    cop_draw_heading(list, "Dendrogram", step, (CopPoint){room.x, room.y}, room.width);
    room.y += HEADING_HEIGHT;
    room.height -= HEADING_HEIGHT;
    CopSpan heights = cop_growth_get_heights(replay);
    CopPlotFrame frame = {.axes = {{{0, (double)replay->dendrogram->leaves}, .title = "Leaves"},
                                   {heights, COP_TICKS_LOG, .title = "Distance"}}};
    cop_plot_frame_fit(&frame, room);
    cop_plot_frame_draw(&frame, list, TRUE, TRUE);
    g_autoptr(GArray) branches = cop_growth_trace(replay, frame.area.width, heights.from);
    draw_branches(branches, FALSE, &frame, list);
    draw_branches(branches, TRUE, &frame, list);
}

static void draw_merges(const CopPopPlot *plot, CopDisplayList *list, CopRect room)
{
    const CopReplay *replay = plot->replay;
    CopPlotFrame frame = cop_chart_draw(plot->merges, list, room, NULL);
    if (replay->step == 0)
        return;
    CopPoint now = {(double)replay->step, replay->record.merges[replay->step - 1].height};
    cop_display_list_add_disc(list, (CopDisc){locate(&frame, now), list->theme.background},
                              (CopDiscStyle){4, 1, {list->theme.accent, 2, FALSE}});
}

/* Takes `share` off the left or the top of `room`. */
static CopRect take(CopRect *room, gboolean is_across, double share)
{
    CopRect part = *room;
    if (is_across) {
        part.width = round(share * (room->width - GAP));
        room->x += part.width + GAP;
        room->width -= part.width + GAP;
    } else {
        part.height = round(share * (room->height - GAP / 2.0));
        room->y += part.height + GAP / 2.0;
        room->height -= part.height + GAP / 2.0;
    }
    return part;
}

/* The charts go to whichever side leaves the points the larger scale. */
static gboolean has_room_beside(const CopReplay *replay, CopRect room, double share)
{
    double width = cop_span_length(replay->extent[0]), height = cop_span_length(replay->extent[1]);
    double beside = fmin(share * room.width * height, (room.height - 80) * width);
    double below = fmin(room.width * height, (share * room.height - 80) * width);
    return room.width > room.height && beside >= below;
}

gboolean cop_pop_plot_draw(const CopPopPlot *plot, CopDisplayList *list, CopPlotFrame *frame,
                           GError **error)
{
    const double share = 0.64;
    const CopReplay *replay = plot->replay;
    CopRect rest = cop_display_list_get_room(list), map = rest;
    gboolean is_beside = has_room_beside(replay, rest, share);
    if (replay->dendrogram || plot->merges)
        map = take(&rest, is_beside, share);
    if (replay->dendrogram)
        draw_tree(replay, list, plot->merges ? take(&rest, !is_beside, 0.46) : rest);
    if (plot->merges)
        draw_merges(plot, list, rest);
    return cop_pop_map_draw(plot, list, map, frame, error);
}

GArray *cop_pop_costs_draw(const GPtrArray *charts, CopDisplayList *list)
{
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(CopPlotFrame));
    CopRect rest = cop_display_list_get_room(list);
    gboolean is_across = rest.width > 1.6 * rest.height;
    for (guint i = 0; i < charts->len; i++) {
        CopRect room = i + 1 < charts->len ? take(&rest, is_across, 1.0 / (charts->len - i)) : rest;
        CopPlotFrame frame = cop_chart_draw(charts->pdata[i], list, room, NULL);
        g_array_append_val(frames, frame);
    }
    return frames;
}
