#include "ui/tui/widgets/list.h"

#define WHEEL_LINES 3

void tui_list_move_to(TuiList *list, gint64 item)
{
    list->cursor = CLAMP(item, 0, MAX(list->count - 1, 0));
}

void tui_list_set_count(TuiList *list, gint64 count)
{
    list->count = count;
    tui_list_move_to(list, list->cursor);
}

void tui_list_jump_to(TuiList *list, gint64 item)
{
    tui_list_move_to(list, item);
    if (item < list->top || item >= list->top + list->area.height)
        list->top = item - list->area.height / 2;
}

static gint64 get_last_top(const TuiList *list)
{
    return MAX(list->count - list->area.height, 0);
}

static void draw_bar(const TuiList *list, TuiRect bar)
{
    int length = (int)MAX((gint64)bar.height * bar.height / list->count, 1);
    int start = (int)((bar.height - length) * list->top / get_last_top(list));
    tui_fill(bar, TUI_DIM, "│");
    tui_fill((TuiRect){bar.x, bar.y + start, bar.width, length}, TUI_PLAIN, "┃");
}

gint64 tui_list_place(TuiList *list, TuiRect area)
{
    TuiRect bar = tui_take_right(&area, 1);
    list->area = area;
    list->top = MAX(MIN(list->top, list->cursor), list->cursor - area.height + 1);
    list->top = CLAMP(list->top, 0, get_last_top(list));
    if (list->count > area.height && area.height > 0)
        draw_bar(list, bar);
    return MIN(list->top + area.height, list->count);
}

TuiRect tui_list_get_line(const TuiList *list, gint64 item)
{
    return tui_rect_line(list->area, (int)CLAMP(item - list->top, -1, list->area.height));
}

/* The cursor keeps its line, so that it never leaves the view. */
static void scroll_by(TuiList *list, gint64 lines)
{
    list->top = CLAMP(list->top + lines, 0, get_last_top(list));
    tui_list_move_to(list, list->cursor + lines);
}

static gboolean follow_key(TuiList *list, int key)
{
    if (key == TUI_KEY_UP || key == 'k')
        tui_list_move_to(list, list->cursor - 1);
    else if (key == TUI_KEY_DOWN || key == 'j')
        tui_list_move_to(list, list->cursor + 1);
    else if (key == TUI_KEY_PAGE_UP || key == TUI_CTRL('b'))
        scroll_by(list, -list->area.height);
    else if (key == TUI_KEY_PAGE_DOWN || key == TUI_CTRL('f'))
        scroll_by(list, list->area.height);
    else if (key == TUI_KEY_HOME || key == 'g')
        tui_list_move_to(list, 0);
    else if (key == TUI_KEY_END || key == 'G')
        tui_list_move_to(list, list->count - 1);
    else
        return FALSE;
    return TRUE;
}

gboolean tui_list_navigate(TuiList *list, const TuiEvent *event)
{
    TuiRect bar = {list->area.x + list->area.width, list->area.y, 1, list->area.height};
    if (event->kind == TUI_EVENT_KEY)
        return follow_key(list, event->key);
    if (event->kind == TUI_EVENT_WHEEL) {
        scroll_by(list, (gint64)event->turns * (get_last_top(list) > 0 ? WHEEL_LINES : 1));
        return TRUE;
    }
    if (event->kind == TUI_EVENT_CLICK)
        list->holds_bar = get_last_top(list) > 0 && tui_rect_contains(bar, event->x, event->y);
    if (!list->holds_bar || (event->kind != TUI_EVENT_CLICK && event->kind != TUI_EVENT_DRAG))
        return FALSE;
    scroll_by(list, get_last_top(list) * (event->y - bar.y) / MAX(bar.height - 1, 1) - list->top);
    return TRUE;
}

gboolean tui_list_click(TuiList *list, const TuiEvent *event)
{
    gint64 item = list->top + event->y - list->area.y;
    if (event->kind != TUI_EVENT_CLICK || !tui_rect_contains(list->area, event->x, event->y) ||
        item >= list->count)
        return FALSE;
    list->cursor = item;
    return TRUE;
}
