#include "ui/scene/plot-frame.h"

#define TICK_LENGTH 4
#define GAP 4
#define LINE_HEIGHT 13
#define TITLE_ROOM 19
#define LEAST_Y_LABEL 22 /* so that the axes of most panels line up */
#define X_TICK_SPACING 52
#define Y_TICK_SPACING 30
#define MOST_NAME_LENGTH 90
#define MEASURED_NAMES 40

static double warp(const CopPlotAxis *axis, double value)
{
    return axis->style == COP_TICKS_LOG ? log(value) : value;
}

double cop_plot_frame_to_point(const CopPlotFrame *frame, CopChartDirection direction, double value)
{
    const CopPlotAxis *axis = &frame->axes[direction];
    double from = warp(axis, axis->values.from), to = warp(axis, axis->values.to);
    double share = (warp(axis, value) / 2 - from / 2) / (to / 2 - from / 2);
    /* Cairo's fixed-point coordinates wrap around far outside. */
    share = isfinite(share) ? CLAMP(share, -100, 100) : NAN;
    return direction == COP_CHART_X ? frame->area.x + share * frame->area.width
                                    : frame->area.y + (1 - share) * frame->area.height;
}

double cop_plot_frame_to_value(const CopPlotFrame *frame, CopChartDirection direction, double point)
{
    const CopPlotAxis *axis = &frame->axes[direction];
    double share = direction == COP_CHART_X ? (point - frame->area.x) / frame->area.width
                                            : 1 - (point - frame->area.y) / frame->area.height;
    double warped =
        warp(axis, axis->values.from) * (1 - share) + warp(axis, axis->values.to) * share;
    return axis->style == COP_TICKS_LOG ? exp(warped) : warped;
}

static gboolean has_names(const CopPlotAxis *axis)
{
    return axis->names && axis->names->len > 0;
}

static GArray *list_ticks(const CopPlotFrame *frame, CopChartDirection direction)
{
    const CopPlotAxis *axis = &frame->axes[direction];
    if (has_names(axis))
        return g_array_ref((GArray *)axis->names);
    double steps = direction == COP_CHART_X ? frame->area.width / X_TICK_SPACING
                                            : frame->area.height / Y_TICK_SPACING;
    return cop_ticks_new(axis->values, axis->style, (int)CLAMP(steps, 4, 10));
}

static double measure_ticks(const CopPlotFrame *frame, CopChartDirection direction)
{
    g_autoptr(GArray) ticks = list_ticks(frame, direction);
    double widest = 0;
    for (guint i = 0; i < ticks->len; i += 1 + ticks->len / MEASURED_NAMES)
        widest = fmax(widest,
                      cop_text_measure(g_array_index(ticks, CopChartMark, i).text, COP_TICK_FONT));
    return MIN(ceil(widest) + 1, MOST_NAME_LENGTH);
}

static double room_for_title(const CopPlotAxis *axis)
{
    return axis->title ? TITLE_ROOM : 0;
}

void cop_plot_frame_fit(CopPlotFrame *frame, CopRect room)
{
    const CopPlotAxis *x = &frame->axes[COP_CHART_X], *y = &frame->axes[COP_CHART_Y];
    frame->area = room;
    double widest = has_names(x) ? measure_ticks(frame, COP_CHART_X) : 0;
    frame->has_upright_names =
        widest > 2 * LINE_HEIGHT && (widest + GAP) * x->names->len > 0.85 * room.width;
    double names = frame->has_upright_names ? MIN(widest, 0.35 * room.height) : LINE_HEIGHT;
    frame->area.height =
        MAX(floor(room.height - TICK_LENGTH - GAP - names - room_for_title(x)), LINE_HEIGHT);
    double left = fmax(measure_ticks(frame, COP_CHART_Y), LEAST_Y_LABEL) + TICK_LENGTH + GAP +
                  room_for_title(y);
    frame->area.x = round(room.x + left);
    frame->area.y = round(room.y);
    frame->area.width = MAX(floor(room.width - left), LINE_HEIGHT);
    frame->label_room = (CopPoint){left - TICK_LENGTH - GAP - room_for_title(y), names};
}

static void draw_x_axis(const CopPlotFrame *frame, CopDisplayList *list, gboolean has_labels)
{
    g_autoptr(GArray) ticks = list_ticks(frame, COP_CHART_X);
    gboolean is_upright = frame->has_upright_names;
    double bottom = frame->area.y + frame->area.height, free_from = -INFINITY;
    double top = bottom + TICK_LENGTH + GAP;
    CopTextStyle style = {COP_TICK_FONT, list->theme.text,
                          is_upright ? COP_ALIGN_END : COP_ALIGN_CENTRE, is_upright,
                          is_upright ? frame->label_room.y : MOST_NAME_LENGTH};
    for (guint i = 0; i < ticks->len; i++) {
        const CopChartMark *tick = &g_array_index(ticks, CopChartMark, i);
        double x = cop_plot_frame_to_point(frame, COP_CHART_X, tick->value);
        if (x < free_from)
            continue;
        double half = is_upright ? 0.45 * LINE_HEIGHT
                                 : (cop_text_measure(tick->text, COP_TICK_FONT) + GAP) / 2;
        if (x - half < free_from || x + half > list->width + GAP)
            continue;
        free_from = x + half;
        cop_display_list_add_line(list, (CopPoint){x, bottom + 1},
                                  (CopPoint){x, bottom + TICK_LENGTH},
                                  (CopPen){list->theme.line, 1, FALSE});
        if (has_labels)
            cop_display_list_add_text(list, tick->text,
                                      (CopPoint){x, is_upright ? top : top + LINE_HEIGHT / 2.0 - 1},
                                      style);
    }
}

static void draw_y_axis(const CopPlotFrame *frame, CopDisplayList *list, gboolean has_labels)
{
    g_autoptr(GArray) ticks = list_ticks(frame, COP_CHART_Y);
    double left = frame->area.x, last = INFINITY;
    CopTextStyle style = {COP_TICK_FONT, list->theme.text, COP_ALIGN_END, FALSE, MOST_NAME_LENGTH};
    for (guint i = 0; i < ticks->len; i++) {
        const CopChartMark *tick = &g_array_index(ticks, CopChartMark, i);
        double y = cop_plot_frame_to_point(frame, COP_CHART_Y, tick->value);
        if (last - y < 0.9 * LINE_HEIGHT)
            continue;
        last = y;
        if (frame->has_grid)
            cop_display_list_add_line(list, (CopPoint){left, y},
                                      (CopPoint){left + frame->area.width, y},
                                      (CopPen){list->theme.faint, 1, FALSE});
        cop_display_list_add_line(list, (CopPoint){left - TICK_LENGTH, y}, (CopPoint){left - 1, y},
                                  (CopPen){list->theme.line, 1, FALSE});
        if (has_labels)
            cop_display_list_add_text(list, tick->text, (CopPoint){left - TICK_LENGTH - GAP, y},
                                      style);
    }
}

static void draw_title(const CopPlotFrame *frame, CopDisplayList *list, CopChartDirection direction)
{
    CopRect area = frame->area;
    gboolean is_x = direction == COP_CHART_X;
    double away =
        TICK_LENGTH + GAP + (is_x ? frame->label_room.y : frame->label_room.x) + 0.65 * TITLE_ROOM;
    CopPoint anchor = is_x ? (CopPoint){area.x + area.width / 2, area.y + area.height + away}
                           : (CopPoint){area.x - away, area.y + area.height / 2};
    if (frame->axes[direction].title)
        cop_display_list_add_text(
            list, frame->axes[direction].title, anchor,
            (CopTextStyle){COP_AXIS_FONT, list->theme.text, COP_ALIGN_CENTRE, !is_x,
                           (is_x ? area.width : area.height) + 2 * LINE_HEIGHT});
}

void cop_plot_frame_draw(const CopPlotFrame *frame, CopDisplayList *list, gboolean has_x_labels,
                         gboolean has_y_labels)
{
    CopRect area = frame->area;
    draw_y_axis(frame, list, has_y_labels);
    draw_x_axis(frame, list, has_x_labels);
    CopPoint corner = {area.x - 0.5, area.y + area.height + 0.5};
    CopPen pen = {list->theme.line, 1, FALSE};
    cop_display_list_add_line(list, (CopPoint){corner.x, area.y}, corner, pen);
    cop_display_list_add_line(list, corner, (CopPoint){area.x + area.width, corner.y}, pen);
    if (has_x_labels)
        draw_title(frame, list, COP_CHART_X);
    if (has_y_labels)
        draw_title(frame, list, COP_CHART_Y);
}
