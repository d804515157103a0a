#include "ui/gtk/target-button.h"

#include "app/session/describe.h"
#include "app/session/targets.h"
#include "ui/gtk/resources.h"

struct _CopTargetButton {
    AdwBin parent_instance;
    GtkMenuButton *button;
    GtkListBox *list;
    CopDraft *draft;
    GArray *targets; /* CopTarget; NULL until they have been probed */
    GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(CopTargetButton, cop_target_button, ADW_TYPE_BIN)

static GtkWidget *create_row(const CopTarget *target, gboolean is_chosen)
{
    g_autofree char *detail = cop_describe_message(target->detail, NULL);
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", target->backend->title,
                     "activatable", target->is_available, NULL);
    adw_action_row_set_subtitle(row, detail);
    if (is_chosen)
        adw_action_row_add_suffix(row, gtk_image_new_from_icon_name("object-select-symbolic"));
    if (target->is_available) {
        gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "s", target->backend->name);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.run-on");
    } else {
        gtk_widget_add_css_class(GTK_WIDGET(row), "unavailable");
    }
    return GTK_WIDGET(row);
}

static gboolean is_chosen(CopTargetButton *self, const CopBackend *backend)
{
    return g_str_equal(backend->name, cop_job_get(cop_draft_get_values(self->draft), "backend"));
}

static void update_label(CopTargetButton *self)
{
    for (const CopBackend *backend = cop_backends(); backend->name; backend++)
        if (is_chosen(self, backend))
            gtk_menu_button_set_label(self->button, backend->title);
}

static void fill_list(CopTargetButton *self)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    for (guint i = 0; self->targets && i < self->targets->len; i++) {
        const CopTarget *target = &g_array_index(self->targets, CopTarget, i);
        gtk_list_box_append(self->list, create_row(target, is_chosen(self, target->backend)));
    }
}

static void on_probed(GObject *source, GAsyncResult *result, gpointer button)
{
    GArray *targets = cop_targets_probe_finish(result, NULL);
    if (targets) {
        COP_TARGET_BUTTON(button)->targets = targets;
        fill_list(button);
    }
}

static void on_run_on(GSimpleAction *action, GVariant *name, gpointer button)
{
    CopTargetButton *self = button;
    cop_draft_set(self->draft, "backend", g_variant_get_string(name, NULL), NULL);
    update_label(self);
    gtk_menu_button_popdown(self->button);
}

void cop_target_button_bind(CopTargetButton *self, CopDraft *draft, GActionMap *actions)
{
    static const GActionEntry run_on = {
        .name = "run-on", .activate = on_run_on, .parameter_type = "s"};
    self->draft = g_object_ref(draft);
    g_action_map_add_action_entries(actions, &run_on, 1, self);
    update_label(self);
    self->cancellable = g_cancellable_new();
    cop_targets_probe_async(self->cancellable, on_probed, self);
}

static void cop_target_button_dispose(GObject *object)
{
    CopTargetButton *self = COP_TARGET_BUTTON(object);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->targets, g_array_unref);
    g_clear_object(&self->draft);
    G_OBJECT_CLASS(cop_target_button_parent_class)->dispose(object);
}

static void cop_target_button_class_init(CopTargetButtonClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_target_button_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/target-button.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopTargetButton, button);
    gtk_widget_class_bind_template_child(widget_class, CopTargetButton, list);
    gtk_widget_class_bind_template_callback(widget_class, fill_list);
}

static void cop_target_button_init(CopTargetButton *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
