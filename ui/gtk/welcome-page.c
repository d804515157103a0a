#include "ui/gtk/welcome-page.h"

#include "app/session/recent.h"
#include "app/session/samples.h"
#include "ui/gtk/resources.h"

#define SAMPLE_COLUMNS 2

struct _CopWelcomePage {
    AdwBin parent_instance;
    GtkGrid *samples;
    GtkWidget *recent_section;
    GtkListBox *recent;
    GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(CopWelcomePage, cop_welcome_page, ADW_TYPE_BIN)

static void set_label(GtkBuilder *builder, const char *id, const char *text)
{
    gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, id)), text);
}

static void add_samples(CopWelcomePage *self)
{
    int index = 0;
    for (const CopSample *sample = cop_samples(); sample->name; sample++, index++) {
        g_autoptr(GtkBuilder) builder =
            gtk_builder_new_from_resource(COP_RESOURCE("ui/sample-card.ui"));
        GtkWidget *card = GTK_WIDGET(gtk_builder_get_object(builder, "card"));
        set_label(builder, "title", sample->title);
        set_label(builder, "description", sample->description);
        set_label(builder, "credit", sample->credit);
        gtk_actionable_set_action_target(GTK_ACTIONABLE(card), "s", sample->name);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(card), "win.open-sample");
        gtk_accessible_update_property(GTK_ACCESSIBLE(card), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       sample->title, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                       sample->description, -1);
        gtk_grid_attach(self->samples, card, index % SAMPLE_COLUMNS, index / SAMPLE_COLUMNS, 1, 1);
    }
}

static GtkWidget *create_recent_row(const char *path)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *place = g_filename_display_name(directory);
    AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE,
                                     "title-lines", 1, "subtitle-lines", 1, NULL);
    adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), name);
    adw_action_row_set_subtitle(row, place);
    gtk_actionable_set_action_target_value(GTK_ACTIONABLE(row), g_variant_new_bytestring(path));
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-path");
    return GTK_WIDGET(row);
}

static void on_recent_listed(GObject *source, GAsyncResult *result, gpointer page)
{
    g_auto(GStrv) paths = cop_recent_list_finish(result, NULL);
    if (!paths)
        return;
    CopWelcomePage *self = page;
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->recent, 0));)
        gtk_list_box_remove(self->recent, GTK_WIDGET(row));
    for (char **path = paths; *path; path++)
        gtk_list_box_append(self->recent, create_recent_row(*path));
    gtk_widget_set_visible(self->recent_section, paths[0] != NULL);
}

static void on_map(CopWelcomePage *self)
{
    cop_recent_list_async(self->cancellable, on_recent_listed, self);
}

static void cop_welcome_page_dispose(GObject *object)
{
    CopWelcomePage *self = COP_WELCOME_PAGE(object);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    G_OBJECT_CLASS(cop_welcome_page_parent_class)->dispose(object);
}

static void cop_welcome_page_class_init(CopWelcomePageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_welcome_page_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/welcome-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopWelcomePage, samples);
    gtk_widget_class_bind_template_child(widget_class, CopWelcomePage, recent_section);
    gtk_widget_class_bind_template_child(widget_class, CopWelcomePage, recent);
    gtk_widget_class_bind_template_callback(widget_class, on_map);
}

static void cop_welcome_page_init(CopWelcomePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->cancellable = g_cancellable_new();
    add_samples(self);
}
