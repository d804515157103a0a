/* What the user does to the terminal. */
#pragma once

#include <glib.h>

#define TUI_CTRL(letter) ((letter)&0x1f)

/* A key is its character, or one of these. */
enum {
    TUI_KEY_TAB = '\t',
    TUI_KEY_ENTER = '\r',
    TUI_KEY_ESCAPE = 0x1b,
    TUI_KEY_BACKSPACE = 0x7f,
    TUI_KEY_UP = 0x110000, /* past the last character */
    TUI_KEY_DOWN,
    TUI_KEY_LEFT,
    TUI_KEY_RIGHT,
    TUI_KEY_HOME,
    TUI_KEY_END,
    TUI_KEY_PAGE_UP,
    TUI_KEY_PAGE_DOWN,
    TUI_KEY_DELETE,
    TUI_KEY_BACK_TAB,
    TUI_KEY_F1,
    TUI_KEY_SCREEN, /* plus a screen's position: what a click on its tab stands for */
    TUI_KEY_ITEM = TUI_KEY_SCREEN + 0x100, /* the same for something within a screen */
};

typedef enum {
    TUI_EVENT_NONE, /* input that means nothing here */
    TUI_EVENT_KEY,
    TUI_EVENT_PASTE,
    TUI_EVENT_CLICK,
    TUI_EVENT_DRAG,
    TUI_EVENT_WHEEL,
    TUI_EVENT_RESIZE,
    TUI_EVENT_INTERRUPT, /* Ctrl-C */
    TUI_EVENT_END,       /* SIGTERM, or the terminal has gone */
} TuiEventKind;

typedef struct {
    TuiEventKind kind;
    int key;
    int x, y;           /* of the mouse, from 0 */
    int turns;          /* of the wheel; positive is down */
    gboolean is_double; /* the second click in a row on one cell */
    char *text;         /* pasted, in UTF-8 */
} TuiEvent;

static inline gboolean tui_key_is_text(int key)
{
    return key < TUI_KEY_UP && !g_unichar_iscntrl(key);
}
