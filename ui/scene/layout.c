#include "ui/scene/layout.h"

#define MARGIN 14
#define TREE_HEADROOM 14 /* where the cut line rests while there is no cut */
#define TICK_ROOM_BELOW 18
#define TICK_ROOM_BESIDE 38
#define LEGEND_GAP 20
#define MIN_LEGEND_WIDTH 64
#define MAX_TEXT_WIDTH 150
#define MAX_NAME_WIDTH 300
#define MIN_NAMED_CELL 8.5
#define MIN_CELLS_SIZE 16
#define MEASURED_NAMES 400

static double measure_names(const CopHeatmap *heatmap, CopAxis axis)
{
    gint64 length = heatmap->axes[axis].length, count = MIN(length, MEASURED_NAMES);
    double widest = 0;
    for (gint64 i = 0; i < count; i++) {
        g_autofree char *name = cop_heatmap_dup_name(heatmap, axis, (i + 1) * length / count - 1);
        widest = fmax(widest, cop_text_measure(name, COP_LABEL_FONT));
    }
    return MIN(ceil(widest) + 2, MAX_NAME_WIDTH);
}

CopTextWidths cop_layout_measure(const CopHeatmap *heatmap)
{
    CopTextWidths widths = {0};
    double legend =
        fmax(MIN_LEGEND_WIDTH, cop_text_measure(heatmap->value_title, COP_HEADING_FONT));
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        widths.names[axis] = measure_names(heatmap, axis);
        for (guint i = 0; i < heatmap->axes[axis].n_tracks; i++) {
            const CopTrack *track = heatmap->axes[axis].tracks[i];
            double heading =
                MIN(ceil(cop_text_measure(track->heading, COP_HEADING_FONT)), MAX_TEXT_WIDTH);
            widths.headings[axis] = fmax(widths.headings[axis], heading);
            legend = fmax(legend, heading);
            for (guint code = 0; code < track->n_categories; code++)
                legend =
                    fmax(legend, COP_SWATCH_SIZE + COP_LABEL_GAP +
                                     cop_text_measure(track->categories[code], COP_LABEL_FONT));
        }
    }
    widths.legend = MIN(ceil(legend) + 1, MAX_TEXT_WIDTH);
    return widths;
}

/* The room across an axis for the other axis's tick labels and track headings. */
static double room_for_labels(const CopLayoutRequest *request, CopAxis other, double for_ticks)
{
    const CopHeatmapAxis *side = &request->heatmap->axes[other];
    double headings = side->n_tracks > 0 ? request->widths.headings[other] + COP_LABEL_GAP : 0;
    return MAX(headings, side->dendrogram ? for_ticks : 0);
}

/* Places the bands before the cells, and returns where the cells start. */
static double place_bands(const CopLayoutRequest *request, CopAxis axis, double tree_depth,
                          CopBands *bands)
{
    const CopHeatmapAxis *side = &request->heatmap->axes[axis];
    double tree = side->dendrogram ? round(tree_depth) : 0;
    double clusters = request->has_cluster_strip[axis] ? COP_STRIP_WIDTH + COP_STRIP_GAP : 0;
    double tracks = side->n_tracks * (COP_STRIP_WIDTH + COP_STRIP_GAP);
    double needed = tree + (side->dendrogram ? COP_STRIP_GAP : 0) + clusters + tracks;
    double labels =
        axis == COP_AXIS_ROWS ? room_for_labels(request, COP_AXIS_COLUMNS, TICK_ROOM_BESIDE) : 0;
    double cells = MARGIN + MAX(needed, labels);
    bands->tree = (CopSpan){cells - needed, cells - needed + tree};
    bands->clusters = (CopSpan){cells - tracks - clusters, cells - tracks};
    bands->tracks = (CopSpan){cells - tracks, cells};
    return cells;
}

/* The room that follows the cells across an axis, when its names take `names`. */
static double room_after(const CopLayoutRequest *request, CopAxis axis, double names)
{
    double room = names > 0 ? COP_LABEL_GAP + names : 0;
    if (axis == COP_AXIS_ROWS)
        return room + LEGEND_GAP + request->widths.legend + MARGIN;
    return fmax(room, room_for_labels(request, COP_AXIS_ROWS, TICK_ROOM_BELOW)) + MARGIN;
}

static gboolean names_fit(const CopLayoutRequest *request, CopAxis axis, double size)
{
    return size / cop_span_length(request->visible[axis]) >= MIN_NAMED_CELL;
}

/* Sets how the columns' names lie under cells of this width, and returns the height they need. */
static double arrange_column_names(CopLayout *layout, const CopLayoutRequest *request, double width,
                                   double most)
{
    double widest = request->widths.names[COP_AXIS_COLUMNS];
    double cell = width / cop_span_length(request->visible[COP_AXIS_COLUMNS]);
    layout->has_level_names = cell >= widest + COP_LABEL_GAP;
    if (layout->has_level_names)
        return COP_STRIP_WIDTH;
    return names_fit(request, COP_AXIS_COLUMNS, width) ? MIN(widest, most) : 0;
}

static void finish(CopLayout *layout, const CopLayoutRequest *request, CopRect cells,
                   const double names[COP_N_AXES])
{
    layout->cells = cells;
    const CopSpan points[] = {{cells.y, cells.y + cells.height}, {cells.x, cells.x + cells.width}};
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        double start = points[cop_axis_other(axis)].to + COP_LABEL_GAP;
        layout->rulers[axis] = (CopRuler){request->visible[axis], points[axis]};
        layout->bands[axis].names = (CopSpan){start, start + names[axis]};
    }
    double right = points[COP_AXIS_COLUMNS].to +
                   room_after(request, COP_AXIS_ROWS, names[COP_AXIS_ROWS]) - MARGIN;
    layout->legend = (CopRect){right - request->widths.legend, cells.y, request->widths.legend,
                               layout->height - MARGIN - cells.y};
}

CopLayout cop_layout_fill(const CopLayoutRequest *request, double width, double height)
{
    const CopAxis rows = COP_AXIS_ROWS, columns = COP_AXIS_COLUMNS;
    CopLayout layout = {.width = width, .height = height};
    double x = place_bands(request, rows, CLAMP(0.16 * width, 50, 220), &layout.bands[rows]);
    double y = place_bands(request, columns, CLAMP(0.15 * height, 40, 160), &layout.bands[columns]);
    double names[] = {MIN(request->widths.names[rows], round(0.16 * width)),
                      MIN(request->widths.names[columns], round(0.2 * height))};

    /* Each axis's names take room from the other's cells, so the rows' are settled first. */
    if (!names_fit(request, rows, height - y - room_after(request, columns, names[columns])))
        names[rows] = 0;
    double cells_width = floor(width - x - room_after(request, rows, names[rows]));
    names[columns] = arrange_column_names(&layout, request, cells_width, names[columns]);
    double cells_height = floor(height - y - room_after(request, columns, names[columns]));

    CopRect cells = {x, y, MAX(cells_width, MIN_CELLS_SIZE), MAX(cells_height, MIN_CELLS_SIZE)};
    finish(&layout, request, cells, names);
    return layout;
}

static double natural_size(const CopLayoutRequest *request, CopAxis axis)
{
    const double cell = 13, smallest = 260, largest_named = 1300, unnamed = 720;
    double count = cop_span_length(request->visible[axis]);
    if (!names_fit(request, axis, largest_named))
        return unnamed;
    return count * floor(CLAMP(count * cell, smallest, largest_named) / count * 2) / 2;
}

CopLayout cop_layout_natural(const CopLayoutRequest *request)
{
    const CopAxis rows = COP_AXIS_ROWS, columns = COP_AXIS_COLUMNS;
    CopLayout layout = {0};
    CopRect cells = {
        place_bands(request, rows, 140, &layout.bands[rows]),
        place_bands(request, columns, 110, &layout.bands[columns]),
        ceil(natural_size(request, columns)),
        ceil(natural_size(request, rows)),
    };
    const double names[] = {
        names_fit(request, rows, cells.height) ? request->widths.names[rows] : 0,
        arrange_column_names(&layout, request, cells.width, INFINITY),
    };
    layout.width = cells.x + cells.width + room_after(request, rows, names[rows]);
    layout.height = cells.y + cells.height + room_after(request, columns, names[columns]);
    finish(&layout, request, cells, names);
    return layout;
}

double cop_layout_height_to_point(const CopLayout *layout, CopAxis axis, double top, double height)
{
    CopSpan band = layout->bands[axis].tree;
    double point = band.to - height / top * (cop_span_length(band) - TREE_HEADROOM);
    return CLAMP(point, band.from + TREE_HEADROOM / 3.0, band.to);
}

double cop_layout_point_to_height(const CopLayout *layout, CopAxis axis, double top, double point)
{
    CopSpan band = layout->bands[axis].tree;
    return MAX(band.to - point, 0) / (cop_span_length(band) - TREE_HEADROOM) * top;
}
