#include "ui/tui/dialogs/dialogs.h"

#include "ui/tui/widgets/list.h"

#define WIDTH 78
#define LABEL_WIDTH 11

typedef struct {
    TuiPane pane;
    const TuiPaneClass *screen;
    const TuiBinding *common;
    TuiList list;
} Keys;

static const TuiBinding list_bindings[] = {
    {{0}, "↑↓ j k", NULL, "Move; or turn the wheel, or click"},
    {{0}, "PgUp PgDn", NULL, "Move by a page"},
    {{0}, "Home End", NULL, "Go to the first or the last line; also g and G"},
    {{0}},
};

/* Adds a label and a text for each line. A heading has no text. */
static void add_group(GPtrArray *cells, const char *heading, const TuiBinding *bindings, int width)
{
    if (cells->len > 0) {
        g_ptr_array_add(cells, g_strdup(""));
        g_ptr_array_add(cells, g_strdup(""));
    }
    g_ptr_array_add(cells, g_strdup(heading));
    g_ptr_array_add(cells, NULL);
    TUI_EACH_BINDING (binding, bindings) {
        g_auto(GStrv) lines = binding->help ? tui_text_wrap(binding->help, width) : NULL;
        for (int i = 0; lines && lines[i]; i++) {
            g_ptr_array_add(cells, g_strdup(i == 0 ? binding->label : ""));
            g_ptr_array_add(cells, g_strdup(lines[i]));
        }
    }
}

static gboolean draw(TuiPane *pane, TuiRect area)
{
    Keys *self = (Keys *)pane;
    int width = MIN(WIDTH, area.width), text_width = width - LABEL_WIDTH - 5;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    add_group(cells, self->screen->title, self->screen->bindings, text_width);
    add_group(cells, "Everywhere", self->common, text_width);
    add_group(cells, "In lists", list_bindings, text_width);

    int count = (int)cells->len / 2;
    TuiRect inside = tui_draw_box(tui_rect_centre(area, width, count + 2), "Keys");
    tui_list_set_count(&self->list, count);
    /* It only scrolls, so the cursor stands for the top line. */
    self->list.top = self->list.cursor = MIN(self->list.cursor, MAX(count - inside.height, 0));
    gint64 end = tui_list_place(&self->list, inside);
    for (gint64 i = self->list.top; i < end; i++) {
        TuiRect line = tui_list_get_line(&self->list, i);
        const char *label = cells->pdata[2 * i], *text = cells->pdata[2 * i + 1];
        tui_write_field(&line, LABEL_WIDTH, text ? TUI_ACCENT : TUI_BOLD, label);
        tui_write(&line, TUI_PLAIN, text ? text : "");
    }
    return TRUE;
}

static gboolean handle(TuiPane *pane, const TuiEvent *event)
{
    return tui_list_navigate(&((Keys *)pane)->list, event);
}

static void close_dialog(TuiPane *pane, int unused)
{
    tui_app_close_dialog(pane);
}

static const TuiBinding bindings[] = {
    {{0}, "↑↓", "scroll"},
    {{TUI_KEY_ESCAPE}, "Esc", "close"},
    {{'q', '?', TUI_KEY_ENTER}, .act = close_dialog},
    {{0}},
};

static const TuiPaneClass keys_class = {
    .size = sizeof(Keys), .bindings = bindings, .draw = draw, .handle = handle};

void tui_show_keys(TuiApp *app, const TuiPaneClass *screen, const TuiBinding *common)
{
    Keys *self = (Keys *)tui_app_open_dialog(app, &keys_class);
    self->screen = screen;
    self->common = common;
}
