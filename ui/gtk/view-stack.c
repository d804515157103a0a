#include "ui/gtk/view-stack.h"

#include "app/session/describe.h"
#include "core/operation.h"
#include "core/result.h"
#include "ui/gtk/actions.h"
#include "ui/gtk/resources.h"

typedef struct {
    const CopViewKind *kind;
    GtkWidget *button;
    CopView *view; /* NULL until it is first shown */
    gboolean applies, has_entry;
    char *preview;
} Slot;

struct _CopViewStack {
    GtkBox parent_instance;
    GtkBox *switcher;
    GtkLabel *caption;
    GtkToggleButton *beside_button;
    GtkPaned *paned;
    GtkStack *others; /* all but the heatmap */
    CopSession *session;
    GActionMap *actions;
    CopEntry *entry;
    Slot *slots, *chosen;  /* the first slot is the heatmap's; the last has no kind */
    GHashTable *habits;    /* an operation -> the slot that the user last chose for it */
    CopEntry *habits_data; /* the data set that they were formed on; weak */
};

G_DEFINE_FINAL_TYPE(CopViewStack, cop_view_stack, GTK_TYPE_BOX)

static void build(CopViewStack *self, Slot *slot)
{
    slot->view = slot->kind->create(self->session, self->actions);
    gtk_widget_set_vexpand(GTK_WIDGET(slot->view), TRUE);
    if (slot == self->slots)
        gtk_paned_set_start_child(self->paned, GTK_WIDGET(slot->view));
    else
        gtk_stack_add_child(self->others, GTK_WIDGET(slot->view));
}

static void give_entry(CopViewStack *self, Slot *slot)
{
    if (!slot->view)
        build(self, slot);
    if (!slot->has_entry)
        cop_view_set_entry(slot->view, self->entry);
    slot->has_entry = TRUE;
}

static void arrange(CopViewStack *self)
{
    Slot *heatmap = self->slots, *chosen = self->chosen;
    if (!chosen)
        return;
    gboolean can_share = chosen != heatmap && heatmap->applies;
    gboolean is_shared = can_share && gtk_toggle_button_get_active(self->beside_button);
    cop_action_set_enabled(self->actions, "beside-heatmap", can_share);
    gtk_widget_set_visible(GTK_WIDGET(self->beside_button), can_share);
    gtk_widget_set_visible(GTK_WIDGET(heatmap->view), chosen == heatmap || is_shared);
    gtk_widget_set_visible(GTK_WIDGET(self->others), chosen != heatmap);
    if (is_shared)
        gtk_paned_set_position(self->paned, gtk_widget_get_width(GTK_WIDGET(self)) / 2);
}

static void choose(CopViewStack *self, Slot *slot)
{
    self->chosen = slot;
    give_entry(self, slot);
    if (slot != self->slots)
        gtk_stack_set_visible_child(self->others, GTK_WIDGET(slot->view));
    arrange(self);
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(self->actions, "view")),
                              g_variant_new_string(slot->kind->name));
    g_debug("view: %s", slot->kind->name);
}

static gpointer operation_of(CopEntry *entry)
{
    CopResult *result = cop_entry_get_result(entry);
    return (gpointer)cop_job_get_operation(result ? cop_result_get_job(result)
                                                  : cop_entry_get_job(entry));
}

static void choose_by_hand(CopViewStack *self, Slot *slot)
{
    g_hash_table_insert(self->habits, operation_of(self->entry), slot);
    choose(self, slot);
    gtk_widget_grab_focus(GTK_WIDGET(slot->view));
}

static void on_view(GSimpleAction *action, GVariant *name, gpointer stack)
{
    CopViewStack *self = stack;
    for (Slot *slot = self->slots; slot->kind; slot++)
        if (slot->applies && g_str_equal(slot->kind->name, g_variant_get_string(name, NULL)))
            choose_by_hand(self, slot);
}

static void on_next_view(GSimpleAction *action, GVariant *step, gpointer stack)
{
    CopViewStack *self = stack;
    int count = 0;
    while (self->slots[count].kind)
        count++;
    for (int i = 1; self->chosen && i < count; i++) {
        int turn = g_variant_get_int32(step) > 0 ? i : count - i;
        Slot *slot = &self->slots[(self->chosen - self->slots + turn) % count];
        if (slot->applies) {
            choose_by_hand(self, slot);
            return;
        }
    }
}

/* Of two views side by side, the heatmap zooms only while it has the focus. */
static void on_zoom_view(GSimpleAction *action, GVariant *step, gpointer stack)
{
    CopViewStack *self = stack;
    if (!self->chosen)
        return;
    GtkWidget *view = GTK_WIDGET(self->slots->view);
    if (!gtk_widget_get_visible(view) ||
        gtk_widget_get_focus_child(GTK_WIDGET(self->paned)) != view)
        view = GTK_WIDGET(self->chosen->view);
    gtk_widget_activate_action_variant(view, "view.zoom", step);
}

static Slot *find_first_choice(CopViewStack *self)
{
    Slot *habit = g_hash_table_lookup(self->habits, operation_of(self->entry)), *first = NULL;
    if (habit && habit->applies)
        return habit;
    for (Slot *slot = self->slots; slot->kind; slot++) {
        const CopResult *result = cop_entry_get_result(self->entry);
        gboolean prefers = result && slot->kind->prefers && slot->kind->prefers(result);
        if (slot->applies && (slot->kind->is_preferred || prefers))
            return slot;
        if (slot->applies && !first)
            first = slot;
    }
    return first;
}

static gboolean applies(const CopViewKind *kind, CopEntry *entry)
{
    CopResult *result = cop_entry_get_result(entry);
    if (!result && kind->follows_run)
        result = cop_entry_get_partial(entry);
    return result && (!kind->applies || kind->applies(result));
}

/* Returns whether the slot has something new to preview. */
static gboolean offer(CopViewStack *self, Slot *slot)
{
    g_autofree char *before = g_steal_pointer(&slot->preview);
    if (slot->kind->previews && self->entry && cop_entry_get_result(self->entry))
        slot->preview =
            slot->kind->previews(cop_draft_get_values(cop_session_get_run_draft(self->session)));
    slot->applies = self->entry && (slot->preview || applies(slot->kind, self->entry));
    gtk_widget_set_visible(slot->button, slot->applies);
    return slot->preview && g_strcmp0(slot->preview, before) != 0;
}

static void on_form_changed(CopViewStack *self)
{
    /* Selecting another entry changes the form before the entry arrives here. */
    if (!self->chosen || self->entry != cop_session_get_selected(self->session))
        return;
    for (Slot *slot = self->slots; slot->kind; slot++) {
        if (!slot->kind->previews || !offer(self, slot))
            continue;
        /* The run that follows a preview shows in the same view. */
        const CopJob *form = cop_draft_get_values(cop_session_get_run_draft(self->session));
        g_hash_table_remove(self->habits, cop_job_get_operation(form));
        if (slot != self->chosen)
            choose(self, slot);
    }
    if (!self->chosen->applies)
        choose(self, find_first_choice(self));
}

gboolean cop_view_stack_set_entry(CopViewStack *self, CopEntry *entry)
{
    /* New data starts in its own best view, such as an image in its slices. */
    if (g_set_weak_pointer(&self->habits_data, cop_session_get_data(self->session)))
        g_hash_table_remove_all(self->habits);
    g_set_object(&self->entry, entry);
    self->chosen = NULL;
    for (Slot *slot = self->slots; slot->kind; slot++) {
        if (slot->has_entry)
            cop_view_set_entry(slot->view, NULL);
        slot->has_entry = FALSE;
        offer(self, slot);
    }
    Slot *first = entry ? find_first_choice(self) : NULL;
    if (!first)
        return FALSE;

    g_autofree char *caption = cop_entry_get_result(entry) ? cop_describe_outcome(entry) : NULL;
    gtk_label_set_text(self->caption, caption ? caption : "");
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->caption), caption);
    /* The heatmap's commands, such as cutting, work in every view. */
    if (self->slots->applies)
        give_entry(self, self->slots);
    choose(self, first);
    return TRUE;
}

CopView *cop_view_stack_get_view(CopViewStack *self)
{
    return self->chosen ? self->chosen->view : NULL;
}

static GtkWidget *create_button(const CopViewKind *kind)
{
    GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", kind->title, "tooltip-text",
                                     kind->tooltip, "has-frame", FALSE, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", kind->name);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.view");
    return button;
}

void cop_view_stack_bind(CopViewStack *self, CopSession *session, GActionMap *actions)
{
    static const GActionEntry entries[] = {
        {.name = "view", .activate = on_view, .parameter_type = "s", .state = "''"},
        {.name = "next-view", .activate = on_next_view, .parameter_type = "i"},
        {.name = "zoom-view", .activate = on_zoom_view, .parameter_type = "i"},
    };
    self->session = g_object_ref(session);
    self->actions = g_object_ref(actions);
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), self);
    g_autoptr(GSimpleAction) beside = g_simple_action_new("beside-heatmap", NULL);
    g_signal_connect_object(beside, "activate", G_CALLBACK(gtk_widget_activate),
                            self->beside_button, G_CONNECT_SWAPPED);
    g_action_map_add_action(actions, G_ACTION(beside));

    GArray *slots = g_array_new(TRUE, TRUE, sizeof(Slot));
    for (const CopViewKind *kind = cop_view_kinds(); kind->name; kind++) {
        Slot slot = {.kind = kind, .button = create_button(kind)};
        gtk_box_append(self->switcher, slot.button);
        g_array_append_val(slots, slot);
    }
    self->slots = (Slot *)g_array_free(slots, FALSE);
    build(self, self->slots);
    g_signal_connect_object(cop_session_get_run_draft(session), "changed",
                            G_CALLBACK(on_form_changed), self, G_CONNECT_SWAPPED);
}

static void cop_view_stack_dispose(GObject *object)
{
    CopViewStack *self = COP_VIEW_STACK(object);
    g_clear_weak_pointer(&self->habits_data);
    g_clear_object(&self->entry);
    g_clear_object(&self->actions);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(cop_view_stack_parent_class)->dispose(object);
}

static void cop_view_stack_finalize(GObject *object)
{
    for (Slot *slot = COP_VIEW_STACK(object)->slots; slot && slot->kind; slot++)
        g_free(slot->preview);
    g_free(COP_VIEW_STACK(object)->slots);
    g_hash_table_unref(COP_VIEW_STACK(object)->habits);
    G_OBJECT_CLASS(cop_view_stack_parent_class)->finalize(object);
}

static void cop_view_stack_class_init(CopViewStackClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_view_stack_dispose;
    G_OBJECT_CLASS(class)->finalize = cop_view_stack_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/view-stack.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopViewStack, switcher);
    gtk_widget_class_bind_template_child(widget_class, CopViewStack, caption);
    gtk_widget_class_bind_template_child(widget_class, CopViewStack, beside_button);
    gtk_widget_class_bind_template_child(widget_class, CopViewStack, paned);
    gtk_widget_class_bind_template_child(widget_class, CopViewStack, others);
    gtk_widget_class_bind_template_callback(widget_class, arrange);
}

static void cop_view_stack_init(CopViewStack *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->habits = g_hash_table_new(NULL, NULL);
}
