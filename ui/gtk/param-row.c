#include "ui/gtk/param-row.h"

#include "app/session/describe.h"
#include "app/session/steps.h"
#include "ui/gtk/resources.h"

struct _CopParamRow {
    AdwPreferencesRow parent_instance;
    GtkBox *lines, *first_line;
    GtkLabel *title;
    GtkWidget *remove_button;
    CopParamEditor *editor;
    CopDraft *draft;
    const CopParam *param;
    char *problem;
    gboolean is_step, is_offered;
    gboolean is_waiting; /* a step that the user has added, but that has no value yet */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(CopParamRow, cop_param_row, ADW_TYPE_PREFERENCES_ROW)

static void update_problem(CopParamRow *self)
{
    const GError *error = cop_param_editor_get_error(self->editor);
    g_autofree char *earlier = g_steal_pointer(&self->problem);
    if (error)
        self->problem = cop_describe_message(error->message, cop_draft_get_values(self->draft));
    else if (self->is_waiting)
        self->problem = g_strdup_printf("Fill in “%s”, or remove that step.", self->param->title);
    if (g_strcmp0(earlier, self->problem) != 0)
        g_signal_emit(self, changed_signal, 0);
}

static const char *get_given_value(CopParamRow *self)
{
    const CopJob *job = cop_draft_get_values(self->draft);
    return cop_job_is_set(job, self->param->name) ? cop_job_get(job, self->param->name) : NULL;
}

static void on_draft_changed(CopParamRow *self)
{
    const CopJob *job = cop_draft_get_values(self->draft);
    if (cop_job_find_param(job, self->param->name) != self->param)
        return; /* the operation has changed, and this row is on its way out */
    gboolean is_on = cop_job_has_step(job, self->param);
    self->is_waiting &= !is_on;
    gboolean is_shown = cop_job_param_applies(job, self->param) &&
                        (is_on || self->is_waiting || (self->is_offered && !self->is_step));
    if (g_strcmp0(cop_param_editor_get_value(self->editor), get_given_value(self)) != 0 ||
        (self->problem && !is_shown))
        cop_param_editor_set_value(self->editor, get_given_value(self));
    gtk_widget_set_visible(GTK_WIDGET(self), is_shown);
    update_problem(self);
}

static void on_edited(CopParamRow *self)
{
    self->is_waiting = self->is_step;
    cop_draft_set(self->draft, self->param->name, cop_param_editor_get_value(self->editor), NULL);
}

static void on_remove(CopParamRow *self)
{
    gtk_widget_child_focus(GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self))), GTK_DIR_TAB_FORWARD);
    self->is_waiting = FALSE;
    cop_draft_set(self->draft, self->param->name, NULL, NULL);
}

void cop_param_row_reset(CopParamRow *self)
{
    self->is_waiting = FALSE;
    if (self->problem)
        cop_param_editor_set_value(self->editor, get_given_value(self));
    on_draft_changed(self);
}

void cop_param_row_add_step(CopParamRow *self)
{
    self->is_waiting = TRUE;
    cop_draft_set(self->draft, self->param->name, cop_step_get_first_value(self->param), NULL);
    GtkWidget *control = cop_param_editor_get_control(self->editor);
    gtk_widget_grab_focus(self->param->type == COP_PARAM_FLAG ? self->remove_button : control);
    if (self->param->type == COP_PARAM_PATH)
        gtk_widget_activate(control);
}

void cop_param_row_set_offered(CopParamRow *self, gboolean is_offered)
{
    self->is_offered = is_offered;
    on_draft_changed(self);
}

/* A step's text gets a line of its own, since it is often long. */
static void place_editor(CopParamRow *self)
{
    GtkWidget *editor = GTK_WIDGET(self->editor),
              *control = cop_param_editor_get_control(self->editor);
    CopParamType type = self->param->type;
    if (self->is_step && (type == COP_PARAM_TEXT || type == COP_PARAM_PATH)) {
        gtk_widget_set_hexpand(control, TRUE);
        gtk_box_append(self->lines, editor);
    } else {
        gtk_box_insert_child_after(self->first_line, editor, GTK_WIDGET(self->title));
    }
    gtk_widget_set_visible(editor, !self->is_step || type != COP_PARAM_FLAG);
    gtk_label_set_mnemonic_widget(self->title, control);
}

static CopParamRow *create(CopDraft *draft, const CopParam *param, gboolean is_step)
{
    CopParamRow *self = g_object_new(COP_TYPE_PARAM_ROW, "tooltip-text", param->help, NULL);
    self->draft = g_object_ref(draft);
    self->param = param;
    self->is_step = is_step;
    self->is_offered = TRUE;
    self->editor = cop_param_editor_new(param, !is_step);
    place_editor(self);
    gtk_label_set_text(self->title, param->title);

    g_autofree char *removal = g_strdup_printf("Remove “%s”", param->title);
    gtk_widget_set_visible(self->remove_button, is_step);
    gtk_widget_set_tooltip_text(self->remove_button, removal);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->remove_button),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, removal, -1);

    g_signal_connect_object(self->editor, "changed", G_CALLBACK(on_edited), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(draft, "changed", G_CALLBACK(on_draft_changed), self,
                            G_CONNECT_SWAPPED);
    on_draft_changed(self);
    return self;
}

CopParamRow *cop_param_row_new(CopDraft *draft, const CopParam *param)
{
    return create(draft, param, FALSE);
}

CopParamRow *cop_param_row_new_step(CopDraft *draft, const CopParam *param)
{
    return create(draft, param, TRUE);
}

const CopParam *cop_param_row_get_param(CopParamRow *self)
{
    return self->param;
}

CopParamEditor *cop_param_row_get_editor(CopParamRow *self)
{
    return self->editor;
}

const char *cop_param_row_get_problem(CopParamRow *self)
{
    return self->problem;
}

static void cop_param_row_dispose(GObject *object)
{
    CopParamRow *self = COP_PARAM_ROW(object);
    if (self->draft)
        g_signal_handlers_disconnect_by_data(self->draft, self);
    g_clear_object(&self->draft);
    g_clear_pointer(&self->problem, g_free);
    G_OBJECT_CLASS(cop_param_row_parent_class)->dispose(object);
}

static void cop_param_row_class_init(CopParamRowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_param_row_dispose;
    changed_signal = g_signal_new("changed", COP_TYPE_PARAM_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/param-row.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopParamRow, lines);
    gtk_widget_class_bind_template_child(widget_class, CopParamRow, first_line);
    gtk_widget_class_bind_template_child(widget_class, CopParamRow, title);
    gtk_widget_class_bind_template_child(widget_class, CopParamRow, remove_button);
    gtk_widget_class_bind_template_callback(widget_class, on_remove);
}

static void cop_param_row_init(CopParamRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
