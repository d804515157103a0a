#include "ui/gtk/param-row.h"

#include "app/session/describe.h"
#include "ui/gtk/file-chooser.h"

/* How one type of parameter is edited. */
typedef struct {
    GtkWidget *(*create)(CopParamRow *self);
    void (*show)(CopParamRow *self, const char *value);
} Editor;

struct _CopParamRow {
    AdwActionRow parent_instance;
    CopDraft *draft;
    const CopParam *param;
    const Editor *editor;
    GtkWidget *control;
    GtkWidget *clear_button; /* for a path */
    char *shown;             /* the value that the control stands for */
    char *problem;
    gboolean is_syncing; /* the control and the draft must not echo each other */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(CopParamRow, cop_param_row, ADW_TYPE_ACTION_ROW)

static const char *get_value(CopParamRow *self)
{
    return cop_job_get(cop_draft_get_values(self->draft), self->param->name);
}

static void remember_value(CopParamRow *self, const GError *error)
{
    g_free(self->shown);
    self->shown = g_strdup(get_value(self));
    if (!error && !self->problem)
        return;
    g_free(self->problem);
    self->problem =
        error ? cop_describe_message(error->message, cop_draft_get_values(self->draft)) : NULL;
    if (error)
        gtk_widget_add_css_class(self->control, "error");
    else
        gtk_widget_remove_css_class(self->control, "error");
    g_signal_emit(self, changed_signal, 0);
}

static void store(CopParamRow *self, const char *value)
{
    if (self->is_syncing)
        return;
    g_autoptr(GError) error = NULL;
    self->is_syncing = TRUE;
    cop_draft_set(self->draft, self->param->name, value, &error);
    self->is_syncing = FALSE;
    remember_value(self, error);
}

static void show_value(CopParamRow *self)
{
    self->is_syncing = TRUE;
    self->editor->show(self, get_value(self));
    self->is_syncing = FALSE;
    remember_value(self, NULL);
}

static void on_draft_changed(CopParamRow *self)
{
    if (cop_job_find_param(cop_draft_get_values(self->draft), self->param->name) != self->param)
        return; /* the operation has changed, and this row is on its way out */
    gboolean applies = cop_job_param_applies(cop_draft_get_values(self->draft), self->param);
    gtk_widget_set_visible(GTK_WIDGET(self), applies);
    if (!self->is_syncing &&
        (g_strcmp0(self->shown, get_value(self)) != 0 || (self->problem && !applies)))
        show_value(self);
}

static void on_switched(CopParamRow *self)
{
    store(self, gtk_switch_get_active(GTK_SWITCH(self->control)) ? "true" : NULL);
}

static GtkWidget *create_switch(CopParamRow *self)
{
    GtkWidget *control = gtk_switch_new();
    g_signal_connect_swapped(control, "notify::active", G_CALLBACK(on_switched), self);
    return control;
}

static void show_switch(CopParamRow *self, const char *value)
{
    gtk_switch_set_active(GTK_SWITCH(self->control), g_strcmp0(value, "true") == 0);
}

/* A choice without a default has one more item, first, for leaving it unset. */
static int count_unset_items(const CopParam *param)
{
    return param->fallback ? 0 : 1;
}

static void on_chosen(CopParamRow *self)
{
    int index = (int)gtk_drop_down_get_selected(GTK_DROP_DOWN(self->control)) -
                count_unset_items(self->param);
    store(self, index >= 0 ? self->param->choices[index] : NULL);
}

static GtkWidget *create_choice(CopParamRow *self)
{
    const CopParam *param = self->param;
    GtkStringList *items = gtk_string_list_new(NULL);
    if (count_unset_items(param) > 0)
        gtk_string_list_append(items, param->unset_title ? param->unset_title : "None");
    for (const char *const *choice = param->choices; *choice; choice++) {
        g_autofree char *title = g_strdup(*choice);
        title[0] = g_ascii_toupper(title[0]);
        gtk_string_list_append(items, title);
    }
    GtkWidget *control = gtk_drop_down_new(G_LIST_MODEL(items), NULL);
    g_signal_connect_swapped(control, "notify::selected", G_CALLBACK(on_chosen), self);
    return control;
}

static void show_choice(CopParamRow *self, const char *value)
{
    int index = cop_job_get_choice(cop_draft_get_values(self->draft), self->param->name);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->control),
                               index + count_unset_items(self->param));
}

static void on_typed(CopParamRow *self)
{
    const char *text = gtk_editable_get_text(GTK_EDITABLE(self->control));
    store(self, *text ? text : NULL);
}

static GtkWidget *create_entry(CopParamRow *self)
{
    const CopParam *param = self->param;
    GtkWidget *control = g_object_new(
        GTK_TYPE_ENTRY, "placeholder-text", param->fallback ? param->fallback : param->unset_title,
        "width-chars", 4, "max-width-chars", 4, "activates-default", TRUE, NULL);
    g_signal_connect_swapped(control, "changed", G_CALLBACK(on_typed), self);
    return control;
}

static void show_entry(CopParamRow *self, const char *value)
{
    gtk_editable_set_text(GTK_EDITABLE(self->control), value ? value : "");
}

static void set_path(const char *path, gpointer row)
{
    CopParamRow *self = row;
    const char *earlier = cop_job_get(cop_draft_get_values(self->draft), self->param->name);
    g_autofree char *all = path && earlier && self->param->repeats
                               ? g_strjoin("\n", earlier, path, NULL)
                               : g_strdup(path);
    store(row, all);
    show_value(row);
}

static void on_browse(CopParamRow *self)
{
    cop_choose_file(GTK_WIDGET(self), &(CopFileQuestion){.title = self->param->title}, set_path,
                    g_object_ref(self), g_object_unref);
}

static void on_clear(CopParamRow *self)
{
    set_path(NULL, self);
}

static GtkWidget *create_path(CopParamRow *self)
{
    self->clear_button =
        g_object_new(GTK_TYPE_BUTTON, "icon-name", "edit-clear-symbolic", "tooltip-text", "Clear",
                     "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->clear_button),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, "Clear", -1);
    g_signal_connect_swapped(self->clear_button, "clicked", G_CALLBACK(on_clear), self);
    adw_action_row_add_suffix(ADW_ACTION_ROW(self), self->clear_button);
    adw_action_row_set_subtitle_lines(ADW_ACTION_ROW(self), self->param->repeats ? 4 : 1);

    GtkWidget *control = gtk_button_new_from_icon_name(
        self->param->repeats ? "list-add-symbolic" : "document-open-symbolic");
    g_signal_connect_swapped(control, "clicked", G_CALLBACK(on_browse), self);
    return control;
}

static void show_path(CopParamRow *self, const char *value)
{
    g_auto(GStrv) paths = g_strsplit(value ? value : "", "\n", self->param->repeats ? -1 : 1);
    g_autoptr(GString) names = g_string_new(NULL);
    for (char **path = paths; *path; path++) {
        g_autofree char *name = g_filename_display_basename(*path);
        g_string_append_printf(names, "%s%s", path > paths ? ", " : "", name);
    }
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self), names->str);
    gtk_widget_set_visible(self->clear_button, value != NULL);
}

static const Editor editors[] = {
    [COP_PARAM_FLAG] = {create_switch, show_switch},
    [COP_PARAM_INT] = {create_entry, show_entry},
    [COP_PARAM_REAL] = {create_entry, show_entry},
    [COP_PARAM_SIZE] = {create_entry, show_entry},
    [COP_PARAM_CHOICE] = {create_choice, show_choice},
    [COP_PARAM_TEXT] = {create_entry, show_entry},
    [COP_PARAM_PATH] = {create_path, show_path},
};

CopParamRow *cop_param_row_new(CopDraft *draft, const CopParam *param)
{
    CopParamRow *self = g_object_new(COP_TYPE_PARAM_ROW, "use-markup", FALSE, "title", param->title,
                                     "tooltip-text", param->help, NULL);
    self->draft = g_object_ref(draft);
    self->param = param;
    self->editor = &editors[param->type];
    self->control = self->editor->create(self);
    gtk_widget_set_valign(self->control, GTK_ALIGN_CENTER);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->control), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   param->title, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, param->help,
                                   -1);
    adw_action_row_add_suffix(ADW_ACTION_ROW(self), self->control);
    adw_action_row_set_activatable_widget(ADW_ACTION_ROW(self), self->control);
    gtk_widget_set_focusable(GTK_WIDGET(self), FALSE);

    g_signal_connect_object(draft, "changed", G_CALLBACK(on_draft_changed), self,
                            G_CONNECT_SWAPPED);
    show_value(self);
    on_draft_changed(self);
    return self;
}

const char *cop_param_row_get_problem(CopParamRow *self)
{
    return self->problem;
}

static void cop_param_row_finalize(GObject *object)
{
    CopParamRow *self = COP_PARAM_ROW(object);
    g_object_unref(self->draft);
    g_free(self->shown);
    g_free(self->problem);
    G_OBJECT_CLASS(cop_param_row_parent_class)->finalize(object);
}

static void cop_param_row_class_init(CopParamRowClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_param_row_finalize;
    changed_signal = g_signal_new("changed", COP_TYPE_PARAM_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void cop_param_row_init(CopParamRow *self)
{
}
