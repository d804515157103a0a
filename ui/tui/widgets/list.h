/* The cursor and the scrolling of a list whose owner draws its lines. */
#pragma once

#include "ui/tui/term/draw.h"
#include "ui/tui/term/event.h"

typedef struct {
    gint64 count, cursor;
    gint64 top;   /* the first item in view */
    TuiRect area; /* as last placed, without the scroll bar */
    gboolean holds_bar;
} TuiList;

void tui_list_set_count(TuiList *list, gint64 count);
void tui_list_move_to(TuiList *list, gint64 item);

/* Moves to an item that may be far away, and puts it in the middle if it was out of view. */
void tui_list_jump_to(TuiList *list, gint64 item);

/* Scrolls to the cursor and draws a scroll bar in the last column. Returns the end of the items in
 * view. */
gint64 tui_list_place(TuiList *list, TuiRect area);
TuiRect tui_list_get_line(const TuiList *list, gint64 item);

/* Follows the arrows, j and k, paging, Home and End, the wheel and the scroll bar. */
gboolean tui_list_navigate(TuiList *list, const TuiEvent *event);

/* Moves to the item under a click, if there is one. */
gboolean tui_list_click(TuiList *list, const TuiEvent *event);
