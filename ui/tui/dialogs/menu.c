#include "ui/tui/dialogs/dialogs.h"

#include "ui/tui/widgets/list.h"

typedef struct {
    TuiPane pane;
    char *title;
    GPtrArray *labels, *details;
    int label_width, detail_width;
    TuiList list;
    TuiRect box;
    TuiChosenFunc on_chosen;
    gpointer data;
    GDestroyNotify free_data;
} Menu;

static gboolean draw(TuiPane *pane, TuiRect area)
{
    Menu *self = (Menu *)pane;
    int width = MAX(self->label_width + self->detail_width + 3, tui_text_measure(self->title) + 2);
    self->box = tui_rect_centre(area, width + 6, (int)self->labels->len + 2);
    gint64 end = tui_list_place(&self->list, tui_draw_box(self->box, self->title));
    for (gint64 i = self->list.top; i < end; i++) {
        TuiRect line = tui_list_get_line(&self->list, i);
        gboolean is_cursor = i == self->list.cursor;
        TuiStyle style = is_cursor ? TUI_CURSOR : TUI_PLAIN;
        tui_write(&line, style, " ");
        tui_write_field(&line, self->label_width + 2, style, self->labels->pdata[i]);
        tui_write_field(&line, line.width, is_cursor ? style : TUI_DIM, self->details->pdata[i]);
    }
    return TRUE;
}

static void choose(TuiPane *pane, int unused)
{
    Menu *self = (Menu *)pane;
    tui_app_close_dialog(pane);
    self->on_chosen(pane->app, (guint)self->list.cursor, self->data);
}

static gboolean move_to_initial(Menu *self, int key)
{
    for (gint64 step = 1; key < 0x80 && step <= self->list.count; step++) {
        gint64 item = (self->list.cursor + step) % self->list.count;
        if (g_ascii_tolower(*(char *)self->labels->pdata[item]) == g_ascii_tolower((char)key)) {
            tui_list_move_to(&self->list, item);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean handle(TuiPane *pane, const TuiEvent *event)
{
    Menu *self = (Menu *)pane;
    if ((event->kind == TUI_EVENT_KEY && move_to_initial(self, event->key)) ||
        tui_list_navigate(&self->list, event))
        return TRUE;
    if (tui_list_click(&self->list, event))
        choose(pane, 0);
    else if (event->kind == TUI_EVENT_CLICK && !tui_rect_contains(self->box, event->x, event->y))
        tui_app_close_dialog(pane);
    return event->kind == TUI_EVENT_CLICK;
}

static void clear(TuiPane *pane)
{
    Menu *self = (Menu *)pane;
    if (self->free_data)
        self->free_data(self->data);
    g_free(self->title);
    g_ptr_array_unref(self->labels);
    g_ptr_array_unref(self->details);
}

static const TuiBinding bindings[] = {
    {{0}, "↑↓", "move"},
    {{TUI_KEY_ENTER, ' '}, "Enter", "choose", .act = choose},
    {{TUI_KEY_ESCAPE}, "Esc", "back"},
    {{0}},
};

static const TuiPaneClass menu_class = {
    .size = sizeof(Menu), .bindings = bindings, .draw = draw, .handle = handle, .clear = clear};

TuiPane *tui_menu_open(TuiApp *app, const char *title, TuiChosenFunc on_chosen, gpointer data,
                       GDestroyNotify free_data)
{
    Menu *self = (Menu *)tui_app_open_dialog(app, &menu_class);
    self->title = g_strdup(title);
    self->labels = g_ptr_array_new_with_free_func(g_free);
    self->details = g_ptr_array_new_with_free_func(g_free);
    self->on_chosen = on_chosen;
    self->data = data;
    self->free_data = free_data;
    return &self->pane;
}

void tui_menu_add(TuiPane *menu, const char *label, const char *detail, gboolean is_present)
{
    Menu *self = (Menu *)menu;
    detail = detail ? detail : "";
    if (is_present)
        self->list.cursor = self->list.count;
    self->list.count++;
    g_ptr_array_add(self->labels, g_strdup(label));
    g_ptr_array_add(self->details, g_strdup(detail));
    self->label_width = MAX(self->label_width, tui_text_measure(label));
    self->detail_width = MAX(self->detail_width, tui_text_measure(detail));
}
