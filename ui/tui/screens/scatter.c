#include "ui/tui/screens/scatter.h"

#include "ui/tui/dialogs/dialogs.h"
#include "ui/tui/picture.h"
#include "ui/tui/screens/screens.h"
#include "ui/tui/search.h"

#define MOST_ZOOM 12
#define CELL_SHAPE 2 /* its height over its width */

enum {
    TO_RIGHT,
    TO_TOP,
    TO_LEFT,
    TO_BOTTOM,
    ANY_WAY,
};

typedef struct {
    TuiScatter *screen;
    int side;
} Target;

static gboolean is_placed(TuiPane *pane)
{
    return ((TuiScatter *)pane)->work.value != NULL;
}

/* The nearest point; given a way, the nearest that is at least a cell further that way. */
static gint64 find_nearest(const TuiScatter *self, TuiPlace from, int way)
{
    gint64 nearest = -1;
    double least = INFINITY;
    for (gint64 point = 0; point < self->scatter->count; point++) {
        TuiPlace place = tui_scatter_get_place(self, point);
        double x = (place.x - from.x) * self->plot.area.width;
        double y = (place.y - from.y) * self->plot.area.height;
        double ahead = (way % 2 == 0 ? x : y) * (way < TO_LEFT ? 1 : -1);
        double aside = way % 2 == 0 ? y * CELL_SHAPE : x;
        double distance = x * x + y * y * CELL_SHAPE * CELL_SHAPE;
        if (way != ANY_WAY)
            distance = ahead >= 1 ? distance + 3 * aside * aside : INFINITY;
        if (distance < least) {
            least = distance;
            nearest = point;
        }
    }
    return nearest;
}

static void centre_on_cursor(TuiScatter *self)
{
    double half = ldexp(0.5, -self->zoom);
    TuiPlace place = self->centre;
    if (self->point >= 0 && !isnan(tui_scatter_get_place(self, self->point).x +
                                   tui_scatter_get_place(self, self->point).y))
        place = (TuiPlace){self->scatter->sides[0].places[self->point],
                           self->scatter->sides[1].places[self->point]};
    self->centre = (TuiPlace){CLAMP(place.x, half, 1 - half), CLAMP(place.y, half, 1 - half)};
}

static void go_to(TuiScatter *self, gint64 point)
{
    int x, y;
    self->point = point >= 0 ? point : self->point;
    if (point >= 0 && !tui_plot_find_cell(&self->plot, tui_scatter_get_place(self, point), &x, &y))
        centre_on_cursor(self);
}

static void move_cursor(TuiPane *pane, int way)
{
    TuiScatter *self = (TuiScatter *)pane;
    TuiPlace from =
        self->point >= 0 ? tui_scatter_get_place(self, self->point) : (TuiPlace){NAN, 0};
    go_to(self, isnan(from.x + from.y) ? find_nearest(self, (TuiPlace){0.5, 0.5}, ANY_WAY)
                                       : find_nearest(self, from, way));
}

static void zoom(TuiPane *pane, int steps)
{
    TuiScatter *self = (TuiScatter *)pane;
    self->zoom = CLAMP(self->zoom + steps, 0, MOST_ZOOM);
    centre_on_cursor(self);
}

static const CopMatrix *get_matrix(const TuiScatter *self)
{
    return cop_result_get_matrix(cop_entry_get_result(self->pane.entry));
}

static gboolean accept_coordinate(TuiApp *app, const char *text, gpointer data, GError **error)
{
    const Target *target = data;
    TuiScatter *self = target->screen;
    CopCoordinate coordinate;
    if (!cop_coordinate_parse(get_matrix(self), self->axis, target->side, *text ? text : NULL,
                              &coordinate, error))
        return FALSE;
    g_free(self->chosen[target->side]);
    self->chosen[target->side] = *text ? g_strdup(text) : NULL;
    tui_scatter_start(self);
    return TRUE;
}

static void ask_coordinate(TuiPane *pane, int side)
{
    tui_prompt(pane->app,
               &(TuiPrompt){.title = side == 0 ? "Across" : "Up",
                            .placeholder = "a name, a number, or a component such as PC3",
                            .accept = accept_coordinate,
                            .data = g_memdup2(&(Target){(TuiScatter *)pane, side}, sizeof(Target)),
                            .free_data = g_free});
}

static void swap_axes(TuiPane *pane, int unused)
{
    TuiScatter *self = (TuiScatter *)pane;
    self->axis = cop_axis_other(self->axis);
    self->point = -1;
    g_clear_pointer(&self->chosen[0], g_free);
    g_clear_pointer(&self->chosen[1], g_free);
    tui_scatter_start(self);
}

static gboolean has_clusters(TuiPane *pane)
{
    return tui_picture_get_clusters(pane, ((TuiScatter *)pane)->axis) != NULL;
}

static void toggle_signs(TuiPane *pane, int unused)
{
    ((TuiScatter *)pane)->shows_signs = !((TuiScatter *)pane)->shows_signs;
}

static gboolean is_on_member(TuiPane *pane)
{
    return ((TuiScatter *)pane)->point >= 0 && has_clusters(pane);
}

static void list_members(TuiPane *pane, int unused)
{
    tui_show_cluster_of(pane, ((TuiScatter *)pane)->axis, ((TuiScatter *)pane)->point);
}

static gboolean handle(TuiPane *pane, const TuiEvent *event)
{
    TuiScatter *self = (TuiScatter *)pane;
    if (!is_placed(pane) || event->kind == TUI_EVENT_KEY ||
        !tui_rect_contains(self->plot.area, event->x, event->y))
        return FALSE;
    go_to(self,
          find_nearest(self, tui_plot_place_of_cell(&self->plot, event->x, event->y), ANY_WAY));
    if (event->kind == TUI_EVENT_WHEEL || event->is_double)
        zoom(pane, event->turns > 0 ? -1 : 1);
    return TRUE;
}

static void find(TuiPane *pane, int direction)
{
    TuiScatter *self = (TuiScatter *)pane;
    gint64 point = tui_search_step(pane, self->axis, NULL, MAX(self->point, 0), direction);
    if (point < 0)
        tui_app_say(pane->app, TUI_WARNING, "It is on the other axis: press t.");
    else if (is_placed(pane))
        go_to(self, point);
}

static void clear(TuiPane *pane)
{
    TuiScatter *self = (TuiScatter *)pane;
    tui_work_clear(&self->work);
    g_clear_pointer(&self->scatter, cop_scatter_unref);
    g_free(self->chosen[0]);
    g_free(self->chosen[1]);
}

static gboolean applies(CopEntry *entry)
{
    return TRUE;
}

static const TuiBinding bindings[] = {
    {{0}, "←↑↓→", "point", "Go to the next point that way; or click"},
    {{TUI_KEY_RIGHT, 'l'}, .act = move_cursor, TO_RIGHT, is_placed},
    {{TUI_KEY_UP, 'k'}, .act = move_cursor, TO_TOP, is_placed},
    {{TUI_KEY_LEFT, 'h'}, .act = move_cursor, TO_LEFT, is_placed},
    {{TUI_KEY_DOWN, 'j'}, .act = move_cursor, TO_BOTTOM, is_placed},
    {{'+', '=', TUI_KEY_ENTER},
     "+ -",
     "zoom",
     "Zoom at the point; or turn the wheel",
     zoom,
     1,
     is_placed},
    {{'-'}, .act = zoom, -1, is_placed},
    {{'0'}, "0", NULL, "Show all the points", zoom, -MOST_ZOOM, is_placed},
    {{'X'}, "X Y", "axes", "Choose what goes across, or up", ask_coordinate, 0},
    {{'Y'}, .act = ask_coordinate, 1},
    {{'m'},
     "m",
     "members",
     "List the members of the point's cluster",
     list_members,
     0,
     is_on_member},
    {{'s'}, "s", "numbers", "Draw dots, or the clusters' numbers", toggle_signs, 0, has_clusters},
    {{'t'}, "t", "other axis", "Go between rows and columns as the points", swap_axes},
    {{0}},
};

const TuiPaneClass tui_scatter_screen = {
    .title = "Scatter",
    .size = sizeof(TuiScatter),
    .bindings = bindings,
    .draw = tui_scatter_draw,
    .handle = handle,
    .clear = clear,
    .applies = applies,
    .find = find,
};
