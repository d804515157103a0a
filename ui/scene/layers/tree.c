/* A dendrogram and its axis of heights. Branches thinner than a pixel are drawn as one line. */
#include "ui/scene/layers/layers.h"

#define TICK_LENGTH 3
#define TICK_GAP 4

typedef struct {
    CopDisplayList *list;
    const CopLayout *layout;
    CopAxis axis;
    const CopRuler *ruler;
    const CopHeatmapAxis *side;
    const CopDendrogram *dendrogram; /* the one drawn */
    const CopCut *cut;
    double top;
    double finest_leaves, finest_height; /* what a line's width stands for */
} Painter;

static CopPen pen_for(const Painter *painter, gint64 node)
{
    gint64 source = cop_heatmap_axis_get_source(painter->side, node);
    const CopCluster *cluster =
        cop_cut_find(painter->cut, painter->side->dendrogram->nodes[source].first);
    gboolean is_inside = painter->cut->count > 1 && source <= cluster->node;
    return (CopPen){is_inside ? cluster->colour : painter->list->theme.line, 1, FALSE};
}

static CopPoint locate(const Painter *painter, double position, double height)
{
    CopSpan points = painter->ruler->points;
    double along = cop_blocks_to_point(&painter->layout->blocks[painter->axis], position);
    return cop_point_on_axis(
        painter->axis, CLAMP(along, points.from + 0.5, points.to - 0.5),
        cop_layout_height_to_point(painter->layout, painter->axis, painter->top, height));
}

static void add_stem(const Painter *painter, double position, double from, double to, CopPen pen)
{
    if (cop_span_contains(painter->ruler->positions, position))
        cop_display_list_add_line(painter->list, locate(painter, position, from),
                                  locate(painter, position, to), pen);
}

static void add_bar(const Painter *painter, double from, double to, double height, CopPen pen)
{
    cop_display_list_add_line(painter->list, locate(painter, from, height),
                              locate(painter, to, height), pen);
}

/* Stands in for the merges from `start` down to `end`, which differ by less than a pixel. */
static void add_bridge(const Painter *painter, gint64 start, gint64 end)
{
    const CopNode *outer = &painter->dendrogram->nodes[start];
    const CopNode *inner = &painter->dendrogram->nodes[end];
    CopPen pen = pen_for(painter, start);
    add_bar(painter, outer->centre, inner->centre, outer->height, pen);
    add_stem(painter, inner->centre, outer->height, inner->height, pen);
    if (outer->first < inner->first)
        add_stem(painter, (double)inner->first - 0.5, outer->height, 0, pen);
    if (outer->first + outer->size > inner->first + inner->size)
        add_stem(painter, (double)(inner->first + inner->size) + 0.5, outer->height, 0, pen);
}

/* Draws one merge, and pushes the nodes to draw below it. */
static void add_node(const Painter *painter, gint64 index, GArray *stack)
{
    const CopNode *nodes = painter->dendrogram->nodes, *node = &nodes[index];
    CopSpan visible = painter->ruler->positions;
    if (node->size == 1 || cop_node_count_visible(node, visible) == 0)
        return;
    if (cop_heatmap_axis_get_source(painter->side, index) < 0) {
        g_array_append_val(stack, node->heavy);
        g_array_append_val(stack, node->light);
        return;
    }
    CopPen pen = pen_for(painter, index);
    if ((double)node->size <= 2 * painter->finest_leaves) {
        add_stem(painter, node->centre, node->height, 0, pen);
        return;
    }

    const CopNode *heavy = &nodes[node->heavy], *light = &nodes[node->light];
    add_bar(painter, heavy->centre, light->centre, node->height, pen);
    add_stem(painter, heavy->centre, node->height, heavy->height, pen_for(painter, node->heavy));
    add_stem(painter, light->centre, node->height, light->height, pen_for(painter, node->light));

    gint64 next = cop_dendrogram_skip(painter->dendrogram, node->heavy, visible,
                                      MIN(painter->finest_leaves, cop_span_length(visible)),
                                      painter->finest_height);
    if (next != node->heavy)
        add_bridge(painter, node->heavy, next);
    g_array_append_val(stack, next);
    g_array_append_val(stack, node->light);
}

void cop_draw_tree(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    Painter painter = {
        .list = list,
        .layout = &scene->layout,
        .axis = axis,
        .ruler = &scene->layout.rulers[axis],
        .side = &scene->heatmap->axes[axis],
        .dendrogram = cop_scene_get_tree(scene, axis),
        .cut = scene->cuts[axis],
    };
    painter.top = cop_scene_get_top(scene, axis);
    painter.finest_leaves = 1 / scene->layout.blocks[axis].cell_size;
    painter.finest_height = painter.top / cop_span_length(scene->layout.bands[axis].tree);

    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(gint64));
    gint64 root = cop_scene_find_enlarged_branch(scene, axis);
    if (root >= 0) {
        const CopNode *branch = &painter.dendrogram->nodes[root];
        add_stem(&painter, branch->centre, INFINITY, branch->height, pen_for(&painter, root));
    } else {
        root = cop_dendrogram_root(painter.dendrogram);
    }
    g_array_append_val(stack, root);
    while (stack->len > 0) {
        gint64 index = g_array_index(stack, gint64, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        add_node(&painter, index, stack);
    }
}

static double measure_widest_label(double step, double top)
{
    double widest = 0;
    for (int tick = 0; tick * step <= top; tick++) {
        g_autofree char *label = cop_format_number(tick * step, 3);
        widest = MAX(widest, cop_text_measure(label, COP_SMALL_FONT));
    }
    return widest;
}

/* Labels that stand side by side need more room the longer they are. */
static double choose_tick_step(double top, double length, gboolean is_side_by_side)
{
    double step = cop_round_step(top / length * (is_side_by_side ? 38 : 26));
    while (is_side_by_side && step > 0 && step <= top &&
           step / top * length < measure_widest_label(step, top) + 2 * TICK_GAP)
        step = cop_round_step(1.5 * step);
    return step;
}

/* The rows' axis lies below their tree, and the columns' to the left of theirs. */
void cop_draw_height_axis(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    const CopLayout *layout = &scene->layout;
    gboolean is_below = axis == COP_AXIS_ROWS;
    double top = cop_scene_get_top(scene, axis);
    double outward = is_below ? 1 : -1;
    CopSpan points = layout->rulers[axis].points;
    double base = (is_below ? points.to : points.from) + outward * TICK_GAP;
    double tip = base + outward * TICK_LENGTH;
    double step = choose_tick_step(top, cop_span_length(layout->bands[axis].tree), is_below);
    CopPen pen = {list->theme.dim_text, 1, FALSE};
    CopTextStyle style = {.font = COP_SMALL_FONT,
                          .colour = list->theme.dim_text,
                          .align = is_below ? COP_ALIGN_CENTRE : COP_ALIGN_END};

    cop_display_list_add_line(
        list, cop_point_on_axis(axis, base, cop_layout_height_to_point(layout, axis, top, top)),
        cop_point_on_axis(axis, base, layout->bands[axis].tree.to), pen);
    for (int tick = 0; tick * step <= top; tick++) {
        double across = cop_layout_height_to_point(layout, axis, top, tick * step);
        g_autofree char *label = cop_format_number(tick * step, 3);
        cop_display_list_add_line(list, cop_point_on_axis(axis, base, across),
                                  cop_point_on_axis(axis, tip, across), pen);
        cop_display_list_add_text(
            list, label, cop_point_on_axis(axis, tip + (is_below ? 8 : -3), across), style);
    }
}
