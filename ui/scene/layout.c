#include "ui/scene/layout.h"

#include "ui/scene/legend-plan.h"

#define ROWS COP_AXIS_ROWS
#define COLUMNS COP_AXIS_COLUMNS

#define MARGIN 14
#define TREE_HEADROOM 14 /* where the cut line rests while there is no cut */
#define TICK_ROOM_BELOW 18
#define TICK_ROOM_BESIDE 38
#define LEGEND_GAP 20
#define OVERVIEW_HEIGHT 96
#define MIN_NAMED_CELL 8.5
#define MIN_CELLS_SIZE 16

static gboolean has_tree(const CopLayoutRequest *request, CopAxis axis)
{
    return cop_heatmap_axis_get_tree(&request->heatmap->axes[axis]) != NULL;
}

/* The room across an axis for the other axis's tick labels and track headings. */
static double room_for_labels(const CopLayoutRequest *request, CopAxis other, double for_ticks)
{
    gboolean has_tracks = request->heatmap->axes[other].n_tracks > 0;
    double headings = has_tracks ? request->widths.headings[other] + COP_LABEL_GAP : 0;
    return MAX(headings, has_tree(request, other) ? for_ticks : 0);
}

/* Places the bands before the cells, and returns where the cells start. */
static double place_bands(CopLayout *layout, const CopLayoutRequest *request, CopAxis axis,
                          double tree_depth)
{
    gboolean is_level = axis == COLUMNS && layout->has_level_titles;
    double title = is_level ? COP_STRIP_WIDTH : request->widths.titles[axis];
    double titles = request->has_titles[axis] ? title + COP_LABEL_GAP : 0;
    double tree = has_tree(request, axis) ? round(tree_depth) : 0;
    double clusters = request->has_cluster_strip[axis] ? COP_STRIP_WIDTH + COP_STRIP_GAP : 0;
    double tracks = request->heatmap->axes[axis].n_tracks * (COP_STRIP_WIDTH + COP_STRIP_GAP);
    double needed = titles + tree + (tree > 0 ? COP_STRIP_GAP : 0) + clusters + tracks;
    double labels = axis == ROWS ? room_for_labels(request, COLUMNS, TICK_ROOM_BESIDE) : 0;
    double cells = MARGIN + MAX(needed, labels), start = cells - needed;
    CopBands *bands = &layout->bands[axis];
    bands->titles = (CopSpan){start, start + titles};
    bands->tree = (CopSpan){start + titles, start + titles + tree};
    bands->clusters = (CopSpan){cells - tracks - clusters, cells - tracks};
    bands->tracks = (CopSpan){cells - tracks, cells};
    return cells;
}

static double room_for_legend(const CopLayout *layout, const CopLayoutRequest *request)
{
    return layout->legend_columns * (request->widths.legend + COP_LEGEND_COLUMN_GAP) -
           COP_LEGEND_COLUMN_GAP;
}

/* The room that follows the cells across an axis, when its names take `names`. */
static double room_after(const CopLayout *layout, const CopLayoutRequest *request, CopAxis axis,
                         double names)
{
    double room = names > 0 ? COP_NAME_GAP + names : 0;
    if (axis == ROWS)
        return room + LEGEND_GAP + room_for_legend(layout, request) + MARGIN;
    return fmax(room, room_for_labels(request, ROWS, TICK_ROOM_BELOW)) + MARGIN;
}

static double cell_size(const CopLayoutRequest *request, CopAxis axis, double size)
{
    CopSpan visible = request->visible[axis];
    double gaps = cop_blocks_measure_gaps(&request->groups[axis], visible, size);
    return (size - gaps) / cop_span_length(visible);
}

/* What follows the cells: all the names, or leader lines to some, or nothing. */
typedef struct {
    double room;
    gboolean has_leaders;
} Names;

static Names arrange_names(CopLayout *layout, const CopLayoutRequest *request, CopAxis axis,
                           double size, double most)
{
    double widest = request->widths.names[axis], cell = cell_size(request, axis, size);
    double leaders = request->widths.leaders[axis];
    if (axis == COLUMNS) {
        layout->has_level_names = cell >= widest + COP_LABEL_GAP;
        if (layout->has_level_names)
            return (Names){COP_STRIP_WIDTH, FALSE};
    }
    if (cell >= MIN_NAMED_CELL)
        return (Names){MIN(widest, most), FALSE};
    return (Names){leaders > 0 ? COP_LEADER_LENGTH + MIN(leaders, most) : 0, TRUE};
}

/* The legend starts level with the cells if it then fits in one column, and else at the top. */
static void arrange_legend(CopLayout *layout, const CopLayoutRequest *request, double cells_top,
                           double most)
{
    gboolean has_overview = request->has_overview && layout->height > 4 * OVERVIEW_HEIGHT;
    double bottom = layout->height - MARGIN - (has_overview ? OVERVIEW_HEIGHT + MARGIN : 0);
    int max_columns = (int)CLAMP(most / (request->widths.legend + COP_LEGEND_COLUMN_GAP), 1, 100);
    layout->overview.height = has_overview ? OVERVIEW_HEIGHT : 0;
    layout->legend = (CopRect){0, cells_top, request->widths.legend, bottom - cells_top};
    g_array_unref(cop_legend_plan(request->heatmap, layout->legend, 2, &layout->legend_columns));
    if (layout->legend_columns == 1)
        return;
    layout->legend.y = MARGIN;
    layout->legend.height = bottom - MARGIN;
    g_array_unref(
        cop_legend_plan(request->heatmap, layout->legend, max_columns, &layout->legend_columns));
}

static void finish(CopLayout *layout, const CopLayoutRequest *request, CopRect cells,
                   const Names names[COP_N_AXES])
{
    layout->cells = cells;
    const CopSpan points[] = {{cells.y, cells.y + cells.height}, {cells.x, cells.x + cells.width}};
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        double start = points[cop_axis_other(axis)].to + COP_NAME_GAP;
        CopBands *bands = &layout->bands[axis];
        bands->names = bands->leaders = (CopSpan){start, start};
        (names[axis].has_leaders ? &bands->leaders : &bands->names)->to += names[axis].room;
        layout->rulers[axis] = (CopRuler){request->visible[axis], points[axis]};
        cop_blocks_arrange(&layout->blocks[axis], &request->groups[axis], layout->rulers[axis]);
    }
    double right =
        points[COLUMNS].to + room_after(layout, request, ROWS, names[ROWS].room) - MARGIN;
    layout->legend.x = right - room_for_legend(layout, request);
    if (layout->overview.height > 0)
        layout->overview = (CopRect){layout->legend.x, layout->height - MARGIN - OVERVIEW_HEIGHT,
                                     layout->legend.width, OVERVIEW_HEIGHT};
}

CopLayout cop_layout_fill(const CopLayoutRequest *request, double width, double height)
{
    CopLayout layout = {.width = width, .height = height};
    double x = place_bands(&layout, request, ROWS, CLAMP(0.16 * width, 50, 220));
    layout.has_level_titles =
        request->widths.level_titles <= 0.8 * width - x - request->widths.legend;
    double y = place_bands(&layout, request, COLUMNS, CLAMP(0.15 * height, 40, 160));
    arrange_legend(&layout, request, y, (request->has_overview ? 0.26 : 0.4) * width);

    /* Each axis's names take room from the other's cells, so the rows' are settled first. */
    double most_below = round(0.2 * height);
    double below =
        room_after(&layout, request, COLUMNS, MIN(request->widths.names[COLUMNS], most_below));
    Names names[COP_N_AXES];
    names[ROWS] = arrange_names(&layout, request, ROWS, height - y - below, round(0.2 * width));
    double cells_width = floor(width - x - room_after(&layout, request, ROWS, names[ROWS].room));
    names[COLUMNS] = arrange_names(&layout, request, COLUMNS, cells_width, most_below);
    double cells_height =
        floor(height - y - room_after(&layout, request, COLUMNS, names[COLUMNS].room));

    CopRect cells = {x, y, MAX(cells_width, MIN_CELLS_SIZE), MAX(cells_height, MIN_CELLS_SIZE)};
    finish(&layout, request, cells, names);
    return layout;
}

static double natural_size(const CopLayoutRequest *request, CopAxis axis)
{
    const double smallest = 260, largest_named = 1300, unnamed = 720, largest_labelled = 4000;
    const CopHeatmap *heatmap = request->heatmap;
    double count = cop_span_length(request->visible[axis]), cell = COP_LABEL_SPACING;
    if (cell_size(request, axis, largest_named) < MIN_NAMED_CELL) {
        double labels = (double)cop_index_set_count(heatmap->axes[axis].labelled);
        return CLAMP(labels * COP_LABEL_SPACING, unnamed, largest_labelled);
    }
    gboolean has_values = g_str_equal(cop_heatmap_option(heatmap->options, "cell-values"), "yes");
    if (has_values)
        cell = axis == ROWS ? COP_VALUE_HEIGHT + 1 : COP_VALUE_WIDTH + 2;
    double size = CLAMP(count * cell, smallest, has_values ? largest_labelled : largest_named);
    size = count * floor(size / count * 2) / 2;
    return ceil(size +
                cop_blocks_measure_gaps(&request->groups[axis], request->visible[axis], 2 * size));
}

CopLayout cop_layout_natural(const CopLayoutRequest *request)
{
    CopRect cells = {.width = natural_size(request, COLUMNS),
                     .height = natural_size(request, ROWS)};
    CopLayout layout = {.has_level_titles = request->widths.level_titles <= cells.width};
    cells.x = place_bands(&layout, request, ROWS, 140);
    cells.y = place_bands(&layout, request, COLUMNS, 110);
    Names names[COP_N_AXES];
    names[ROWS] = arrange_names(&layout, request, ROWS, cells.height, INFINITY);
    names[COLUMNS] = arrange_names(&layout, request, COLUMNS, cells.width, INFINITY);
    layout.height =
        cells.y + cells.height + room_after(&layout, request, COLUMNS, names[COLUMNS].room);
    arrange_legend(&layout, request, cells.y, INFINITY);
    layout.width = cells.x + cells.width + room_after(&layout, request, ROWS, names[ROWS].room);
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
