/* The whole matrix at once, in the order of its trees, with a cursor to read and zoom at. */
#include "ui/tui/screens/screens.h"

#include "data/matrix.h"
#include "ui/tui/picture.h"
#include "ui/tui/search.h"
#include "ui/tui/widgets/shades.h"

#define BAND_WIDTH 3

/* What is in view along one axis. */
typedef struct {
    gint64 length, first, count, cursor;
    int cells, room;
} Window;

typedef struct {
    TuiPane pane;
    const CopHeatmap *heatmap;
    Window windows[COP_N_AXES];
    TuiRect cells;
} Screen;

static gint64 position_at(const Window *window, int cell)
{
    return window->first + (2 * cell + 1) * window->count / (2 * (gint64)window->cells);
}

static int cell_of(const Window *window, gint64 position)
{
    return (int)((2 * (position - window->first) + 1) * window->cells / (2 * window->count));
}

static void place_window(Window *window, gint64 length, int cells)
{
    window->length = length;
    window->room = cells;
    window->count = window->count > 0 ? CLAMP(window->count, MIN(cells, length), length) : length;
    /* Cells of one size, unless that leaves much of the room empty. */
    int even = (int)(cells / window->count * window->count);
    window->cells = 4 * even >= 3 * cells ? even : cells;
    window->cursor = CLAMP(window->cursor, 0, length - 1);
    window->first = CLAMP(window->first, window->cursor - window->count + 1, window->cursor);
    window->first = CLAMP(window->first, 0, length - window->count);
}

static int find_index(double point, double from, double length, int count)
{
    return CLAMP((int)((point - from) / length * count), 0, count - 1);
}

static void draw_cells(const Screen *self)
{
    int halves = tui_shades_can_be_halved() ? 2 : 1;
    CopRuler rulers[COP_N_AXES];
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        const Window *window = &self->windows[axis];
        rulers[axis] = (CopRuler){{(double)window->first, (double)(window->first + window->count)},
                                  {0, window->cells * (axis == COP_AXIS_ROWS ? halves : 1)}};
    }
    CopRect box;
    CopTile tile = cop_pyramid_get_tile(self->heatmap->pyramid, rulers, 1, &box);
    for (int y = 0; y < self->cells.height; y++) {
        int upper = find_index(y * halves + 0.5, box.y, box.height, tile.rows);
        int lower = find_index((y + 1) * halves - 0.5, box.y, box.height, tile.rows);
        for (int x = 0; x < self->cells.width; x++) {
            const guint8 *shades =
                tile.shades + find_index(x + 0.5, box.x, box.width, tile.columns);
            if (y == cell_of(&self->windows[0], self->windows[0].cursor) &&
                x == cell_of(&self->windows[1], self->windows[1].cursor))
                tui_mark_shade(self->cells.x + x, self->cells.y + y, self->heatmap,
                               shades[upper * tile.stride]);
            else
                tui_put_shades(self->cells.x + x, self->cells.y + y, self->heatmap,
                               shades[upper * tile.stride], shades[lower * tile.stride]);
        }
    }
}

static gint64 index_at(const Screen *self, CopAxis axis, int cell)
{
    return self->heatmap->axes[axis].order[position_at(&self->windows[axis], cell)];
}

static void draw_band(Screen *self, CopAxis axis, TuiRect band)
{
    const TuiClusters *clusters = tui_picture_get_clusters(&self->pane, axis);
    int cells = self->windows[axis].cells;
    for (int cell = 0, end; clusters && cell < cells; cell = end) {
        gint64 label = clusters->labels[index_at(self, axis, cell)];
        for (end = cell + 1; end < cells && clusters->labels[index_at(self, axis, end)] == label;)
            end++;
        tui_fill_cluster(axis == COP_AXIS_ROWS ? tui_take_top(&band, end - cell)
                                               : tui_take_left(&band, end - cell),
                         clusters->colours[label], label);
    }
}

static void draw_names(Screen *self, TuiRect area)
{
    const Window *rows = &self->windows[COP_AXIS_ROWS];
    const CopIndexSet *matches = tui_search_get_matches(&self->pane, COP_AXIS_ROWS);
    for (gint64 position = rows->first; position < rows->first + rows->count; position++) {
        gint64 index = self->heatmap->axes[COP_AXIS_ROWS].order[position];
        TuiRect line = tui_rect_line(area, cell_of(rows, position));
        TuiStyle style = cop_index_set_contains(matches, index) ? TUI_MATCH : TUI_PLAIN;
        style.reverse = position == rows->cursor;
        tui_write_name(&line, style, self->heatmap->matrix, COP_AXIS_ROWS, index);
    }
}

static void draw_words(Screen *self, TuiRect caption)
{
    const Window *rows = &self->windows[COP_AXIS_ROWS], *columns = &self->windows[COP_AXIS_COLUMNS];
    tui_write_legend(&caption, self->heatmap);
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        g_autofree char *size = tui_describe_size(axis, self->windows[axis].length);
        tui_write(&caption, TUI_DIM, axis == COP_AXIS_ROWS ? "" : " × ");
        if (self->windows[axis].count < self->windows[axis].length)
            tui_printf(&caption, TUI_WARNING, "%" G_GINT64_FORMAT " of ",
                       self->windows[axis].count);
        tui_write(&caption, TUI_BOLD, size);
    }
    gint64 row = self->heatmap->axes[COP_AXIS_ROWS].order[rows->cursor];
    gint64 column = self->heatmap->axes[COP_AXIS_COLUMNS].order[columns->cursor];
    double value = cop_matrix_get(self->heatmap->matrix, row, column);
    g_autofree char *number = isnan(value) ? g_strdup("missing") : cop_format_number(value, 5);
    TuiRect line = tui_app_get_status_line(self->pane.app);
    tui_write_right(&line, TUI_PLAIN, number);
    TuiRect left = tui_take_left(&line, line.width / 2);
    tui_write_name(&left, TUI_BOLD, self->heatmap->matrix, COP_AXIS_ROWS, row);
    line = tui_rect_inset(line, 2, 0);
    tui_write_name(&line, TUI_BOLD, self->heatmap->matrix, COP_AXIS_COLUMNS, column);
}

static gboolean draw(TuiPane *pane, TuiRect area)
{
    Screen *self = (Screen *)pane;
    if (!(self->heatmap = tui_picture_get(pane, area)))
        return FALSE;
    Window *rows = &self->windows[COP_AXIS_ROWS], *columns = &self->windows[COP_AXIS_COLUMNS];
    area = tui_rect_inset(area, 1, 0);
    TuiRect caption = tui_take_top(&area, 1);
    TuiRect row_band =
        tui_take_left(&area, tui_picture_get_clusters(pane, COP_AXIS_ROWS) ? BAND_WIDTH + 1 : 0);
    TuiRect column_band =
        tui_take_top(&area, tui_picture_get_clusters(pane, COP_AXIS_COLUMNS) != NULL);
    TuiRect heading = tui_take_top(&area, 1);
    place_window(rows, self->heatmap->axes[COP_AXIS_ROWS].length, area.height);
    gboolean has_names = rows->count <= area.height;
    place_window(columns, self->heatmap->axes[COP_AXIS_COLUMNS].length,
                 area.width - (has_names ? area.width / 4 : 0));
    self->cells = (TuiRect){area.x, area.y, columns->cells, rows->cells};

    draw_cells(self);
    draw_band(self, COP_AXIS_ROWS, (TuiRect){row_band.x, area.y, BAND_WIDTH, rows->cells});
    draw_band(self, COP_AXIS_COLUMNS, column_band);
    if (columns->count == columns->length)
        tui_draw_strip_heading(tui_take_left(&heading, columns->cells), self->heatmap,
                               COP_AXIS_COLUMNS);
    tui_take_left(&area, columns->cells + 1);
    if (has_names)
        draw_names(self, area);
    draw_words(self, caption);
    return TRUE;
}

static void move_cursor(Window *window, int cells)
{
    window->cursor += cells * MAX(window->count / window->cells, 1);
}

static void move_down(TuiPane *pane, int cells)
{
    move_cursor(&((Screen *)pane)->windows[COP_AXIS_ROWS], cells);
}

static void move_right(TuiPane *pane, int cells)
{
    move_cursor(&((Screen *)pane)->windows[COP_AXIS_COLUMNS], cells);
}

static void turn_page(TuiPane *pane, int direction)
{
    Window *rows = &((Screen *)pane)->windows[COP_AXIS_ROWS];
    rows->first += direction * rows->count;
    rows->cursor += direction * rows->count;
}

static void zoom(TuiPane *pane, int direction)
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        Window *window = &((Screen *)pane)->windows[axis];
        gint64 count = direction > 0 ? window->count / 2 : window->count * 2;
        count = CLAMP(count, MIN(window->room, window->length), window->length);
        window->first = window->cursor - (window->cursor - window->first) * count / window->count;
        window->count = count;
    }
}

static void show_whole(TuiPane *pane, int unused)
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        ((Screen *)pane)->windows[axis].count = 0;
}

static gboolean handle(TuiPane *pane, const TuiEvent *event)
{
    Screen *self = (Screen *)pane;
    if (event->kind == TUI_EVENT_KEY || !tui_rect_contains(self->cells, event->x, event->y))
        return FALSE;
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        self->windows[axis].cursor =
            position_at(&self->windows[axis], axis == COP_AXIS_ROWS ? event->y - self->cells.y
                                                                    : event->x - self->cells.x);
    if (event->kind == TUI_EVENT_WHEEL || event->is_double)
        zoom(pane, event->turns > 0 ? -1 : 1);
    return TRUE;
}

static void find(TuiPane *pane, int direction)
{
    Screen *self = (Screen *)pane;
    CopAxis axis = cop_index_set_count(tui_search_get_matches(pane, COP_AXIS_ROWS)) > 0
                       ? COP_AXIS_ROWS
                       : COP_AXIS_COLUMNS;
    Window *window = &self->windows[axis];
    window->cursor =
        tui_search_step(pane, axis, self->heatmap->axes[axis].order, window->cursor, direction);
    window->count = MIN(window->room, window->length);
    window->first = window->cursor - window->count / 2;
}

static gboolean applies(CopEntry *entry)
{
    return TRUE;
}

static const TuiBinding bindings[] = {
    {{0}, "←↑↓→", "move", "Move the cursor; or click"},
    {{TUI_KEY_UP, 'k'}, .act = move_down, -1},
    {{TUI_KEY_DOWN, 'j'}, .act = move_down, 1},
    {{TUI_KEY_LEFT, 'h'}, .act = move_right, -1},
    {{TUI_KEY_RIGHT, 'l'}, .act = move_right, 1},
    {{TUI_KEY_PAGE_UP}, .act = turn_page, -1},
    {{TUI_KEY_PAGE_DOWN}, .act = turn_page, 1},
    {{'+', '=', TUI_KEY_ENTER}, "+ -", "zoom", "Zoom at the cursor; or turn the wheel", zoom, 1},
    {{'-'}, .act = zoom, -1},
    {{'0'}, "0", "whole", "Show the whole matrix", show_whole},
    {{0}},
};

const TuiPaneClass tui_heatmap_screen = {
    .title = "Heatmap",
    .size = sizeof(Screen),
    .bindings = bindings,
    .draw = draw,
    .handle = handle,
    .applies = applies,
    .find = find,
};
