#include "ui/gtk/figure-dialog.h"

#include "app/session/describe.h"
#include "app/session/work.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/saving.h"
#include "ui/gtk/views/drawing.h"
#include "ui/gtk/views/notice.h"
#include "ui/gtk/views/toast.h"
#include "ui/scene/figures/options.h"

#define PREVIEW_PIXELS 1100 /* along its longer side */

/* In the order of the form's lists. */
static const char *const extensions[] = {".pdf", ".svg", ".png"};
static const struct {
    const char *name;
    double points;
    guint digits;
} units[] = {{"mm", 96 / 25.4, 0}, {"in", 96, 2}, {"px", 1, 0}};

/* The view's request, which threads share, at one size. */
typedef struct {
    CopFigureRequest **shared;
    CopFigureRequest request; /* borrows from the shared one */
    GdkTexture *preview;
    CopPoint size;
} Proof;

G_DECLARE_FINAL_TYPE(CopFigureDialog, cop_figure_dialog, COP, FIGURE_DIALOG, AdwWindow)

struct _CopFigureDialog {
    AdwWindow parent_instance;
    GtkPicture *picture;
    CopNotice *notice;
    GtkDropDown *format, *unit;
    GtkSpinButton *width, *height, *dpi;
    GtkWidget *form, *save_button, *from;
    CopSession *session;
    CopEntry *entry;
    CopFigureRequest **shared;
    CopWork *work;
    guint shown_unit;
    gboolean has_size; /* FALSE until the natural one is known, and while the form is being set */
};

G_DEFINE_FINAL_TYPE(CopFigureDialog, cop_figure_dialog, ADW_TYPE_WINDOW)

static void clear_shared(gpointer shared)
{
    cop_figure_request_free(*(CopFigureRequest **)shared);
}

static void free_proof(gpointer data)
{
    Proof *proof = data;
    g_atomic_rc_box_release_full(proof->shared, clear_shared);
    g_clear_object(&proof->preview);
    g_free(proof);
}

static char *describe_size(CopFigureDialog *self)
{
    char width[G_ASCII_DTOSTR_BUF_SIZE], height[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup_printf(
        "%sx%s%s",
        g_ascii_formatd(width, sizeof width, "%g", gtk_spin_button_get_value(self->width)),
        g_ascii_formatd(height, sizeof height, "%g", gtk_spin_button_get_value(self->height)),
        units[self->shown_unit].name);
}

static const char *get_extension(CopFigureDialog *self)
{
    return extensions[gtk_drop_down_get_selected(self->format)];
}

/* A size in pixels needs no resolution. */
static int get_dpi(CopFigureDialog *self)
{
    return units[self->shown_unit].points > 1 ? gtk_spin_button_get_value_as_int(self->dpi) : 0;
}

static Proof *create_proof(CopFigureDialog *self, GError **error)
{
    g_autofree char *size = describe_size(self);
    CopFigureRequest request = **self->shared;
    request.dpi = get_dpi(self);
    if (self->has_size && (!cop_figure_size_parse(size, &request.size, error) ||
                           !cop_figure_request_check(&request, get_extension(self), error)))
        return NULL;
    Proof *proof = g_new(Proof, 1);
    *proof = (Proof){.shared = g_atomic_rc_box_acquire(self->shared), .request = request};
    return proof;
}

static gboolean draw_preview(gpointer data, CopResult *result, const CopWatch *watch,
                             GError **error)
{
    Proof *proof = data;
    double longer = MAX(proof->request.size.width, proof->request.size.height);
    g_autoptr(CopDisplayList) list = cop_figure_request_draw(
        &proof->request, result, longer > 0 ? MIN(PREVIEW_PIXELS / longer, 2) : 1,
        watch->cancellable, error);
    if (!list)
        return FALSE;
    proof->preview = cop_render_texture(list, TRUE);
    proof->size = (CopPoint){list->width, list->height};
    return TRUE;
}

static void refuse(CopFigureDialog *self, const GError *error)
{
    g_autoptr(GString) message = g_string_new(error->message);
    g_string_replace(message, "--figure-size or --figure-dpi", "the size or the resolution", 0);
    g_string_replace(message, "--figure-size ", "The size ", 0);
    g_autofree char *sentence = cop_describe_message(message->str, NULL);
    cop_work_stop(self->work);
    cop_notice_show_text(self->notice, sentence);
    gtk_widget_set_sensitive(self->save_button, FALSE);
}

static void start_preview(CopFigureDialog *self)
{
    g_autoptr(GError) error = NULL;
    Proof *proof = create_proof(self, &error);
    if (!proof) {
        refuse(self, error);
        return;
    }
    gtk_widget_set_sensitive(self->save_button, self->has_size);
    cop_work_start(self->work, self->entry, proof);
}

static void on_changed(CopFigureDialog *self)
{
    if (self->has_size)
        start_preview(self);
}

static void show_size(CopFigureDialog *self, CopPoint size)
{
    GtkSpinButton *buttons[] = {self->width, self->height};
    self->has_size = FALSE;
    self->shown_unit = gtk_drop_down_get_selected(self->unit);
    double steps = pow(10, units[self->shown_unit].digits);
    for (int i = 0; i < 2; i++) {
        double length = (i == 0 ? size.x : size.y) / units[self->shown_unit].points;
        gtk_spin_button_set_digits(buttons[i], units[self->shown_unit].digits);
        gtk_spin_button_set_increments(buttons[i], steps > 1 ? 0.25 : 5, steps > 1 ? 1 : 50);
        gtk_spin_button_set_value(buttons[i], ceil(length * steps - 1e-6) / steps);
    }
    self->has_size = TRUE;
    gtk_widget_set_sensitive(GTK_WIDGET(self->dpi), get_dpi(self) > 0);
    start_preview(self);
}

static void on_unit_chosen(CopFigureDialog *self)
{
    double points = units[self->shown_unit].points;
    show_size(self, (CopPoint){points * gtk_spin_button_get_value(self->width),
                               points * gtk_spin_button_get_value(self->height)});
}

static void show_preview(gpointer dialog, gpointer data, const GError *error)
{
    CopFigureDialog *self = dialog;
    const Proof *proof = data;
    if (error) {
        refuse(self, error);
        return;
    }
    gtk_picture_set_paintable(self->picture, GDK_PAINTABLE(proof->preview));
    cop_notice_hide(self->notice);
    if (self->has_size) {
        g_debug("preview: %.0f by %.0f", proof->size.x, proof->size.y);
        return;
    }
    gtk_widget_set_sensitive(self->form, TRUE);
    show_size(self, proof->size);
    gtk_widget_grab_focus(GTK_WIDGET(self->width));
}

static gboolean write_proof(CopResult *result, gpointer proof, CopStagedFile *file, GError **error)
{
    return cop_figure_request_write(&((Proof *)proof)->request, result,
                                    cop_staged_file_get_path(file),
                                    cop_staged_file_get_stream(file), NULL, error);
}

static void on_save(CopFigureDialog *self)
{
    gtk_spin_button_update(self->width);
    gtk_spin_button_update(self->height);
    gtk_spin_button_update(self->dpi);
    Proof *proof = self->has_size ? create_proof(self, NULL) : NULL;
    if (!proof)
        return;
    const char *const chosen[] = {get_extension(self), NULL};
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
    cop_save_as(self->from, self->session,
                (CopSaveQuestion){proof->request.figure->name, "Figure", chosen},
                (CopExportWriter){write_proof, proof, free_proof, FALSE});
    gtk_window_destroy(GTK_WINDOW(self));
}

static void on_copy_command(CopFigureDialog *self)
{
    g_autofree char *size = describe_size(self);
    g_autofree char *flags = cop_figure_request_to_flags(
        *self->shared, cop_result_get_matrix(cop_entry_get_result(self->entry)));
    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command, "coppice plot RESULT.h5 --plot figure%s %s --figure-size %s",
                    get_extension(self), flags, size);
    if (get_dpi(self) > 0)
        g_string_append_printf(command, " --figure-dpi %d", get_dpi(self));
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), command->str);
    cop_toast(GTK_WIDGET(self->picture), "Copied; it needs a saved result in place of RESULT.h5");
    g_debug("command: %s", command->str);
}

void cop_figure_dialog_present(GtkWidget *from, CopSession *session, CopFigureRequest *request)
{
    CopFigureDialog *self = g_object_new(cop_figure_dialog_get_type(), "transient-for",
                                         gtk_widget_get_root(from), NULL);
    self->from = from;
    self->session = g_object_ref(session);
    self->entry = g_object_ref(cop_session_get_selected(session));
    self->shared = g_atomic_rc_box_dup(sizeof request, &request);
    cop_notice_show_busy(self->notice, "Drawing…");
    start_preview(self);
    gtk_window_present(GTK_WINDOW(self));
}

static void cop_figure_dialog_dispose(GObject *object)
{
    CopFigureDialog *self = COP_FIGURE_DIALOG(object);
    self->has_size = FALSE;
    g_clear_pointer(&self->work, cop_work_free);
    g_clear_object(&self->session);
    g_clear_object(&self->entry);
    if (self->shared)
        g_atomic_rc_box_release_full(g_steal_pointer(&self->shared), clear_shared);
    G_OBJECT_CLASS(cop_figure_dialog_parent_class)->dispose(object);
}

static void cop_figure_dialog_class_init(CopFigureDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_figure_dialog_dispose;
    g_type_ensure(COP_TYPE_NOTICE);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/figure-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopFigureDialog, picture);
    gtk_widget_class_bind_template_child(widget_class, CopFigureDialog, notice);
    gtk_widget_class_bind_template_child(widget_class, CopFigureDialog, format);
    gtk_widget_class_bind_template_child(widget_class, CopFigureDialog, unit);
    gtk_widget_class_bind_template_child(widget_class, CopFigureDialog, width);
    gtk_widget_class_bind_template_child(widget_class, CopFigureDialog, height);
    gtk_widget_class_bind_template_child(widget_class, CopFigureDialog, dpi);
    gtk_widget_class_bind_template_child(widget_class, CopFigureDialog, form);
    gtk_widget_class_bind_template_child(widget_class, CopFigureDialog, save_button);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_unit_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_save);
    gtk_widget_class_bind_template_callback(widget_class, on_copy_command);
}

static void cop_figure_dialog_init(CopFigureDialog *self)
{
    static const CopWorkKind kind = {draw_preview, show_preview, free_proof};
    gtk_widget_init_template(GTK_WIDGET(self));
    self->work = cop_work_new(&kind, self);
}
