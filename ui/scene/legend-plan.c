#include "ui/scene/legend-plan.h"

#define LINE_HEIGHT 15
#define HEADING_HEIGHT 18
#define SECTION_GAP 12
#define BAR_HEIGHT 100
#define TRACK_BAR_HEIGHT 48

typedef struct {
    GArray *entries;
    CopRect first;
    int column, max_columns;
    double used; /* of this column */
} Flow;

static gboolean is_in_last_column(const Flow *flow)
{
    return flow->column + 1 >= flow->max_columns;
}

/* Moves on to the next column if that helps; returns whether `height` then fits. */
static gboolean make_room(Flow *flow, double height)
{
    if (flow->used + height > flow->first.height && flow->used > 0 && !is_in_last_column(flow)) {
        flow->column++;
        flow->used = 0;
    }
    return flow->used + height <= flow->first.height;
}

static void place(Flow *flow, CopLegendEntry entry, CopLegendKind kind, double height)
{
    CopRect first = flow->first;
    entry.kind = kind;
    entry.rect = (CopRect){first.x + flow->column * (first.width + COP_LEGEND_COLUMN_GAP),
                           first.y + flow->used, first.width, height};
    g_array_append_val(flow->entries, entry);
    flow->used += height;
}

static void add_track(Flow *flow, CopLegendEntry entry)
{
    guint count = entry.track->n_categories;
    double whole = HEADING_HEIGHT + (count > 0 ? count * LINE_HEIGHT : TRACK_BAR_HEIGHT);
    double least = count > 2 ? HEADING_HEIGHT + 2 * LINE_HEIGHT : whole;
    flow->used += SECTION_GAP;
    make_room(flow, whole <= flow->first.height ? whole : least);
    if (flow->used + least > flow->first.height)
        return;
    place(flow, entry, COP_LEGEND_HEADING, HEADING_HEIGHT);
    if (count == 0)
        place(flow, entry, COP_LEGEND_BAR, TRACK_BAR_HEIGHT);
    for (; entry.code < count; entry.code++) {
        make_room(flow, LINE_HEIGHT);
        gboolean is_last_line = is_in_last_column(flow) && !make_room(flow, 2 * LINE_HEIGHT);
        if (is_last_line && entry.code + 1 < count) {
            place(flow, entry, COP_LEGEND_MORE, LINE_HEIGHT);
            return;
        }
        place(flow, entry, COP_LEGEND_SWATCH, LINE_HEIGHT);
    }
}

GArray *cop_legend_plan(const CopHeatmap *heatmap, CopRect column, int max_columns, int *columns)
{
    Flow flow = {g_array_new(FALSE, FALSE, sizeof(CopLegendEntry)), column, 0, max_columns, 0};
    const CopLegendEntry cells = {.code = COP_SHADE_MISSING};
    place(&flow, cells, COP_LEGEND_HEADING, HEADING_HEIGHT);
    place(&flow, cells, COP_LEGEND_BAR,
          CLAMP(column.height - HEADING_HEIGHT, TRACK_BAR_HEIGHT, BAR_HEIGHT));
    if (!heatmap->is_of_distances && cop_matrix_get_stats(heatmap->matrix)->missing > 0) {
        flow.used += SECTION_GAP / 2.0;
        place(&flow, cells, COP_LEGEND_SWATCH, LINE_HEIGHT);
    }
    const CopAxis axes[] = {COP_AXIS_COLUMNS, COP_AXIS_ROWS};
    for (gsize i = 0; i < G_N_ELEMENTS(axes); i++) {
        const CopHeatmapAxis *side = &heatmap->axes[axes[i]];
        for (guint track = 0; track < side->n_tracks; track++)
            add_track(&flow, (CopLegendEntry){.track = side->tracks[track], .axis = axes[i]});
    }
    if (columns)
        *columns = flow.column + 1;
    return flow.entries;
}
