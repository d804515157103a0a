/* The clusters with their sizes and means, beside the members of one. */
#include "ui/tui/screens/screens.h"

#include "app/session/describe.h"
#include "core/result.h"
#include "data/matrix.h"
#include "ui/tui/cutting.h"
#include "ui/tui/search.h"
#include "ui/tui/widgets/list.h"
#include "ui/tui/widgets/shades.h"

typedef struct {
    TuiPane pane;
    const CopHeatmap *heatmap;
    const TuiClusters *clusters; /* NULL while the tree is not cut */
    CopAxis axis;
    TuiList list, members;
    gboolean is_in_members;
    gboolean has_wanted;
    gint64 wanted; /* a row or column to go to in the next frame */
} Screen;

static gboolean has_clusters(CopEntry *entry, CopAxis axis)
{
    return tui_entry_has_tree(entry, axis) ||
           cop_result_get_labels(cop_entry_get_result(entry), axis);
}

/* What is in no cluster comes last. */
static gint64 get_label(const Screen *self, gint64 item)
{
    return item < self->clusters->count ? item + 1 : 0;
}

static TuiBundle get_bundle(const Screen *self, gint64 item)
{
    const gint64 *start = self->clusters->starts + get_label(self, item);
    return (TuiBundle){self->heatmap, self->axis, self->clusters->members + start[0],
                       start[1] - start[0]};
}

static void go_to_wanted(Screen *self)
{
    gint64 label = self->clusters->labels[self->wanted], member = 0;
    tui_list_jump_to(&self->list, label > 0 ? label - 1 : self->clusters->count);
    TuiBundle bundle = get_bundle(self, self->list.cursor);
    while (bundle.indices[member] != self->wanted)
        member++;
    self->members.count = bundle.count;
    tui_list_jump_to(&self->members, member);
    self->is_in_members = TRUE;
}

static TuiRect take_strip(const Screen *self, TuiRect *line, int most)
{
    gint64 length = self->heatmap->axes[cop_axis_other(self->axis)].length;
    return tui_take_right(line, tui_strip_fit(length, MAX(most, 1)));
}

static void draw_clusters(Screen *self, TuiRect area)
{
    g_autofree char *count = cop_describe_count(self->clusters->count);
    g_autofree char *most = cop_describe_count(self->heatmap->axes[self->axis].length);
    TuiRect heading = tui_take_top(&area, 1);
    tui_printf(&heading, TUI_BOLD, "%s cluster%s", count, self->clusters->count == 1 ? "" : "s");
    tui_write(&heading, TUI_DIM, self->axis == COP_AXIS_ROWS ? " of rows" : " of columns");
    gint64 end = tui_list_place(&self->list, area);
    for (gint64 item = self->list.top; item < end; item++) {
        TuiRect line = tui_list_get_line(&self->list, item);
        TuiBundle bundle = get_bundle(self, item);
        gboolean is_cursor = item == self->list.cursor;
        g_autofree char *size = cop_describe_count(bundle.count);
        tui_fill_cluster(tui_take_left(&line, (int)strlen(count) + 2),
                         self->clusters->colours[get_label(self, item)], get_label(self, item));
        tui_printf(&line,
                   (TuiStyle){.reverse = is_cursor && !self->is_in_members, .bold = is_cursor},
                   "%s%*s ", is_cursor ? "▸" : " ", (int)strlen(most), size);
        if (get_label(self, item) == 0)
            tui_write(&line, TUI_DIM, "Noise ");
        if (line.width > 2)
            tui_draw_strip(take_strip(self, &line, line.width - 1), &bundle, -1);
    }
}

static void draw_members(Screen *self, TuiRect area)
{
    TuiBundle bundle = get_bundle(self, self->list.cursor);
    const CopIndexSet *matches = tui_search_get_matches(&self->pane, self->axis);
    g_autofree char *title = tui_describe_label(get_label(self, self->list.cursor));
    g_autofree char *size = tui_describe_size(self->axis, bundle.count);
    TuiRect heading = tui_take_top(&area, 1);
    tui_write(&heading, TUI_BOLD, size);
    tui_printf(&heading, TUI_DIM, " in %s", title);
    tui_list_set_count(&self->members, bundle.count);
    gint64 end = tui_list_place(&self->members, area);
    for (gint64 item = self->members.top; item < end; item++) {
        TuiRect line = tui_list_get_line(&self->members, item);
        TuiBundle member = {self->heatmap, self->axis, bundle.indices + item, 1};
        TuiStyle style = cop_index_set_contains(matches, *member.indices) ? TUI_MATCH : TUI_PLAIN;
        style.reverse = self->is_in_members && item == self->members.cursor;
        tui_draw_strip(take_strip(self, &line, line.width * 2 / 5), &member, -1);
        tui_take_right(&line, 1);
        tui_fill(line, (TuiStyle){.reverse = style.reverse}, " ");
        tui_write_name(&line, style, self->heatmap->matrix, self->axis, *member.indices);
    }
    TuiRect status = tui_app_get_status_line(self->pane.app);
    if (self->is_in_members && bundle.count > 0)
        tui_write_name(&status, TUI_BOLD, self->heatmap->matrix, self->axis,
                       bundle.indices[self->members.cursor]);
    else
        tui_write_legend(&status, self->heatmap);
}

static gboolean draw(TuiPane *pane, TuiRect area)
{
    Screen *self = (Screen *)pane;
    if (!(self->heatmap = tui_picture_get(pane, area)))
        return FALSE;
    if (!has_clusters(pane->entry, self->axis))
        self->axis = cop_axis_other(self->axis);
    if (!(self->clusters = tui_picture_get_clusters(pane, self->axis))) {
        tui_write_centred(area, TUI_PLAIN, "The tree is not cut. Press + or c.");
        self->has_wanted = FALSE;
        return TRUE;
    }
    tui_list_set_count(&self->list, self->clusters->count + (self->clusters->starts[1] > 0));
    tui_take_left(&area, 1);
    tui_take_top(&area, area.height > 12);
    self->list.area.height = self->members.area.height = area.height - 1;
    if (self->has_wanted)
        go_to_wanted(self);
    self->has_wanted = FALSE;
    draw_clusters(self, tui_take_left(&area, area.width * 2 / 5));
    tui_take_left(&area, 1);
    draw_members(self, area);
    return TRUE;
}

static gboolean handle(TuiPane *pane, const TuiEvent *event)
{
    Screen *self = (Screen *)pane;
    gint64 before = self->list.cursor;
    if (event->kind == TUI_EVENT_CLICK || event->kind == TUI_EVENT_WHEEL)
        self->is_in_members = event->x >= self->members.area.x;
    TuiList *list = self->is_in_members ? &self->members : &self->list;
    gboolean is_taken = tui_list_navigate(list, event) || tui_list_click(list, event);
    if (self->list.cursor != before)
        self->members.cursor = 0;
    return is_taken;
}

static void choose_list(TuiPane *pane, int is_members)
{
    ((Screen *)pane)->is_in_members = is_members;
}

static gboolean is_cuttable(TuiPane *pane)
{
    return tui_entry_has_tree(pane->entry, ((Screen *)pane)->axis);
}

static void step_cut(TuiPane *pane, int step)
{
    tui_cut_step(pane, ((Screen *)pane)->axis, step);
}

static void ask_for_cut(TuiPane *pane, int unused)
{
    tui_cut_ask_count(pane, ((Screen *)pane)->axis);
}

static gboolean has_both_axes(TuiPane *pane)
{
    return has_clusters(pane->entry, cop_axis_other(((Screen *)pane)->axis));
}

static void swap_axes(TuiPane *pane, int unused)
{
    Screen *self = (Screen *)pane;
    self->axis = cop_axis_other(self->axis);
    self->list.cursor = self->members.cursor = 0;
}

static void find(TuiPane *pane, int direction)
{
    Screen *self = (Screen *)pane;
    if (cop_index_set_count(tui_search_get_matches(pane, self->axis)) == 0 && has_both_axes(pane))
        swap_axes(pane, 0);
    if (!(self->clusters = tui_picture_get_clusters(pane, self->axis)))
        return;
    const gint64 *members = self->clusters->members;
    gint64 from = get_bundle(self, self->list.cursor).indices - members + self->members.cursor;
    gint64 position = tui_search_step(pane, self->axis, members, from, direction);
    self->has_wanted = position >= 0;
    self->wanted = members[MAX(position, 0)];
}

void tui_show_cluster_of(TuiPane *screen, CopAxis axis, gint64 index)
{
    Screen *self = (Screen *)tui_app_get_pane(screen->app, &tui_clusters_screen, screen->entry);
    self->axis = axis;
    self->has_wanted = TRUE;
    self->wanted = index;
    tui_app_show(screen->app, &tui_clusters_screen);
}

static gboolean applies(CopEntry *entry)
{
    return has_clusters(entry, COP_AXIS_ROWS) || has_clusters(entry, COP_AXIS_COLUMNS);
}

static const TuiBinding bindings[] = {
    {{0}, "↑↓", "move"},
    {{TUI_KEY_RIGHT, 'l', TUI_KEY_ENTER},
     "←→",
     "list",
     "Go to the members, or to the clusters",
     choose_list,
     TRUE},
    {{TUI_KEY_LEFT, 'h'}, .act = choose_list, FALSE},
    {{'+', '=', ']'},
     "+ -",
     "cut",
     "Cut into one cluster more, or one fewer",
     step_cut,
     1,
     is_cuttable},
    {{'-', '['}, .act = step_cut, -1, is_cuttable},
    {{'c'}, "c", "cut into…", "Type the number of clusters", ask_for_cut, 0, is_cuttable},
    {{'t'},
     "t",
     "other axis",
     "Go between the rows' clusters and the columns'",
     swap_axes,
     0,
     has_both_axes},
    {{0}},
};

const TuiPaneClass tui_clusters_screen = {
    .title = "Clusters",
    .size = sizeof(Screen),
    .bindings = bindings,
    .draw = draw,
    .handle = handle,
    .applies = applies,
    .shows_answer = TRUE,
    .find = find,
};
