/* The selection: a bar beside the cells, a tint behind its branch and names, and frames. */
#include "ui/scene/layers/layers.h"

#define BAR_WIDTH 4
#define MIN_MARK 2
#define MIN_FRAMED 4
#define MAX_FRAMES 200
#define TINT 0.2

/* Returns the points of the runs in view, as CopSpan. Runs within a pixel of each other merge. */
static GArray *find_marks(const CopScene *scene, CopAxis axis, double pixel)
{
    const CopMarks *marks = &scene->marks[axis];
    const CopBlocks *blocks = &scene->layout.blocks[axis];
    CopSpan visible = scene->request.visible[axis];
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(CopSpan));
    for (guint i = cop_marks_find_run(marks, visible.from); i < marks->runs->len;) {
        CopSpan run = g_array_index(marks->runs, CopSpan, i);
        if (run.from >= visible.to)
            break;
        CopSpan points = cop_blocks_to_points(blocks, run.from, run.to);
        g_array_append_val(spans, points);
        i = cop_marks_find_run(marks, run.to + pixel / blocks->cell_size * 0.99);
    }
    return spans;
}

void cop_draw_selection(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    const CopBands *bands = &scene->layout.bands[axis];
    CopColour tint = cop_colour_mix(list->theme.background, list->theme.accent, TINT);
    double edge = bands->names.from - COP_NAME_GAP + 1;
    g_autoptr(GArray) spans = find_marks(scene, axis, 1 / list->resolution);
    for (guint i = 0; i < spans->len; i++) {
        CopSpan along = g_array_index(spans, CopSpan, i);
        if (cop_span_length(bands->names) > 0)
            cop_display_list_add_box(
                list, cop_rect_on_axis(axis, along, (CopSpan){edge, bands->names.to + 2}), 0, tint);
        double growth = MAX(MIN_MARK - cop_span_length(along), 0) / 2;
        along = (CopSpan){along.from - growth, along.to + growth};
        cop_display_list_add_box(list,
                                 cop_rect_on_axis(axis, along, (CopSpan){edge, edge + BAR_WIDTH}),
                                 0, list->theme.accent);
    }

    gint64 branch = scene->marks[axis].branch;
    if (branch >= 0 && spans->len == 1) {
        const CopNode *node = &cop_scene_get_tree(scene, axis)->nodes[branch];
        CopSpan across = {cop_scene_height_to_point(scene, axis, node->ceiling) - BAR_WIDTH,
                          bands->tree.to};
        cop_display_list_add_box(
            list, cop_rect_on_axis(axis, g_array_index(spans, CopSpan, 0), across), 0, tint);
    }
}

void cop_draw_frame(CopDisplayList *list, CopRect rect, double width, CopColour colour)
{
    const CopRect sides[] = {
        {rect.x - width, rect.y - width, rect.width + 2 * width, width},
        {rect.x - width, rect.y + rect.height, rect.width + 2 * width, width},
        {rect.x - width, rect.y, width, rect.height},
        {rect.x + rect.width, rect.y, width, rect.height},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(sides); i++)
        cop_display_list_add_box(list, sides[i], 0, colour);
}

/* The marks that are large enough for a frame; an axis with nothing selected counts whole. */
static GArray *find_framed(const CopScene *scene, CopAxis axis, double pixel)
{
    GArray *spans = find_marks(scene, axis, pixel);
    if (scene->marks[axis].runs->len == 0)
        g_array_append_val(spans, scene->layout.rulers[axis].points);
    for (guint i = spans->len; i-- > 0;)
        if (cop_span_length(g_array_index(spans, CopSpan, i)) < MIN_FRAMED)
            g_array_remove_index_fast(spans, i);
    return spans;
}

void cop_draw_selection_frames(CopDisplayList *list, const CopScene *scene)
{
    if (scene->marks[COP_AXIS_ROWS].runs->len + scene->marks[COP_AXIS_COLUMNS].runs->len == 0)
        return;
    g_autoptr(GArray) rows = find_framed(scene, COP_AXIS_ROWS, 1 / list->resolution);
    g_autoptr(GArray) columns = find_framed(scene, COP_AXIS_COLUMNS, 1 / list->resolution);
    for (guint i = 0; i < rows->len * columns->len && rows->len * columns->len <= MAX_FRAMES; i++) {
        CopRect rect =
            cop_rect_on_axis(COP_AXIS_ROWS, g_array_index(rows, CopSpan, i / columns->len),
                             g_array_index(columns, CopSpan, i % columns->len));
        /* Black inside white shows on every colour of a map. */
        cop_draw_frame(list, rect, 2, 0xffffff);
        cop_draw_frame(list, rect, 1, 0x000000);
    }
}
