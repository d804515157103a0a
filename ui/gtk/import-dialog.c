#include "ui/gtk/import-dialog.h"

#include "app/session/describe.h"
#include "app/session/steps.h"
#include "ui/gtk/param-form.h"
#include "ui/gtk/preview-grid.h"
#include "ui/gtk/resources.h"

struct _CopImportDialog {
    AdwWindow parent_instance;
    AdwWindowTitle *heading;
    GtkLabel *detected, *notes;
    GtkSpinner *spinner;
    CopPreviewGrid *grid;
    GtkBox *forms;
    GtkWidget *read_button;
    CopParamForm *form;
    CopSession *session;
    CopImport *import;
};

G_DEFINE_FINAL_TYPE(CopImportDialog, cop_import_dialog, ADW_TYPE_WINDOW)

static const CopJob *get_job(CopImportDialog *self)
{
    return cop_draft_get_values(cop_import_get_draft(self->import));
}

static void append_note(GString *notes, const char *message, const CopJob *job)
{
    g_autofree char *sentence = cop_describe_message(message, job);
    g_string_append_printf(notes, "%s%s", notes->len > 0 ? "\n" : "", sentence);
}

static void show_notes(CopImportDialog *self)
{
    const CopPreview *preview = cop_import_get_preview(self->import);
    const GError *problem = cop_import_get_problem(self->import);
    const char *typo = cop_param_form_get_problem(self->form);
    g_autoptr(GString) notes = g_string_new(typo);
    if (problem)
        append_note(notes, problem->message, get_job(self));
    for (guint i = 0; preview && i < preview->warnings->len; i++)
        append_note(notes, preview->warnings->pdata[i], get_job(self));
    if (preview && !problem && preview->n_rows == 0)
        append_note(notes, "this file is too large to preview", NULL);
    gtk_label_set_text(self->notes, notes->str);
    gtk_widget_set_visible(GTK_WIDGET(self->notes), notes->len > 0);
    gtk_widget_set_css_classes(
        GTK_WIDGET(self->notes),
        (const char *[]){"import-notes", problem || typo ? "failing" : NULL, NULL});
    gtk_widget_set_sensitive(self->read_button, !typo);
}

static void offer_parameters(CopImportDialog *self)
{
    const CopPreview *preview = cop_import_get_preview(self->import);
    for (const CopParam *param = cop_job_get_params(get_job(self), COP_SECTION_INPUT); param->name;
         param++) {
        CopParamRow *row = cop_param_form_get_row(self->form, param->name);
        if (!row)
            continue;
        g_auto(GStrv) values = cop_import_suggest_values(self->import, param->name);
        cop_param_row_set_offered(
            row, preview && (preview->format || g_str_equal(param->name, "format")) &&
                     cop_preview_takes(preview, param->name));
        cop_param_editor_set_suggestions(cop_param_row_get_editor(row),
                                         (const char *const *)values);
    }
}

static void on_import_changed(CopImportDialog *self)
{
    gboolean is_busy = cop_import_is_busy(self->import);
    g_autofree char *detected = cop_import_describe(self->import);
    gtk_label_set_text(self->detected, detected);
    gtk_spinner_set_spinning(self->spinner, is_busy);
    if (is_busy && cop_import_get_preview(self->import))
        return;
    offer_parameters(self);
    show_notes(self);
}

static void on_read(CopImportDialog *self)
{
    g_autoptr(CopJob) job = cop_draft_dup_job(cop_import_get_draft(self->import));
    cop_draft_load(cop_session_get_input_draft(self->session), COP_SECTION_INPUT, job);
    cop_session_read_again(self->session);
    gtk_window_close(GTK_WINDOW(self));
}

/* The grid sets the roles, and the inspector the cleaning; here they are for those who type. */
static gboolean is_folded(const CopParam *param)
{
    static const char *const roles[] = {"row-names", "value-columns", "annotation-columns",
                                        "ignore", NULL};
    return g_strv_contains(roles, param->name) ||
           (cop_step_cleans_images(param) && !g_str_equal(param->name, "auto-mask"));
}

void cop_import_dialog_present(GtkWindow *parent, CopSession *session)
{
    CopImportDialog *self = g_object_new(COP_TYPE_IMPORT_DIALOG, "transient-for", parent, NULL);
    self->session = g_object_ref(session);
    self->import = cop_import_new(cop_draft_get_values(cop_session_get_input_draft(session)),
                                  COP_PREVIEW_GRID_ROWS);
    g_autofree char *name = g_filename_display_basename(cop_job_get(get_job(self), "file"));
    adw_window_title_set_subtitle(self->heading, name);

    self->form =
        cop_param_form_new(cop_import_get_draft(self->import), COP_SECTION_INPUT, "", is_folded);
    gtk_box_append(self->forms, GTK_WIDGET(self->form));
    cop_preview_grid_bind(self->grid, self->import);
    g_signal_connect_swapped(self->form, "changed", G_CALLBACK(show_notes), self);
    g_signal_connect_swapped(self->import, "changed", G_CALLBACK(on_import_changed), self);
    on_import_changed(self);
    gtk_window_set_focus(GTK_WINDOW(self), self->read_button);
    gtk_window_present(GTK_WINDOW(self));
}

/* The preview stops as the dialog closes; disposal may come much later. */
static void cop_import_dialog_unrealize(GtkWidget *widget)
{
    CopImportDialog *self = COP_IMPORT_DIALOG(widget);
    g_signal_handlers_disconnect_by_data(self->import, self);
    g_signal_handlers_disconnect_by_data(self->form, self);
    cop_import_cancel(self->import);
    GTK_WIDGET_CLASS(cop_import_dialog_parent_class)->unrealize(widget);
}

static void cop_import_dialog_dispose(GObject *object)
{
    CopImportDialog *self = COP_IMPORT_DIALOG(object);
    G_OBJECT_CLASS(cop_import_dialog_parent_class)->dispose(object);
    g_clear_object(&self->import);
    g_clear_object(&self->session);
}

static void cop_import_dialog_class_init(CopImportDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_import_dialog_dispose;
    widget_class->unrealize = cop_import_dialog_unrealize;
    g_type_ensure(COP_TYPE_PREVIEW_GRID);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/import-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopImportDialog, heading);
    gtk_widget_class_bind_template_child(widget_class, CopImportDialog, detected);
    gtk_widget_class_bind_template_child(widget_class, CopImportDialog, notes);
    gtk_widget_class_bind_template_child(widget_class, CopImportDialog, spinner);
    gtk_widget_class_bind_template_child(widget_class, CopImportDialog, grid);
    gtk_widget_class_bind_template_child(widget_class, CopImportDialog, forms);
    gtk_widget_class_bind_template_child(widget_class, CopImportDialog, read_button);
    gtk_widget_class_bind_template_callback(widget_class, on_read);
}

static void cop_import_dialog_init(CopImportDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
