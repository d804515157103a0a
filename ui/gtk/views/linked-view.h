/* What the views that share an entry's selection have in common: a row of tools with the choice of
 * rows or columns, a drawing with a card for what the pointer is on, and following the entry. It
 * tells a subclass of changes only while it is on the screen.
 *
 * In a subclass's template, a child of type "tool" joins the tools, one of type "overlay" lies over
 * the drawing, and one of type "input" is an event controller for the drawing. */
#pragma once

#include "app/session/selection.h"
#include "ui/gtk/views/drawing.h"
#include "ui/gtk/views/notice.h"
#include "ui/gtk/views/view.h"

typedef enum {
    COP_CHANGE_SOURCE = 1 << 0, /* the entry or the axis; all the others come with it */
    COP_CHANGE_CLUSTERS = 1 << 1,
    COP_CHANGE_SELECTION = 1 << 2,
    COP_CHANGE_APPEARANCE = 1 << 3,
    COP_CHANGE_OTHER_RUNS = 1 << 4,
    COP_CHANGE_RETURN = 1 << 5, /* it has come onto the screen */
} CopChanges;

#define COP_TYPE_LINKED_VIEW (cop_linked_view_get_type())
G_DECLARE_DERIVABLE_TYPE(CopLinkedView, cop_linked_view, COP, LINKED_VIEW, GtkBox)

struct _CopLinkedViewClass {
    GtkBoxClass parent_class;

    /* Stops all work and drops what it shows. */
    void (*forget)(CopLinkedView *self);
    void (*update)(CopLinkedView *self, CopChanges changes);
    void (*draw)(CopLinkedView *self, CopDisplayList *list);
    CopFigureRequest *(*dup_figure)(CopLinkedView *self);

    /* Each of these may be NULL. Without `offers_axis` it offers both. */
    gboolean (*offers_axis)(const CopResult *result, CopAxis axis);
    CopAxis (*get_usual_axis)(const CopResult *result);
    char *(*describe)(CopLinkedView *self, CopPoint point);
    void (*click)(CopLinkedView *self, CopPoint point, int presses, GdkModifierType keys);
};

/* For `offers_axis`. */
gboolean cop_offers_only_rows(const CopResult *result, CopAxis axis);

/* `label` is the drawing's accessible name. */
CopView *cop_linked_view_new(GType type, const char *label, CopSession *session);

CopSession *cop_linked_view_get_session(gpointer view);
CopEntry *cop_linked_view_get_entry(gpointer view);
CopAxis cop_linked_view_get_axis(gpointer view);
CopNotice *cop_linked_view_get_notice(gpointer view);
GtkWidget *cop_linked_view_get_drawing(gpointer view);

/* The entry's result, without the user's cuts, or else its partial result. */
CopResult *cop_linked_view_get_result(gpointer view);

/* The selection on the view's axis, which may be NULL. */
const CopIndexSet *cop_linked_view_get_selected(gpointer view);

/* Selects `set`, which may be NULL; Shift adds it to the selection, and Ctrl toggles it. */
void cop_linked_view_select(gpointer view, const CopIndexSet *set, GdkModifierType keys);

/* Hides the notice, and draws again. `summary`, unless NULL, is for screen readers. */
void cop_linked_view_redraw(gpointer view, const char *summary);
