/* The cells of a PoP run over its points, step by step, beside the tree as it grows. */
#include "ui/tui/screens/screens.h"

#include "app/session/pop.h"
#include "ui/scene/pop/growth.h"
#include "ui/tui/widgets/plot.h"
#include "ui/tui/work.h"
#include <math.h>

#define GRID_COLOUR TUI_RGB(0x8a8a8a)
#define SHARED_COLOUR TUI_RGB(0xff8700)
#define REGION_COLOUR TUI_RGB(0x87875f)
#define LEAST_HEIGHT 6
#define LEAST_WIDTH_FOR_TREE 100
#define STRIDES 40 /* over the whole timeline */

typedef struct {
    TuiPane pane;
    TuiWork work;
    TuiPlot plot;
    gboolean has_pointer;
    CopPopPoint pointer; /* where the user last clicked */
} Screen;

static CopSpan get_range(const CopReplay *replay, int side)
{
    CopSpan extent = replay->extent[side];
    double margin = cop_span_length(extent) > 0 ? 0 : fmax(fabs(extent.from) / 2, 1);
    return (CopSpan){extent.from - margin, extent.to + margin};
}

static CopPopPoint get_point_at(const TuiPlot *plot, int x, int y)
{
    TuiPlace place = tui_plot_place_of_cell(plot, x, y);
    return (CopPopPoint){plot->ranges[0].from + place.x * cop_span_length(plot->ranges[0]),
                         plot->ranges[1].from + place.y * cop_span_length(plot->ranges[1])};
}

static void shade_regions(const CopReplay *replay, const TuiPlot *plot)
{
    for (int y = plot->area.y; y < plot->area.y + plot->area.height; y++) {
        for (int x = plot->area.x; x < plot->area.x + plot->area.width; x++) {
            CopPopPoint point = get_point_at(plot, x, y);
            gint64 cell = cop_replay_find_cell(replay, point);
            if (cell < 0)
                continue;
            CopSpan core[2];
            cop_replay_get_core(replay, cell, core);
            if (!cop_span_contains(core[0], point.x) || !cop_span_contains(core[1], point.y))
                tui_put(x, y, (TuiStyle){.ink = REGION_COLOUR}, "░");
        }
    }
}

/* Every inner border is the right or the top of some cell. */
static void draw_grid(const CopReplay *replay, TuiPlot *plot)
{
    TuiPen pen = {.ink = GRID_COLOUR};
    for (const CopPopCell *cell = replay->cells; cell < replay->cells + replay->n_cells; cell++) {
        TuiPlace corner = tui_plot_place(plot, cell->right, cell->top);
        if (cell->right < replay->extent[0].to)
            tui_plot_line(plot, tui_plot_place(plot, cell->right, cell->bottom), corner, pen);
        if (cell->top < replay->extent[1].to)
            tui_plot_line(plot, tui_plot_place(plot, cell->left, cell->top), corner, pen);
    }
}

static void draw_members(const CopReplay *replay, TuiPlot *plot, gboolean are_shared, TuiPen pen)
{
    for (gint64 i = 0; i < replay->record.point_count; i++) {
        const CopMember *member = &replay->members[i];
        if (member->cells > 0 && (member->cells > 1) == are_shared)
            tui_plot_dot(plot, tui_plot_place(plot, member->point.x, member->point.y), pen);
    }
}

static void draw_map(const CopReplay *replay, TuiRect area, TuiPlot *plot)
{
    g_autofree char *across = cop_replay_describe_side(replay, 0);
    g_autofree char *up = cop_replay_describe_side(replay, 1);
    TuiRect legend = tui_rect_line(area, 0);
    char sign = tui_palette_has_colour() ? '\0' : '+';
    tui_plot_begin(plot, area, (CopChartAxis[]){{.title = across}, {.title = up}},
                   (CopSpan[]){get_range(replay, 0), get_range(replay, 1)});
    tui_write_right(&legend, (TuiStyle){.ink = SHARED_COLOUR},
                    sign ? "+ in several" : "• in several");
    tui_write_right(&legend, (TuiStyle){.ink = TUI_ACCENT_COLOUR}, "• in one cell  ");
    tui_write_right(&legend, (TuiStyle){.ink = REGION_COLOUR}, "░ δ-region  ");
    shade_regions(replay, plot);
    draw_grid(replay, plot);
    draw_members(replay, plot, FALSE, (TuiPen){.ink = TUI_ACCENT_COLOUR});
    draw_members(replay, plot, TRUE, (TuiPen){.ink = SHARED_COLOUR, .sign = sign});
    tui_plot_end(plot);
    if (replay->step == 0)
        return;
    CopPopPoint last = replay->record.merges[replay->step - 1].point;
    int x, y;
    if (tui_plot_find_cell(plot, tui_plot_place(plot, last.x, last.y), &x, &y))
        tui_put(x, y, TUI_BOLD, "●");
}

static void draw_tree(const CopReplay *replay, TuiRect area)
{
    TuiPlot plot;
    CopSpan heights = cop_growth_get_heights(replay);
    tui_plot_begin(&plot, area,
                   (CopChartAxis[]){{.is_integer = TRUE}, {.title = "Distance", .is_log = TRUE}},
                   (CopSpan[]){{0, (double)replay->dendrogram->leaves}, heights});
    g_autoptr(GArray) branches =
        cop_growth_trace(replay, plot.area.width * plot.dots[0], heights.from);
    for (guint i = 0; i < branches->len; i++) {
        const CopTreeLine *branch = &g_array_index(branches, CopTreeLine, i);
        if (branch->has_grown)
            tui_plot_line(&plot, tui_plot_place(&plot, branch->from.x, branch->from.y),
                          tui_plot_place(&plot, branch->to.x, branch->to.y),
                          (TuiPen){.ink = TUI_ACCENT_COLOUR});
    }
    tui_plot_end(&plot);
}

static void draw_replay(const CopReplay *replay, TuiRect area, TuiPlot *plot)
{
    g_autofree char *phase = cop_replay_describe_phase(replay);
    g_autofree char *cells = cop_replay_describe_cells(replay);
    TuiRect heading = tui_take_top(&area, 1);
    tui_printf(&heading, TUI_BOLD, "%s  ", phase);
    tui_write(&heading, TUI_PLAIN, cells);
    *plot = (TuiPlot){0};
    if (area.height < LEAST_HEIGHT)
        return;
    if (replay->dendrogram && area.width >= LEAST_WIDTH_FOR_TREE) {
        draw_tree(replay, tui_take_right(&area, area.width / 3));
        tui_take_right(&area, 2);
    }
    draw_map(replay, area, plot);
}

void tui_draw_cells_so_far(CopResult *partial, TuiRect area)
{
    g_autoptr(CopReplay) replay = cop_replay_new(partial, NULL);
    tui_take_top(&area, 1);
    if (replay)
        draw_replay(replay, tui_rect_inset(area, 1, 0), &(TuiPlot){0});
}

static void write_status(const Screen *self, const CopReplay *replay)
{
    TuiRect line = tui_app_get_status_line(self->pane.app);
    g_autofree char *step = cop_replay_describe_step(replay);
    gint64 cell = self->has_pointer ? cop_replay_find_cell(replay, self->pointer) : -1;
    g_autofree char *counts = cell >= 0 ? cop_replay_describe_cell(replay, cell) : g_strdup("");
    g_auto(GStrv) parts = g_strsplit(counts, "\n", 0);
    tui_printf(&line, TUI_BOLD, "%s   ", step);
    for (char **part = parts; *part; part++)
        tui_printf(&line, TUI_PLAIN, "%s%s", part > parts ? "; " : "", *part);
}

static gpointer build(gpointer result, GCancellable *cancellable, GError **error)
{
    return cop_replay_new(result, error);
}

static gboolean draw(TuiPane *pane, TuiRect area)
{
    static const TuiWorkClass class = {build, (GDestroyNotify)cop_result_unref,
                                       (GDestroyNotify)cop_replay_free};
    Screen *self = (Screen *)pane;
    if (!self->work.class)
        tui_work_start(&self->work, &class, pane,
                       cop_result_ref(cop_entry_get_result(pane->entry)));
    area = tui_rect_inset(area, 1, 0);
    tui_take_top(&area, area.height > 20);
    const CopReplay *replay = tui_work_get(&self->work, area, "Laying out the cells…");
    if (!replay)
        return FALSE;
    draw_replay(replay, area, &self->plot);
    write_status(self, replay);
    return TRUE;
}

static CopReplay *get_replay(TuiPane *pane)
{
    return ((Screen *)pane)->work.value;
}

static void step(TuiPane *pane, int direction)
{
    cop_replay_seek(get_replay(pane), get_replay(pane)->step + direction);
}

static void stride(TuiPane *pane, int direction)
{
    CopReplay *replay = get_replay(pane);
    gint64 target = cop_replay_time_to_step(replay, cop_replay_step_to_time(replay, replay->step) +
                                                        (double)direction / STRIDES);
    cop_replay_seek(replay, target != replay->step ? target : target + direction);
}

static void skip(TuiPane *pane, int direction)
{
    cop_replay_skip(get_replay(pane), direction);
}

static void jump(TuiPane *pane, int direction)
{
    if (direction > 0)
        cop_replay_seek(get_replay(pane), G_MAXINT64);
    else
        cop_replay_seek_phase(get_replay(pane), 0);
}

static gboolean handle(TuiPane *pane, const TuiEvent *event)
{
    Screen *self = (Screen *)pane;
    if (event->kind == TUI_EVENT_WHEEL) {
        stride(pane, event->turns > 0 ? 1 : -1);
        return TRUE;
    }
    if ((event->kind != TUI_EVENT_CLICK && event->kind != TUI_EVENT_DRAG) ||
        !tui_rect_contains(self->plot.area, event->x, event->y))
        return FALSE;
    self->has_pointer = TRUE;
    self->pointer = get_point_at(&self->plot, event->x, event->y);
    return TRUE;
}

static void clear(TuiPane *pane)
{
    tui_work_clear(&((Screen *)pane)->work);
}

static gboolean applies(CopEntry *entry)
{
    return cop_result_has_cells(cop_entry_get_result(entry));
}

static const TuiBinding bindings[] = {
    {{TUI_KEY_RIGHT, 'l'}, "←→", "merge", "Make the next merge, or take one back", step, 1},
    {{TUI_KEY_LEFT, 'h'}, .act = step, -1},
    {{'.', '>', ' '}, ", .", "many", "Go back or on by many merges; hold it to play", stride, 1},
    {{',', '<'}, .act = stride, -1},
    {{TUI_KEY_DOWN, 'j', TUI_KEY_PAGE_DOWN}, "↑↓", "phase", "Go to another phase", skip, 1},
    {{TUI_KEY_UP, 'k', TUI_KEY_PAGE_UP}, .act = skip, -1},
    {{TUI_KEY_END, 'G'}, "Home End", NULL, "Go to the first phase, or the last merge", jump, 1},
    {{TUI_KEY_HOME, 'g'}, .act = jump, -1},
    {.label = "Click", .help = "Show a cell's counts"},
    {{0}},
};

const TuiPaneClass tui_cells_screen = {
    .title = "Cells",
    .size = sizeof(Screen),
    .bindings = bindings,
    .draw = draw,
    .handle = handle,
    .clear = clear,
    .applies = applies,
    .shows_answer = TRUE,
};
