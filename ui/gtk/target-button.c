#include "ui/gtk/target-button.h"

#include "app/session/describe.h"
#include "app/session/targets.h"
#include "ui/gtk/resources.h"

struct _CopTargetButton {
    AdwBin parent_instance;
    GtkMenuButton *button;
    GtkListBox *list;
    CopDraft *draft;
    GSimpleAction *action;
    GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(CopTargetButton, cop_target_button, ADW_TYPE_BIN)

static void on_chosen(CopTargetButton *self, GVariant *name)
{
    for (const CopBackend *backend = cop_backends(); backend->name; backend++)
        if (g_str_equal(backend->name, g_variant_get_string(name, NULL)))
            gtk_menu_button_set_label(self->button, backend->title);
    g_simple_action_set_state(self->action, name);
    cop_draft_set(self->draft, "backend", g_variant_get_string(name, NULL), NULL);
    gtk_menu_button_popdown(self->button);
}

static GtkWidget *create_row(const CopTarget *target)
{
    GtkWidget *radio = g_object_new(GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER,
                                    "action-target", g_variant_new_string(target->backend->name),
                                    "action-name", "target.choose", NULL);
    g_autofree char *detail = cop_describe_message(target->detail, NULL);
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", target->backend->title,
                     "sensitive", target->is_available, NULL);
    adw_action_row_set_subtitle(row, detail);
    adw_action_row_add_prefix(row, radio);
    adw_action_row_set_activatable_widget(row, radio);
    return GTK_WIDGET(row);
}

static void on_probed(GObject *source, GAsyncResult *result, gpointer button)
{
    g_autoptr(GArray) targets = cop_targets_probe_finish(result, NULL);
    for (guint i = 0; targets && i < targets->len; i++)
        gtk_list_box_append(COP_TARGET_BUTTON(button)->list,
                            create_row(&g_array_index(targets, CopTarget, i)));
}

void cop_target_button_bind(CopTargetButton *self, CopDraft *draft)
{
    g_autoptr(GVariant) name = g_variant_ref_sink(
        g_variant_new_string(cop_job_get(cop_draft_get_values(draft), "backend")));
    self->draft = g_object_ref(draft);
    self->action = g_simple_action_new_stateful("choose", G_VARIANT_TYPE_STRING, name);
    g_signal_connect_swapped(self->action, "change-state", G_CALLBACK(on_chosen), self);
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(self->action));
    gtk_widget_insert_action_group(GTK_WIDGET(self), "target", G_ACTION_GROUP(group));
    on_chosen(self, name);

    self->cancellable = g_cancellable_new();
    cop_targets_probe_async(self->cancellable, on_probed, self);
}

static void cop_target_button_dispose(GObject *object)
{
    CopTargetButton *self = COP_TARGET_BUTTON(object);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_object(&self->action);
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
}

static void cop_target_button_init(CopTargetButton *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
