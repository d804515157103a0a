#include "ui/tui/screens/tree.h"

#include "ui/tui/cutting.h"
#include "ui/tui/screens/screens.h"
#include "ui/tui/search.h"
#include "ui/tui/widgets/shades.h"

static CopAxis get_axis(TuiPane *pane)
{
    return ((TuiTree *)pane)->axis;
}

static const CopNode *get_node(TuiPane *pane, gint64 node)
{
    return &tui_tree_get_side(pane)->outline->dendrogram->nodes[node];
}

static gint64 count_across(TuiPane *pane)
{
    return ((TuiTree *)pane)->heatmap->axes[cop_axis_other(get_axis(pane))].length;
}

static void unfold(TuiPane *pane, int unused)
{
    tui_outline_set_open(tui_tree_get_side(pane)->outline, tui_tree_get_tip(pane), TRUE);
}

static void unfold_all(TuiPane *pane, int is_everything)
{
    TuiOutline *outline = tui_tree_get_side(pane)->outline;
    tui_outline_open_all(outline, is_everything ? outline->root : tui_tree_get_tip(pane));
}

static void fold(TuiPane *pane, int unused)
{
    TuiOutline *outline = tui_tree_get_side(pane)->outline;
    if (tui_tree_get_tip(pane) != outline->root)
        tui_outline_set_open(outline, outline->parents[tui_tree_get_tip(pane)], FALSE);
}

static void fit(TuiPane *pane, gint64 root)
{
    TuiTreeSide *side = tui_tree_get_side(pane);
    tui_outline_fit(side->outline, root, side->list.area.height);
}

static void show_whole(TuiPane *pane, int unused)
{
    fit(pane, cop_dendrogram_root(tui_tree_get_side(pane)->outline->dendrogram));
}

static void zoom_in(TuiPane *pane, int unused)
{
    if (get_node(pane, tui_tree_get_tip(pane))->size > 1)
        fit(pane, tui_tree_get_tip(pane));
}

static gboolean is_zoomed(TuiPane *pane)
{
    const TuiOutline *outline = tui_tree_get_side(pane)->outline;
    return outline->parents[outline->root] >= 0;
}

/* To a branch at least twice as large, so that a chain is climbed in a few steps. */
static void zoom_out(TuiPane *pane, int unused)
{
    const TuiOutline *outline = tui_tree_get_side(pane)->outline;
    gint64 root = outline->root;
    while (outline->parents[root] >= 0 &&
           get_node(pane, root)->size < 2 * get_node(pane, outline->root)->size)
        root = outline->parents[root];
    fit(pane, root);
}

static void fold_to_clusters(TuiPane *pane, int unused)
{
    tui_outline_open_cut(tui_tree_get_side(pane)->outline,
                         tui_picture_get_cut(pane, get_axis(pane))->count, TRUE);
}

static void step_cut(TuiPane *pane, int step)
{
    tui_cut_step(pane, get_axis(pane), step);
}

static void ask_for_cut(TuiPane *pane, int is_height)
{
    (is_height ? tui_cut_ask_height : tui_cut_ask_count)(pane, get_axis(pane));
}

static void list_members(TuiPane *pane, int unused)
{
    const CopHeatmapAxis *line = &((TuiTree *)pane)->heatmap->axes[get_axis(pane)];
    tui_show_cluster_of(pane, get_axis(pane), line->order[tui_tree_get_side(pane)->position]);
}

static void step_across(TuiPane *pane, int direction)
{
    TuiTreeSide *side = tui_tree_get_side(pane);
    gint64 step = MAX(count_across(pane) / ((TuiTree *)pane)->strips.width, 1);
    side->across = CLAMP(side->across + direction * step, 0, count_across(pane) - 1);
}

static gboolean has_both_trees(TuiPane *pane)
{
    return tui_entry_has_tree(pane->entry, cop_axis_other(get_axis(pane)));
}

static void swap_axes(TuiPane *pane, int unused)
{
    ((TuiTree *)pane)->axis = cop_axis_other(get_axis(pane));
}

static void toggle_scale(TuiPane *pane, int unused)
{
    TuiBranches *branches = &((TuiTree *)pane)->branches;
    branches->is_spread = !branches->is_spread;
    tui_app_say(pane->app, TUI_PLAIN, "Heights are on a %s scale.",
                branches->is_spread ? "square-root" : "linear");
}

static void find(TuiPane *pane, int direction)
{
    const CopHeatmapAxis *axes = ((TuiTree *)pane)->heatmap->axes;
    CopAxis axis = get_axis(pane), other = cop_axis_other(axis);
    TuiTreeSide *side = tui_tree_get_side(pane);
    if (!side->outline) /* the axes were swapped while the search ran */
        return;
    gint64 position = tui_search_step(pane, axis, axes[axis].order, side->position, direction);
    if (position < 0) {
        side->across = tui_search_step(pane, other, axes[other].order, side->across, direction);
        return;
    }
    side->position = position;
    tui_outline_reveal(side->outline, axes[axis].order[position]);
    side->list.count = side->outline->n_lines;
    tui_list_jump_to(&side->list, tui_outline_find_line(side->outline, position));
}

static gboolean drag_cut(TuiTree *self, const TuiEvent *event)
{
    TuiRect tree = self->branches.area;
    if (event->kind == TUI_EVENT_CLICK) {
        gboolean is_on_cut = event->x == tui_branches_find_cut(&self->branches) &&
                             tui_rect_contains(tree, event->x, event->y);
        self->holds_cut =
            is_on_cut ||
            tui_rect_contains((TuiRect){tree.x, tree.y - 1, tree.width, 1}, event->x, event->y);
        if (is_on_cut)
            return TRUE;
    }
    if (!self->holds_cut || (event->kind != TUI_EVENT_CLICK && event->kind != TUI_EVENT_DRAG))
        return FALSE;
    tui_cut_into(&self->pane, self->axis,
                 cop_dendrogram_count_clusters(self->branches.outline->dendrogram,
                                               tui_branches_get_height(&self->branches, event->x)));
    return TRUE;
}

static void click_line(TuiTree *self, const TuiEvent *event)
{
    TuiTreeSide *side = tui_tree_get_side(&self->pane);
    gboolean is_in_tree = tui_rect_contains(self->branches.area, event->x, event->y);
    gint64 merge = is_in_tree ? tui_branches_find_merge(&self->branches, event->x, event->y) : -1;
    if (merge >= 0)
        tui_outline_set_open(side->outline, merge, FALSE);
    else if (is_in_tree || event->is_double)
        unfold(&self->pane, 0);
    if (tui_rect_contains(self->strips, event->x, event->y))
        side->across = tui_strip_position(count_across(&self->pane), self->strips.width,
                                          event->x - self->strips.x);
}

static gboolean handle(TuiPane *pane, const TuiEvent *event)
{
    TuiTree *self = (TuiTree *)pane;
    TuiTreeSide *side = tui_tree_get_side(pane);
    if (drag_cut(self, event))
        return TRUE;
    gboolean has_moved = tui_list_navigate(&side->list, event);
    if (!has_moved && !tui_list_click(&side->list, event))
        return FALSE;
    side->position = get_node(pane, tui_tree_get_tip(pane))->first;
    if (!has_moved)
        click_line(self, event);
    return TRUE;
}

static void clear(TuiPane *pane)
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        g_clear_pointer(&((TuiTree *)pane)->sides[axis].outline, tui_outline_free);
}

static gboolean applies(CopEntry *entry)
{
    return tui_entry_has_tree(entry, COP_AXIS_ROWS) || tui_entry_has_tree(entry, COP_AXIS_COLUMNS);
}

static const TuiBinding bindings[] = {
    {{TUI_KEY_RIGHT, 'l', ' '},
     "←→",
     "fold",
     "Fold the branch around this line, or unfold it",
     unfold},
    {{TUI_KEY_LEFT, 'h'}, .act = fold},
    {{TUI_KEY_ENTER, 'z'}, "Enter", "zoom", "Show this branch alone", zoom_in},
    {{TUI_KEY_BACKSPACE, 'u'}, "u", "out", "Zoom out", zoom_out, 0, is_zoomed},
    {{'+', '=', ']'}, "+ -", "cut", "Cut into one cluster more, or one fewer", step_cut, 1},
    {{'-', '['}, .act = step_cut, -1},
    {{'c'}, "c", "cut into…", "Type the number of clusters", ask_for_cut, FALSE},
    {{'C'}, "C", NULL, "Type the height of the cut", ask_for_cut, TRUE},
    {{'m'}, "m", "members", "List the members of this line's cluster", list_members},
    {{'t'},
     "t",
     "other tree",
     "Go between the rows' tree and the columns'",
     swap_axes,
     0,
     has_both_trees},
    {{'s'}, "s", "spread", "Spread out the low merges, on a square-root scale", toggle_scale},
    {{'a'}, "a A", "unfold all", "Unfold all of this branch, or of the tree", unfold_all, FALSE},
    {{'A'}, .act = unfold_all, TRUE},
    {{'f'}, "f", "fold to clusters", "Fold each cluster into one line", fold_to_clusters},
    {{'0'}, "0", "whole", "Fit the whole tree to the screen", show_whole},
    {{'.', '>'}, ", .", "column", "Read the value further left, or right", step_across, 1},
    {{',', '<'}, .act = step_across, -1},
    {{0}, "Mouse", NULL, "Click a fork to fold it and a bar to unfold it; drag ▼ to cut"},
    {{0}},
};

const TuiPaneClass tui_tree_screen = {
    .title = "Tree",
    .size = sizeof(TuiTree),
    .bindings = bindings,
    .draw = tui_tree_draw,
    .handle = handle,
    .clear = clear,
    .applies = applies,
    .shows_answer = TRUE,
    .find = find,
};
