#include "ui/tui/screens/tree.h"

#include "app/session/describe.h"
#include "ui/tui/search.h"
#include "ui/tui/widgets/shades.h"

#define HEADING_LINES 2
#define WIDEST_NAMES 36

typedef struct {
    TuiRect tree, labels, strips, names;
} Columns;

static gboolean prepare_side(TuiTree *self, int lines)
{
    TuiTreeSide *side = tui_tree_get_side(&self->pane);
    if (!side->outline) {
        g_autoptr(GError) error = NULL;
        side->outline = tui_outline_new(self->heatmap->axes[self->axis].dendrogram, &error);
        if (!side->outline) {
            tui_app_say(self->pane.app, TUI_PROBLEM, "%s", error->message);
            return FALSE;
        }
        tui_outline_fit(side->outline, side->outline->root, lines);
    }
    gint64 k = tui_picture_get_cut(&self->pane, self->axis)->count;
    if (k != side->opened_cut)
        tui_outline_open_cut(side->outline, k, FALSE);
    side->opened_cut = k;

    /* After a fold the cursor keeps its line on the screen, as far as the ends allow. */
    gint64 cursor = tui_outline_find_line(side->outline, side->position);
    side->list.top += cursor - side->list.cursor;
    side->list.count = side->outline->n_lines;
    side->list.cursor = cursor;
    return TRUE;
}

static Columns divide(const TuiTree *self, TuiRect area, const CopCut *cut)
{
    Columns columns;
    int digits = (int)log10((double)cut->count) + 1, spare = area.width - digits - 5;
    int names = CLAMP(area.width / 5, 11, WIDEST_NAMES), tree = MAX(spare * 3 / 10, 8);
    int strips =
        tui_strip_fit(self->heatmap->axes[cop_axis_other(self->axis)].length, spare - names - tree);
    tree += (spare - names - tree - strips) * 2 / 3;
    columns.tree = tui_take_left(&area, tree);
    columns.labels = tui_take_left(&area, digits + 2);
    tui_take_left(&area, 1);
    columns.strips = tui_take_left(&area, strips);
    tui_take_left(&area, 1);
    columns.names = area;
    return columns;
}

static TuiBundle get_bundle(const TuiTree *self, gint64 node)
{
    const CopHeatmapAxis *side = &self->heatmap->axes[self->axis];
    const CopNode *branch = &side->dendrogram->nodes[node];
    return (TuiBundle){self->heatmap, self->axis, side->order + branch->first, branch->size};
}

static void draw_name(TuiTree *self, const TuiBundle *bundle, TuiRect line, gboolean is_cursor)
{
    const CopIndexSet *matches = tui_search_get_matches(&self->pane, self->axis);
    gint64 found = 0;
    for (gint64 i = 0; cop_index_set_count(matches) > 0 && i < bundle->count; i++)
        found += cop_index_set_contains(matches, bundle->indices[i]);
    TuiStyle style = found > 0 ? TUI_MATCH : TUI_PLAIN;
    style.reverse = is_cursor;
    tui_fill(line, (TuiStyle){.reverse = is_cursor}, " ");
    if (bundle->count == 1) {
        tui_write_name(&line, style, self->heatmap->matrix, self->axis, bundle->indices[0]);
        return;
    }
    g_autofree char *size = tui_describe_size(self->axis, bundle->count);
    g_autofree char *count = cop_describe_count(bundle->count);
    g_autofree char *part = cop_describe_count(found);
    tui_write(&line, (TuiStyle){.dim = !is_cursor, .reverse = is_cursor}, "▸ ");
    if (found > 0)
        tui_printf(&line, style, "%s of %s", part, count);
    else
        tui_write(&line, style, tui_text_measure(size) <= line.width ? size : count);
}

static void draw_line(TuiTree *self, const Columns *columns, gint64 line)
{
    const TuiTreeSide *side = tui_tree_get_side(&self->pane);
    gint64 tip = side->outline->tips[line];
    int offset = (int)(line - side->list.top);
    gboolean is_cursor = line == side->list.cursor;
    const CopCluster *cluster = tui_branches_find_cluster(&self->branches, tip);
    TuiBundle bundle = get_bundle(self, tip);
    if (cluster)
        tui_fill_cluster(tui_rect_line(columns->labels, offset), cluster->colour, cluster->label);
    tui_draw_strip(tui_rect_line(columns->strips, offset), &bundle, is_cursor ? side->across : -1);
    draw_name(self, &bundle, tui_rect_line(columns->names, offset), is_cursor);
}

static void draw_caption(TuiTree *self, TuiRect line)
{
    const TuiOutline *outline = self->branches.outline;
    gint64 k = self->branches.cut->count;
    g_autofree char *all = tui_describe_size(self->axis, outline->dendrogram->leaves);
    g_autofree char *shown = cop_describe_count(outline->dendrogram->nodes[outline->root].size);
    g_autofree char *count = cop_describe_count(k);
    g_autofree char *height =
        cop_format_number(cop_dendrogram_cut_height(outline->dendrogram, k), 4);
    tui_write_legend(&line, self->heatmap);
    if (outline->root != cop_dendrogram_root(outline->dendrogram))
        tui_printf(&line, TUI_WARNING, "%s of ", shown);
    tui_write(&line, TUI_BOLD, all);
    if (k > 1) {
        tui_printf(&line, TUI_PLAIN, " in %s clusters", count);
        tui_printf(&line, TUI_DIM, ", cut at %s", height);
    } else {
        tui_write(&line, TUI_DIM, ", not cut");
    }
}

static void draw_status(TuiTree *self)
{
    const TuiTreeSide *side = tui_tree_get_side(&self->pane);
    gint64 tip = tui_tree_get_tip(&self->pane);
    TuiRect line = tui_app_get_status_line(self->pane.app);
    TuiBundle bundle = get_bundle(self, tip);
    double mean = tui_bundle_mean(&bundle, side->across);
    g_autofree char *value = isnan(mean) ? g_strdup("missing") : cop_format_number(mean, 5);
    g_autofree char *other =
        cop_heatmap_dup_name(self->heatmap, cop_axis_other(self->axis), side->across);
    g_autofree char *reading = g_strdup_printf(": %s%s", bundle.count > 1 ? "mean " : "", value);
    tui_write_right(&line, TUI_PLAIN, reading);
    TuiRect place = tui_take_right(&line, MIN(tui_text_measure(other), line.width / 3));
    tui_write(&place, TUI_BOLD, other);
    tui_take_right(&line, 2);
    if (bundle.count == 1) {
        tui_write_name(&line, TUI_BOLD, self->heatmap->matrix, self->axis, tip);
    } else {
        g_autofree char *size = tui_describe_size(self->axis, bundle.count);
        g_autofree char *height =
            cop_format_number(side->outline->dendrogram->nodes[tip].height, 5);
        tui_write(&line, TUI_BOLD, size);
        tui_printf(&line, TUI_PLAIN, " joined at %s", height);
    }
}

gboolean tui_tree_draw(TuiPane *pane, TuiRect area)
{
    TuiTree *self = (TuiTree *)pane;
    if (!(self->heatmap = tui_picture_get(pane, area)))
        return FALSE;
    if (!self->heatmap->axes[self->axis].dendrogram)
        self->axis = cop_axis_other(self->axis);
    TuiRect heading = tui_take_top(&area, HEADING_LINES);
    if (!prepare_side(self, area.height))
        return FALSE;

    TuiTreeSide *side = tui_tree_get_side(pane);
    const CopCut *cut = tui_picture_get_cut(pane, self->axis);
    gint64 end = tui_list_place(&side->list, area);
    Columns columns = divide(self, side->list.area, cut);
    self->branches =
        (TuiBranches){side->outline, cut, columns.tree, side->list.top, self->branches.is_spread};
    self->strips = columns.strips;

    draw_caption(self, tui_rect_inset(tui_take_top(&heading, 1), 1, 0));
    tui_branches_draw_axis(&self->branches, heading.y);
    tui_draw_strip_heading((TuiRect){columns.strips.x, heading.y, columns.strips.width, 1},
                           self->heatmap, cop_axis_other(self->axis));
    tui_branches_draw(&self->branches, side->list.cursor);
    for (gint64 line = side->list.top; line < end; line++)
        draw_line(self, &columns, line);
    draw_status(self);
    return TRUE;
}
