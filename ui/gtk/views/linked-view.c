#include "ui/gtk/views/linked-view.h"

#include "app/session/appearance.h"
#include "app/session/charts.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/card.h"
#include "ui/gtk/views/tool-row.h"

#define CLICK_REACH 8 /* a press that moves further is a drag */

typedef struct {
    GtkWidget *tools;
    GtkDropDown *axis_choice;
    GtkOverlay *overlay;
    GtkWidget *drawing;
    CopCard *card;
    CopNotice *notice;
    CopSession *session;
    CopEntry *entry;
    CopAxis axis;
    gint64 cut;
    CopChanges pending;
    CopResult *partial; /* the last that it told of */
    CopPoint press;
    gboolean has_dragged;
} CopLinkedViewPrivate;

static void view_init(CopViewInterface *interface);
static void buildable_init(GtkBuildableIface *interface);
static GtkBuildableIface *parent_buildable;

G_DEFINE_ABSTRACT_TYPE_WITH_CODE(CopLinkedView, cop_linked_view, GTK_TYPE_BOX,
                                 G_ADD_PRIVATE(CopLinkedView)
                                     G_IMPLEMENT_INTERFACE(COP_TYPE_VIEW, view_init)
                                         G_IMPLEMENT_INTERFACE(GTK_TYPE_BUILDABLE, buildable_init))

static CopLinkedViewPrivate *private_of(gpointer view)
{
    return cop_linked_view_get_instance_private(view);
}

CopSession *cop_linked_view_get_session(gpointer view)
{
    return private_of(view)->session;
}

CopEntry *cop_linked_view_get_entry(gpointer view)
{
    return private_of(view)->entry;
}

CopAxis cop_linked_view_get_axis(gpointer view)
{
    return private_of(view)->axis;
}

CopNotice *cop_linked_view_get_notice(gpointer view)
{
    return private_of(view)->notice;
}

GtkWidget *cop_linked_view_get_drawing(gpointer view)
{
    return private_of(view)->drawing;
}

CopResult *cop_linked_view_get_result(gpointer view)
{
    CopEntry *entry = private_of(view)->entry;
    if (!entry)
        return NULL;
    return cop_entry_get_result(entry) ? cop_entry_get_result(entry) : cop_entry_get_partial(entry);
}

const CopIndexSet *cop_linked_view_get_selected(gpointer view)
{
    return cop_selection_get(cop_selection_of(private_of(view)->entry), private_of(view)->axis);
}

void cop_linked_view_select(gpointer view, const CopIndexSet *set, GdkModifierType keys)
{
    CopLinkedViewPrivate *priv = private_of(view);
    if (!priv->entry || !cop_entry_get_result(priv->entry))
        return;
    const CopIndexSet *before = cop_linked_view_get_selected(view);
    gboolean keeps = keys & (GDK_SHIFT_MASK | GDK_CONTROL_MASK) && before;
    g_autoptr(CopIndexSet) after = keeps ? cop_index_set_copy(before) : cop_index_set_ref(set);
    gboolean adds = (keys & GDK_SHIFT_MASK) != 0;
    for (gint64 i = cop_index_set_next(set, 0); keeps && !adds && i >= 0;
         i = cop_index_set_next(set, i + 1))
        adds = !cop_index_set_contains(before, i);
    for (gint64 i = cop_index_set_next(set, 0); keeps && i >= 0; i = cop_index_set_next(set, i + 1))
        cop_index_set_put(after, i, adds);
    cop_selection_set(cop_selection_of(priv->entry), priv->axis, after);
    g_debug("selected: %" G_GINT64_FORMAT, cop_index_set_count(after));
}

void cop_linked_view_redraw(gpointer view, const char *summary)
{
    CopLinkedViewPrivate *priv = private_of(view);
    cop_notice_hide(priv->notice);
    cop_card_hide(priv->card);
    cop_drawing_invalidate(COP_DRAWING(priv->drawing));
    if (summary)
        gtk_accessible_update_property(GTK_ACCESSIBLE(priv->drawing),
                                       GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, summary, -1);
}

static void note_changes(CopLinkedView *self, CopChanges changes)
{
    CopLinkedViewPrivate *priv = private_of(self);
    priv->pending |= changes & COP_CHANGE_SOURCE ? ~0U : changes;
    if (!priv->pending || !cop_linked_view_get_result(self) ||
        !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    changes = priv->pending;
    priv->pending = 0;
    COP_LINKED_VIEW_GET_CLASS(self)->update(self, changes);
}

static void start_afresh(CopLinkedView *self)
{
    CopLinkedViewPrivate *priv = private_of(self);
    COP_LINKED_VIEW_GET_CLASS(self)->forget(self);
    cop_linked_view_redraw(self, "");
    priv->cut = priv->entry ? cop_entry_get_cut(priv->entry, priv->axis) : 0;
    note_changes(self, COP_CHANGE_SOURCE);
}

static void on_session_changed(CopLinkedView *self)
{
    CopLinkedViewPrivate *priv = private_of(self);
    gint64 cut = priv->entry ? cop_entry_get_cut(priv->entry, priv->axis) : 0;
    CopChanges changes = cut != priv->cut ? COP_CHANGE_CLUSTERS : COP_CHANGE_OTHER_RUNS;
    priv->cut = cut;
    note_changes(self, changes);
}

static void on_progress(CopLinkedView *self)
{
    CopLinkedViewPrivate *priv = private_of(self);
    CopResult *partial = cop_entry_get_partial(priv->entry);
    if (!partial || partial == priv->partial)
        return;
    g_clear_pointer(&priv->partial, cop_result_unref);
    priv->partial = cop_result_ref(partial);
    note_changes(self, COP_CHANGE_CLUSTERS);
}

static void on_selection_changed(CopLinkedView *self)
{
    note_changes(self, COP_CHANGE_SELECTION);
}

static void on_appearance_changed(CopLinkedView *self)
{
    note_changes(self, COP_CHANGE_APPEARANCE);
}

static void on_axis_chosen(CopLinkedView *self)
{
    CopLinkedViewPrivate *priv = private_of(self);
    CopAxis axis = gtk_drop_down_get_selected(priv->axis_choice);
    if (axis != priv->axis) {
        priv->axis = axis;
        start_afresh(self);
    }
}

gboolean cop_offers_only_rows(const CopResult *result, CopAxis axis)
{
    return axis == COP_AXIS_ROWS;
}

static void offer_axes(CopLinkedView *self, const CopResult *result)
{
    CopLinkedViewPrivate *priv = private_of(self);
    CopLinkedViewClass *class = COP_LINKED_VIEW_GET_CLASS(self);
    priv->axis = class->get_usual_axis ? class->get_usual_axis(result) : cop_usual_axis(result);
    gtk_drop_down_set_selected(priv->axis_choice, priv->axis);
    gtk_widget_set_visible(GTK_WIDGET(priv->axis_choice),
                           !class->offers_axis ||
                               class->offers_axis(result, cop_axis_other(priv->axis)));
}

static void let_go(CopLinkedView *self)
{
    g_autoptr(CopEntry) entry = g_steal_pointer(&private_of(self)->entry);
    g_clear_pointer(&private_of(self)->partial, cop_result_unref);
    if (!entry)
        return;
    g_signal_handlers_disconnect_by_data(entry, self);
    g_signal_handlers_disconnect_by_data(cop_selection_of(entry), self);
    if (cop_entry_get_result(entry))
        g_signal_handlers_disconnect_by_data(cop_appearance_of(entry), self);
}

static void set_entry(CopView *view, CopEntry *entry)
{
    CopLinkedView *self = COP_LINKED_VIEW(view);
    let_go(self);
    if (entry) {
        private_of(self)->entry = g_object_ref(entry);
        g_signal_connect_swapped(entry, "progress", G_CALLBACK(on_progress), self);
        g_signal_connect_swapped(cop_selection_of(entry), "changed",
                                 G_CALLBACK(on_selection_changed), self);
        if (cop_entry_get_result(entry))
            g_signal_connect_swapped(cop_appearance_of(entry), "changed",
                                     G_CALLBACK(on_appearance_changed), self);
        offer_axes(self, cop_linked_view_get_result(self));
    }
    start_afresh(self);
}

static CopFigureRequest *dup_figure(CopView *view)
{
    return COP_LINKED_VIEW_GET_CLASS(view)->dup_figure(COP_LINKED_VIEW(view));
}

static void view_init(CopViewInterface *interface)
{
    interface->set_entry = set_entry;
    interface->dup_figure = dup_figure;
}

static void draw(CopDisplayList *list, gpointer view)
{
    if (cop_linked_view_get_result(view))
        COP_LINKED_VIEW_GET_CLASS(view)->draw(view, list);
}

static void notice_drag(CopLinkedViewPrivate *priv, double x, double y)
{
    priv->has_dragged |= hypot(x - priv->press.x, y - priv->press.y) > CLICK_REACH;
}

static void on_motion(CopLinkedView *self, double x, double y, GtkEventController *controller)
{
    CopLinkedViewPrivate *priv = private_of(self);
    CopLinkedViewClass *class = COP_LINKED_VIEW_GET_CLASS(self);
    GdkModifierType buttons = GDK_BUTTON1_MASK | GDK_BUTTON2_MASK | GDK_BUTTON3_MASK;
    notice_drag(priv, x, y);
    if (!cop_card_move(priv->card, priv->drawing, (CopPoint){x, y}))
        return;
    gboolean can_tell = class->describe && cop_linked_view_get_result(self) &&
                        !(gtk_event_controller_get_current_event_state(controller) & buttons);
    g_autofree char *text = can_tell ? class->describe(self, (CopPoint){x, y}) : NULL;
    cop_card_show(priv->card, text);
}

static void on_leave(CopLinkedView *self)
{
    cop_card_hide(private_of(self)->card);
}

static void on_pressed(CopLinkedView *self, int presses, double x, double y)
{
    private_of(self)->press = (CopPoint){x, y};
    private_of(self)->has_dragged = FALSE;
    gtk_widget_grab_focus(private_of(self)->drawing);
}

static void on_released(CopLinkedView *self, int presses, double x, double y,
                        GtkEventController *controller)
{
    CopLinkedViewClass *class = COP_LINKED_VIEW_GET_CLASS(self);
    notice_drag(private_of(self), x, y);
    if (class->click && !private_of(self)->has_dragged && cop_linked_view_get_result(self))
        class->click(self, (CopPoint){x, y}, presses,
                     gtk_event_controller_get_current_event_state(controller));
}

static void on_select_nothing(GtkWidget *view, const char *name, GVariant *unused)
{
    cop_linked_view_select(view, NULL, 0);
}

CopView *cop_linked_view_new(GType type, const char *label, CopSession *session)
{
    CopLinkedView *self = g_object_new(type, NULL);
    CopLinkedViewPrivate *priv = private_of(self);
    priv->session = g_object_ref(session);
    gtk_accessible_update_property(GTK_ACCESSIBLE(priv->drawing), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   label, -1);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_session_changed), self,
                            G_CONNECT_SWAPPED);
    return COP_VIEW(self);
}

static void add_child(GtkBuildable *buildable, GtkBuilder *builder, GObject *child,
                      const char *type)
{
    CopLinkedViewPrivate *priv = private_of(buildable);
    if (g_strcmp0(type, "tool") == 0)
        gtk_widget_set_parent(GTK_WIDGET(child), priv->tools);
    else if (g_strcmp0(type, "overlay") == 0)
        gtk_overlay_add_overlay(priv->overlay, GTK_WIDGET(child));
    else if (g_strcmp0(type, "input") == 0)
        gtk_widget_add_controller(priv->drawing, g_object_ref(GTK_EVENT_CONTROLLER(child)));
    else
        parent_buildable->add_child(buildable, builder, child, type);
}

static void buildable_init(GtkBuildableIface *interface)
{
    parent_buildable = g_type_interface_peek_parent(interface);
    interface->add_child = add_child;
}

static void cop_linked_view_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(cop_linked_view_parent_class)->map(widget);
    note_changes(COP_LINKED_VIEW(widget), COP_CHANGE_RETURN);
}

static gboolean cop_linked_view_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(private_of(widget)->drawing);
}

static void cop_linked_view_dispose(GObject *object)
{
    let_go(COP_LINKED_VIEW(object));
    g_clear_object(&private_of(object)->session);
    G_OBJECT_CLASS(cop_linked_view_parent_class)->dispose(object);
}

static void cop_linked_view_class_init(CopLinkedViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_linked_view_dispose;
    widget_class->map = cop_linked_view_map;
    widget_class->grab_focus = cop_linked_view_grab_focus;
    g_type_ensure(COP_TYPE_CARD);
    g_type_ensure(COP_TYPE_DRAWING);
    g_type_ensure(COP_TYPE_NOTICE);
    g_type_ensure(COP_TYPE_TOOL_ROW);
    gtk_widget_class_install_action(widget_class, "view.select-nothing", NULL, on_select_nothing);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/linked-view.ui"));
    gtk_widget_class_bind_template_child_private(widget_class, CopLinkedView, tools);
    gtk_widget_class_bind_template_child_private(widget_class, CopLinkedView, axis_choice);
    gtk_widget_class_bind_template_child_private(widget_class, CopLinkedView, overlay);
    gtk_widget_class_bind_template_child_private(widget_class, CopLinkedView, drawing);
    gtk_widget_class_bind_template_child_private(widget_class, CopLinkedView, card);
    gtk_widget_class_bind_template_child_private(widget_class, CopLinkedView, notice);
    gtk_widget_class_bind_template_callback(widget_class, on_axis_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_motion);
    gtk_widget_class_bind_template_callback(widget_class, on_leave);
    gtk_widget_class_bind_template_callback(widget_class, on_pressed);
    gtk_widget_class_bind_template_callback(widget_class, on_released);
}

static void cop_linked_view_init(CopLinkedView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    cop_drawing_set_func(COP_DRAWING(private_of(self)->drawing), draw, self);
}
