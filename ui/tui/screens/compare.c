/* The clusters against an annotation or another run. */
#include "ui/tui/screens/screens.h"

#include "app/session/charts.h"
#include "app/session/describe.h"
#include "app/session/rivals.h"
#include "ui/tui/cutting.h"
#include "ui/tui/widgets/counts.h"
#include "ui/tui/work.h"

typedef struct {
    TuiPane pane;
    CopAxis axis;
    GArray *rivals; /* NULL until it is first drawn */
    guint chosen;
    TuiWork work;
    gint64 cuts[2];  /* the entry's and the rival's, when the work was started */
    gint64 first[2]; /* the first row and column that show */
} Screen;

typedef struct {
    CopResult *result;
    CopRivalCopy rival;
} Request;

static gpointer build(gpointer data, GCancellable *cancellable, GError **error)
{
    Request *request = data;
    const CopGrouping own = {request->result, request->rival.axis, NULL};
    CopGrouping other;
    return cop_rival_copy_get_grouping(&request->rival, request->result, "press + on its Tree",
                                       &other, error)
               ? cop_contingency_new(own, other, error)
               : NULL;
}

static void free_request(gpointer data)
{
    Request *request = data;
    cop_result_unref(request->result);
    cop_rival_copy_clear(&request->rival);
    g_free(request);
}

static const CopRival *get_rival(const Screen *self)
{
    return self->rivals && self->chosen < self->rivals->len
               ? &g_array_index(self->rivals, CopRival, self->chosen)
               : NULL;
}

/* Runs come and go while another screen is in front. */
static void list_rivals(Screen *self, const CopResult *result)
{
    const CopRival *before = get_rival(self);
    g_autoptr(GArray) earlier = self->rivals;
    if (!earlier)
        self->axis = cop_comparison_usual_axis(result);
    self->rivals =
        cop_rivals_list(tui_app_get_session(self->pane.app), self->pane.entry, result, self->axis);
    self->chosen = cop_rivals_find(self->rivals, before);
    if (!before || !get_rival(self) || get_rival(self)->run != before->run)
        tui_work_clear(&self->work);
}

static void keep_up(Screen *self, CopResult *result, const CopRival *rival)
{
    static const TuiWorkClass class = {build, free_request, (GDestroyNotify)cop_contingency_free};
    const gint64 cuts[] = {cop_entry_get_cut(self->pane.entry, self->axis),
                           rival->run ? cop_entry_get_cut(rival->run, self->axis) : 0};
    if (self->work.class && memcmp(cuts, self->cuts, sizeof cuts) == 0)
        return;
    memcpy(self->cuts, cuts, sizeof cuts);
    Request request = {cop_result_ref(result), cop_rival_copy(rival, self->axis)};
    tui_work_start(&self->work, &class, &self->pane, g_memdup2(&request, sizeof request));
}

static void draw_table(Screen *self, const CopContingency *table, TuiRect area)
{
    char index[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *left_out = cop_describe_count(table->left_out);
    TuiRect line = tui_take_top(&area, 2);
    tui_write(&line, TUI_PLAIN, "Adjusted Rand index ");
    tui_write(&line, TUI_BOLD, g_ascii_formatd(index, sizeof index, "%.3f", table->adjusted_rand));
    if (table->left_out > 0)
        tui_printf(&line, TUI_DIM, "   %s left out", left_out);
    tui_write(&line, TUI_DIM, "   1 is full agreement, 0 is chance");
    const TuiCounts counts = {{table->lengths[0], table->lengths[1]},
                              {table->titles[0], table->titles[1]},
                              table->counts,
                              .heading = "Cluster"};
    tui_counts_draw(&counts, self->first, area);
}

static gboolean draw(TuiPane *pane, TuiRect area)
{
    Screen *self = (Screen *)pane;
    g_autoptr(CopResult) result = cop_entry_dup_result(pane->entry, NULL);
    if (!result || !tui_picture_get(pane, area))
        return FALSE;
    list_rivals(self, result);
    const CopRival *rival = get_rival(self);
    area = tui_rect_inset(area, 1, 0);
    tui_take_top(&area, area.height > 20);
    TuiRect line = tui_take_top(&area, 1);
    const char *noun = self->axis == COP_AXIS_ROWS ? "rows" : "columns";
    if (!rival) {
        tui_printf(&line, TUI_PLAIN, "The clusters of %s have nothing to compare with.", noun);
        tui_write_paragraph(
            &area, TUI_DIM,
            "Run another clustering, or add annotations with i on Data and run again.");
        return TRUE;
    }
    tui_printf(&line, TUI_PLAIN, "Clusters of %s against ", noun);
    tui_write(&line, TUI_BOLD, rival->title);
    keep_up(self, result, rival);
    const CopContingency *table = tui_work_get(&self->work, area, "Working it out…");
    if (table)
        draw_table(self, table, area);
    return TRUE;
}

static gboolean has_choice(TuiPane *pane)
{
    return ((Screen *)pane)->rivals->len > 1;
}

static void step_rival(TuiPane *pane, int step)
{
    Screen *self = (Screen *)pane;
    self->chosen = (self->chosen + self->rivals->len + step) % self->rivals->len;
    tui_work_clear(&self->work);
}

static void scroll_down(TuiPane *pane, int step)
{
    ((Screen *)pane)->first[0] += step;
}

static void scroll_across(TuiPane *pane, int step)
{
    ((Screen *)pane)->first[1] += step;
}

static gboolean can_cut(TuiPane *pane)
{
    return tui_entry_has_tree(pane->entry, ((Screen *)pane)->axis);
}

static void step_cut(TuiPane *pane, int step)
{
    tui_cut_step(pane, ((Screen *)pane)->axis, step);
}

static gboolean has_both_axes(TuiPane *pane)
{
    return cop_is_clustered(cop_entry_get_result(pane->entry),
                            cop_axis_other(((Screen *)pane)->axis));
}

static void swap_axes(TuiPane *pane, int unused)
{
    Screen *self = (Screen *)pane;
    self->axis = cop_axis_other(self->axis);
    tui_work_clear(&self->work);
}

static void clear(TuiPane *pane)
{
    tui_work_clear(&((Screen *)pane)->work);
    g_clear_pointer(&((Screen *)pane)->rivals, g_array_unref);
}

static gboolean applies(CopEntry *entry)
{
    const CopResult *result = cop_entry_get_result(entry);
    return cop_is_clustered(result, cop_usual_axis(result));
}

static const TuiBinding bindings[] = {
    {{'.', ' '},
     ", .",
     "against",
     "Compare with another annotation or run",
     step_rival,
     1,
     has_choice},
    {{','}, .act = step_rival, -1, has_choice},
    {{'+', '='}, "+ -", "cut", "Cut into one more cluster, or one fewer", step_cut, 1, can_cut},
    {{'-'}, .act = step_cut, -1, can_cut},
    {{TUI_KEY_DOWN, 'j'}, "↑↓←→", "scroll", "Scroll a large table", scroll_down, 1},
    {{TUI_KEY_UP, 'k'}, .act = scroll_down, -1},
    {{TUI_KEY_RIGHT, 'l'}, .act = scroll_across, 1},
    {{TUI_KEY_LEFT, 'h'}, .act = scroll_across, -1},
    {{'t'}, "t", "other axis", "Go between rows and columns", swap_axes, 0, has_both_axes},
    {{0}},
};

const TuiPaneClass tui_compare_screen = {
    .title = "Compare",
    .size = sizeof(Screen),
    .bindings = bindings,
    .draw = draw,
    .clear = clear,
    .applies = applies,
};
