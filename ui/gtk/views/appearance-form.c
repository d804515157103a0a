#include "ui/gtk/views/appearance-form.h"

#include "ui/gtk/actions.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/option-row.h"
#include "ui/gtk/views/track-list.h"

struct _CopAppearanceForm {
    AdwBin parent_instance;
    GtkBox *groups;
    GtkWidget *placeholder, *reset_button;
    CopSession *session;
    CopEntry *entry; /* that the rows are for; they are made only while the form shows */
    GSignalGroup *scene_signals;
};

G_DEFINE_FINAL_TYPE(CopAppearanceForm, cop_appearance_form, ADW_TYPE_BIN)

static AdwPreferencesGroup *add_group(CopAppearanceForm *self, const char *title)
{
    GtkWidget *group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);
    gtk_box_append(self->groups, group);
    return ADW_PREFERENCES_GROUP(group);
}

static void add_row(CopAppearanceForm *self, AdwPreferencesGroup *group, const char *name,
                    GStrv choices)
{
    if (!choices || choices[0])
        adw_preferences_group_add(group, cop_option_row_new(cop_appearance_of(self->entry), name,
                                                            (const char *const *)choices));
}

static gboolean can_split(const CopAnnotationSummary *summary)
{
    return summary->n_categories > 0;
}

static void add_axis(CopAppearanceForm *self, const CopHeatmap *heatmap, CopAxis axis)
{
    const CopHeatmapAxis *side = &heatmap->axes[axis];
    const char *cluster = side->dendrogram || side->clusters ? "cluster" : NULL;
    g_auto(GStrv) sorts =
        cop_list_headings(heatmap, axis, (const char *[]){"name", "mean", cluster, NULL}, NULL);
    g_auto(GStrv) splits = cop_list_headings(
        heatmap, axis, (const char *[]){cluster, side->clusters ? "none" : NULL, NULL}, can_split);
    g_auto(GStrv) names = cop_list_headings(heatmap, axis, NULL, NULL);
    AdwPreferencesGroup *group = add_group(self, axis == COP_AXIS_ROWS ? "Rows" : "Columns");
    add_row(self, group, cop_axis_option_name(COP_OPTION_SORT, axis), sorts);
    add_row(self, group, cop_axis_option_name(COP_OPTION_SPLIT, axis), splits);
    add_row(self, group, cop_axis_option_name(COP_OPTION_NAME, axis), names);
    add_row(self, group, cop_axis_option_name(COP_OPTION_LABEL, axis), NULL);
    const CopParam *tracks = cop_heatmap_param_find(cop_axis_option_name(COP_OPTION_TRACKS, axis));
    cop_track_list_fill(add_group(self, tracks->title), self->entry, axis);
}

static void add_rows(CopAppearanceForm *self, const CopHeatmap *heatmap)
{
    static const char *const names[] = {"color-map", "color-min", "color-max", "row-scaling",
                                        "cell-values"};
    AdwPreferencesGroup *colours = add_group(self, "Colours");
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        add_row(self, colours, names[i], NULL);
    add_axis(self, heatmap, COP_AXIS_ROWS);
    add_axis(self, heatmap, COP_AXIS_COLUMNS);
}

static void update(CopAppearanceForm *self)
{
    CopEntry *entry = cop_session_get_selected(self->session);
    gboolean is_shown = gtk_widget_get_mapped(GTK_WIDGET(self));
    CopLiveScene *live = entry && cop_entry_get_result(entry) ? cop_live_scene_of(entry) : NULL;
    const CopScene *scene = live ? cop_live_scene_get(live) : NULL;
    g_signal_group_set_target(self->scene_signals, live);
    if (entry && entry == self->entry)
        return;

    for (GtkWidget *group; (group = gtk_widget_get_first_child(GTK_WIDGET(self->groups)));)
        gtk_box_remove(self->groups, group);
    if (!scene || !is_shown)
        entry = NULL;
    g_set_object(&self->entry, entry);
    if (entry)
        add_rows(self, scene->heatmap);
    gtk_widget_set_visible(self->placeholder, !self->entry);
    gtk_widget_set_visible(self->reset_button, self->entry != NULL);
}

static void on_reset(CopAppearanceForm *self)
{
    cop_appearance_set_options(cop_appearance_of(self->entry), NULL);
}

void cop_appearance_form_bind(CopAppearanceForm *self, CopSession *session)
{
    self->session = g_object_ref(session);
    self->scene_signals =
        cop_signal_group_new(COP_TYPE_LIVE_SCENE, "built", G_CALLBACK(update), self);
    g_signal_connect_object(session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(update), NULL);
}

static void cop_appearance_form_dispose(GObject *object)
{
    CopAppearanceForm *self = COP_APPEARANCE_FORM(object);
    g_clear_object(&self->scene_signals);
    g_clear_object(&self->entry);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(cop_appearance_form_parent_class)->dispose(object);
}

static void cop_appearance_form_class_init(CopAppearanceFormClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_appearance_form_dispose;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                COP_RESOURCE("ui/appearance-form.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopAppearanceForm, groups);
    gtk_widget_class_bind_template_child(widget_class, CopAppearanceForm, placeholder);
    gtk_widget_class_bind_template_child(widget_class, CopAppearanceForm, reset_button);
    gtk_widget_class_bind_template_callback(widget_class, on_reset);
}

static void cop_appearance_form_init(CopAppearanceForm *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
