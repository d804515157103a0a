/* A pane is a screen or a dialog: some state, a way to draw it, and a table of keys. The line of
 * keys at the bottom and the help are both made from that table. */
#pragma once

#include "app/session/entry.h"
#include "ui/tui/term/draw.h"
#include "ui/tui/term/event.h"

typedef struct TuiApp TuiApp;
typedef struct TuiPane TuiPane;

/* Tables of these end with an entry that has neither keys nor a label. */
typedef struct {
    int keys[4];       /* none if the pane's own handler takes them */
    const char *label; /* the keys as they are listed; NULL if the entry before lists them */
    const char *hint;  /* a word for the bottom line; NULL to be only in the help */
    const char *help;
    void (*act)(TuiPane *pane, int argument);
    int argument;
    gboolean (*is_offered)(TuiPane *pane); /* NULL for always */
} TuiBinding;

/* Only the size is needed. */
typedef struct {
    const char *title;
    gsize size; /* of a struct that starts with a TuiPane, and is zeroed at first */
    const TuiBinding *bindings;

    /* A pane is always drawn before it gets an event. This returns FALSE while it has nothing to
     * work on, and then it gets none. */
    gboolean (*draw)(TuiPane *pane, TuiRect area);

    /* Comes before the bindings. Returns whether it took the event. */
    gboolean (*handle)(TuiPane *pane, const TuiEvent *event);
    void (*clear)(TuiPane *pane);

    /* The rest is for screens. */
    gboolean (*applies)(CopEntry *entry); /* to an entry that is done; NULL for any in any state */
    gboolean is_about_data;               /* and not about the selected entry */
    gboolean shows_answer;                /* so it comes forward when a run ends */

    /* Goes to the next selected name (1), the one before (-1), or the first from here on (0). */
    void (*find)(TuiPane *pane, int direction);
} TuiPaneClass;

struct TuiPane {
    const TuiPaneClass *class;
    TuiApp *app;
    CopEntry *entry; /* what a screen shows; NULL for a dialog */
    gboolean is_ready;
};

/* References `entry`, which may be NULL. */
TuiPane *tui_pane_new(const TuiPaneClass *class, TuiApp *app, CopEntry *entry);
void tui_pane_free(TuiPane *pane);

void tui_pane_draw(TuiPane *pane, TuiRect area);
gboolean tui_pane_handle(TuiPane *pane, const TuiEvent *event);

gboolean tui_bindings_act(const TuiBinding *bindings, TuiPane *pane, int key);

/* Writes as many hints as fit, each of which can be clicked. */
void tui_bindings_draw_hints(const TuiBinding *bindings, TuiPane *pane, TuiRect line);

#define TUI_EACH_BINDING(binding, table)                                                           \
    for (const TuiBinding *(binding) = (table);                                                    \
         (binding) && ((binding)->label || (binding)->keys[0]); (binding)++)
