/* One way of looking at an entry. The result page shows the views of the table in views.c.
 * A view that zooms has the action "view.zoom", which takes 1 for in, -1 for out and 0 for all. */
#pragma once

#include "app/session/session.h"
#include "ui/scene/figure.h"
#include <adwaita.h>

#define COP_TYPE_VIEW (cop_view_get_type())
G_DECLARE_INTERFACE(CopView, cop_view, COP, VIEW, GtkWidget)

struct _CopViewInterface {
    GTypeInterface parent;

    /* Called with an entry that the view applies to when it comes to show it, and again if that
     * entry was running and is done; and with NULL when it should let go. A view that is hidden
     * may keep its entry. It follows the entry's cuts and selection itself. */
    void (*set_entry)(CopView *self, CopEntry *entry);

    /* Returns the figure of what it shows, with its options set. */
    CopFigureRequest *(*dup_figure)(CopView *self);
};

void cop_view_set_entry(CopView *self, CopEntry *entry);
CopFigureRequest *cop_view_dup_figure(CopView *self);

typedef struct {
    const char *name, *title, *tooltip;
    gboolean (*applies)(const CopResult *result); /* NULL for always */

    /* Called when it is first shown. `actions` are the window's. */
    CopView *(*create)(CopSession *session, GActionMap *actions);

    gboolean follows_run;  /* it also shows the partial results of an entry that is running */
    gboolean is_preferred; /* where it applies, it shows first, rather than the heatmap */
    gboolean (*prefers)(const CopResult *result); /* the same for some results; may be NULL */

    /* May be NULL. Returns a text that stands for what it would show of the form's job before that
     * runs, or NULL for nothing. It applies while there is one, and comes forward for a new one. */
    char *(*previews)(const CopJob *job);
} CopViewKind;

/* All views, the heatmap first; ends with one that has no name. */
const CopViewKind *cop_view_kinds(void);
