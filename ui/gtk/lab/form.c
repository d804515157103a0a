#include "ui/gtk/lab/form.h"

#include "ui/gtk/param-editor.h"
#include "ui/gtk/resources.h"
#include <math.h>

#define LONGEST_BESIDE_TITLE 14

typedef struct {
    CopLabForm *form;
    const CopParam *param;
    GtkWidget *box;
    CopParamEditor *editor;
    GtkRange *slider; /* may be NULL */
} Row;

struct _CopLabForm {
    GtkBox parent_instance;
    CopLabSettings *settings;
    GPtrArray *rows;
    const GtkWidget *source; /* of the change under way, which must not be echoed to it */
};

static guint changed_signal, settled_signal;

G_DEFINE_FINAL_TYPE(CopLabForm, cop_lab_form, GTK_TYPE_BOX)

static gboolean is_logarithmic(const CopParam *param)
{
    return param->minimum > 0 && param->maximum >= 200 * param->minimum;
}

/* Its slider has too few pixels for anything between the powers of two. */
static gboolean only_doubles(const CopParam *param)
{
    return param->type == COP_PARAM_INT && is_logarithmic(param) && param->maximum > 0x1p16;
}

static double to_slider(const CopParam *param, double value)
{
    return is_logarithmic(param) ? log2(value) : value;
}

static void show_row(Row *row, gboolean drops_errors)
{
    CopLabForm *self = row->form;
    const char *value = cop_lab_settings_get(self->settings, row->param->name);
    gboolean applies = cop_lab_settings_applies(self->settings, row->param);
    gboolean is_stale = g_strcmp0(cop_param_editor_get_value(row->editor), value) != 0 ||
                        (cop_param_editor_get_error(row->editor) && (drops_errors || !applies));
    gtk_widget_set_visible(row->box, applies);
    if (is_stale && self->source != GTK_WIDGET(row->editor))
        cop_param_editor_set_value(row->editor, value);
    if (row->slider && value && self->source != GTK_WIDGET(row->slider))
        gtk_range_set_value(row->slider, to_slider(row->param, g_ascii_strtod(value, NULL)));
}

static void on_settings_changed(CopLabForm *self)
{
    for (guint i = 0; i < self->rows->len; i++)
        show_row(self->rows->pdata[i], FALSE);
}

void cop_lab_form_reset(CopLabForm *self)
{
    for (guint i = 0; i < self->rows->len; i++)
        show_row(self->rows->pdata[i], TRUE);
    g_signal_emit(self, changed_signal, 0);
}

static void settle(CopLabForm *self)
{
    g_signal_emit(self, settled_signal, 0);
}

static gboolean settle_later(gpointer self)
{
    if (gtk_widget_get_mapped(self))
        settle(self);
    return G_SOURCE_REMOVE;
}

/* A list gives the focus back to its button once it has closed. Who chose by keys keeps it there.
 */
static void on_chosen(CopLabForm *self)
{
    if (!gtk_window_get_focus_visible(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)))))
        g_idle_add_full(G_PRIORITY_DEFAULT, settle_later, g_object_ref(self), g_object_unref);
}

static void on_edited(Row *row)
{
    CopLabForm *self = row->form;
    self->source = GTK_WIDGET(row->editor);
    cop_lab_settings_set(self->settings, row->param->name, cop_param_editor_get_value(row->editor),
                         NULL);
    self->source = NULL;
    g_signal_emit(self, changed_signal, 0);
    if (row->param->type == COP_PARAM_CHOICE && gtk_widget_get_mapped(GTK_WIDGET(self)))
        on_chosen(self);
}

/* Only the user's moves come here. They give two digits, or a power of two that is near. */
static gboolean on_slid(GtkRange *slider, GtkScrollType type, double position, Row *row)
{
    CopLabForm *self = row->form;
    const CopParam *param = row->param;
    double value = is_logarithmic(param) ? exp2(position) : position;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (param->type != COP_PARAM_INT)
        value = g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.2g", value), NULL);
    else if (only_doubles(param) ||
             (is_logarithmic(param) && fabs(position - round(position)) < 0.2))
        value = exp2(round(position));
    self->source = GTK_WIDGET(slider);
    cop_lab_settings_set_number(self->settings, param->name, value);
    self->source = NULL;
    g_signal_emit(self, changed_signal, 0);
    return GDK_EVENT_PROPAGATE;
}

static void add_slider(Row *row, GtkRange *slider)
{
    const CopParam *param = row->param;
    double low = to_slider(param, param->minimum), high = to_slider(param, param->maximum);
    double step = is_logarithmic(param) && !only_doubles(param) ? 0.5
                  : param->type == COP_PARAM_INT                ? 1
                                                                : (high - low) / 50;
    row->slider = slider;
    gtk_range_set_range(slider, low, high);
    gtk_range_set_increments(slider, step, 4 * step);
    gtk_accessible_update_property(GTK_ACCESSIBLE(slider), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   param->title, -1);
    gtk_widget_set_visible(GTK_WIDGET(slider), TRUE);
    g_signal_connect(slider, "change-value", G_CALLBACK(on_slid), row);
}

static gboolean needs_own_line(const CopParam *param)
{
    return param->type == COP_PARAM_TEXT && param->fallback &&
           strlen(param->fallback) > LONGEST_BESIDE_TITLE;
}

static void add_row(CopLabForm *self, const CopParam *param)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(COP_RESOURCE("ui/lab-row.ui"));
    Row *row = g_new(Row, 1);
    *row = (Row){self, param, GTK_WIDGET(gtk_builder_get_object(builder, "row")),
                 cop_param_editor_new(param, TRUE), NULL};
    g_ptr_array_add(self->rows, row);

    GtkWidget *control = cop_param_editor_get_control(row->editor);
    GtkLabel *title = GTK_LABEL(gtk_builder_get_object(builder, "title"));
    gtk_label_set_text(title, param->title);
    gtk_label_set_mnemonic_widget(title, control);
    gtk_widget_set_tooltip_text(GTK_WIDGET(title), param->help);
    if (GTK_IS_ENTRY(control)) {
        g_signal_connect_swapped(control, "activate", G_CALLBACK(settle), self);
        g_object_set(control, "width-chars", param->type == COP_PARAM_TEXT ? 17 : 7, NULL);
    }
    GtkBox *line = GTK_BOX(gtk_builder_get_object(builder, "line"));
    gtk_box_append(line, GTK_WIDGET(row->editor));
    if (needs_own_line(param)) {
        g_object_set(line, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);
        gtk_widget_set_hexpand(control, TRUE);
    }
    g_signal_connect_swapped(row->editor, "changed", G_CALLBACK(on_edited), row);
    if ((param->type == COP_PARAM_INT || param->type == COP_PARAM_REAL) && param->fallback &&
        param->maximum < 0x1p53)
        add_slider(row, GTK_RANGE(gtk_builder_get_object(builder, "slider")));
    gtk_box_append(GTK_BOX(self), row->box);
}

void cop_lab_form_bind(CopLabForm *self, CopLabSettings *settings, const CopParam *params)
{
    self->settings = g_object_ref(settings);
    for (const CopParam *param = params; param->name; param++)
        if (!param->advanced)
            add_row(self, param);
    g_signal_connect_object(settings, "changed", G_CALLBACK(on_settings_changed), self,
                            G_CONNECT_SWAPPED);
    on_settings_changed(self);
}

void cop_lab_form_set_choice_titles(CopLabForm *self, const char *name, const char *const *titles)
{
    for (guint i = 0; i < self->rows->len; i++) {
        Row *row = self->rows->pdata[i];
        if (!g_str_equal(row->param->name, name))
            continue;
        g_autoptr(GtkStringList) items = gtk_string_list_new(NULL);
        for (int choice = 0; row->param->choices[choice]; choice++)
            gtk_string_list_append(items, titles[choice]);
        g_signal_handlers_block_by_func(row->editor, on_edited, row);
        gtk_drop_down_set_model(GTK_DROP_DOWN(cop_param_editor_get_control(row->editor)),
                                G_LIST_MODEL(items));
        cop_param_editor_set_value(row->editor, cop_lab_settings_get(self->settings, name));
        g_signal_handlers_unblock_by_func(row->editor, on_edited, row);
    }
}

const GError *cop_lab_form_get_error(CopLabForm *self)
{
    const GError *error = NULL;
    for (guint i = 0; i < self->rows->len && !error; i++)
        error = cop_param_editor_get_error(((Row *)self->rows->pdata[i])->editor);
    return error;
}

static void cop_lab_form_finalize(GObject *object)
{
    g_clear_object(&COP_LAB_FORM(object)->settings);
    g_ptr_array_unref(COP_LAB_FORM(object)->rows);
    G_OBJECT_CLASS(cop_lab_form_parent_class)->finalize(object);
}

static void cop_lab_form_class_init(CopLabFormClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_lab_form_finalize;
    changed_signal = g_signal_new("changed", COP_TYPE_LAB_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    settled_signal = g_signal_new("settled", COP_TYPE_LAB_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void cop_lab_form_init(CopLabForm *self)
{
    self->rows = g_ptr_array_new_with_free_func(g_free);
}
