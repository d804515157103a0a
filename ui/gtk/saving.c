#include "ui/gtk/saving.h"

#include "app/session/describe.h"
#include "app/session/export-kinds.h"
#include "ui/gtk/file-chooser.h"
#include "ui/gtk/views/toast.h"

#define MILLISECONDS_BEFORE_A_TOAST 1000

typedef struct {
    GtkWidget *from; /* weak: a file may be finished after the window has closed */
    CopEntry *entry;
    CopExportWriter writer; /* until the writing starts */
    guint patience;         /* a timeout, until the toast is shown */
    AdwToast *busy;         /* weak */
} Request;

static void clear_request(gpointer data)
{
    Request *request = data;
    if (request->writer.data)
        request->writer.free_data(request->writer.data);
    g_clear_weak_pointer(&request->from);
    g_clear_weak_pointer(&request->busy);
    g_object_unref(request->entry);
}

static void release_request(gpointer request)
{
    g_rc_box_release_full(request, clear_request);
}

static void tell(GtkRoot *window, const char *heading, const char *message)
{
    GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(window), heading, message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", "_Close");
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_written(GObject *source, GAsyncResult *result, gpointer data)
{
    Request *request = data;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = cop_export_finish(result, &error);
    g_debug("export: %s", path ? path : error->message);
    GtkRoot *window = request->from ? gtk_widget_get_root(request->from) : NULL;
    g_clear_handle_id(&request->patience, g_source_remove);
    if (request->busy && window)
        adw_toast_dismiss(request->busy);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        g_clear_error(&error);
    g_autofree char *omissions = path ? cop_export_describe_omissions(result) : NULL;
    if (omissions && window) {
        tell(window, "Saved Without Some Annotations", omissions);
    } else if (path && window) {
        g_autofree char *name = g_filename_display_basename(path);
        cop_toast(request->from, "Saved “%s”", name);
    } else if (error && window) {
        g_autofree char *message = cop_describe_message(error->message, NULL);
        tell(window, "The File Was Not Written", message);
    } else if (error) {
        g_printerr("coppice: %s\n", error->message);
    }
    release_request(data);
}

static void forget_toast(Request *request)
{
    g_clear_weak_pointer(&request->busy);
}

static void release_from_closure(gpointer request, GClosure *closure)
{
    release_request(request);
}

/* Distances may be computed on their way to the file, which can take hours. */
static gboolean offer_to_stop(gpointer data)
{
    Request *request = data;
    GtkWidget *overlay =
        request->from ? gtk_widget_get_ancestor(request->from, ADW_TYPE_TOAST_OVERLAY) : NULL;
    request->patience = 0;
    if (!overlay)
        return G_SOURCE_REMOVE;
    AdwToast *toast = adw_toast_new("Writing the file…");
    adw_toast_set_timeout(toast, 0);
    adw_toast_set_button_label(toast, "Stop");
    adw_toast_set_action_name(toast, "win.cancel-exports");
    g_set_weak_pointer(&request->busy, toast);
    g_signal_connect_data(toast, "dismissed", G_CALLBACK(forget_toast), g_rc_box_acquire(request),
                          release_from_closure, G_CONNECT_SWAPPED);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), toast);
    return G_SOURCE_REMOVE;
}

static void on_path_chosen(const char *path, gpointer data)
{
    Request *request = data;
    cop_export_with_async(request->entry, request->writer, path, on_written,
                          g_rc_box_acquire(request));
    request->writer.data = NULL;
    request->patience = g_timeout_add(MILLISECONDS_BEFORE_A_TOAST, offer_to_stop, request);
}

void cop_save_as(GtkWidget *from, CopSession *session, CopSaveQuestion question,
                 CopExportWriter writer)
{
    g_autofree char *stem = cop_export_suggest_stem(session, question.name);
    g_autofree char *title = g_strconcat("Save ", question.title, NULL);
    Request *request = g_rc_box_new0(Request);
    *request =
        (Request){.entry = g_object_ref(cop_session_get_selected(session)), .writer = writer};
    g_set_weak_pointer(&request->from, from);
    cop_choose_file(from, &(CopFileQuestion){title, stem, question.extensions}, on_path_chosen,
                    request, release_request);
}
