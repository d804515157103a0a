#include "ui/gtk/file-chooser.h"

#define DIALOG_KEY "file-chooser"
#define FOLDER_KEY "last-folder"

typedef struct {
    CopPathFunc on_chosen;
    gpointer data;
    GDestroyNotify free_data;
} Request;

static void free_request(gpointer data, GClosure *closure)
{
    Request *request = data;
    if (request->free_data)
        request->free_data(request->data);
    g_free(request);
}

/* Where the last file was chosen, and at first the working directory. */
static void set_first_folder(GtkFileChooser *chooser, GtkWindow *window)
{
    GFile *last = g_object_get_data(G_OBJECT(window), FOLDER_KEY);
    g_autoptr(GFile) folder = last ? g_object_ref(last) : g_file_new_for_path(".");
    gtk_file_chooser_set_current_folder(chooser, folder, NULL);
}

static void on_response(GtkNativeDialog *dialog, int response, Request *request)
{
    g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT
                                ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog))
                                : NULL;
    GObject *window = G_OBJECT(gtk_native_dialog_get_transient_for(dialog));
    if (!window)
        return;
    if (file && g_file_peek_path(file)) {
        g_object_set_data_full(window, FOLDER_KEY, g_file_get_parent(file), g_object_unref);
        request->on_chosen(g_file_peek_path(file), request->data);
    }
    g_object_set_data(window, DIALOG_KEY, NULL);
}

static void suggest_name(GtkFileChooser *chooser, const CopFileQuestion *question)
{
    /* A table opens in a spreadsheet, so it is the first guess wherever it is on offer. */
    const char *usual =
        g_strv_contains(question->extensions, ".tsv") ? ".tsv" : question->extensions[0];
    g_autofree char *name = g_strconcat(question->stem, usual, NULL);
    gtk_file_chooser_set_current_name(chooser, name);

    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    g_autofree char *formats = g_strjoinv(", ", (GStrv)question->extensions);
    gtk_file_filter_set_name(filter, formats);
    for (const char *const *extension = question->extensions; *extension; extension++)
        gtk_file_filter_add_suffix(filter, *extension + 1);
    gtk_file_chooser_add_filter(chooser, filter);
}

static void ask(GtkWidget *parent, const CopFileQuestion *question, GtkFileChooserAction action,
                Request request)
{
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(parent));
    GtkFileChooserNative *dialog =
        gtk_file_chooser_native_new(question->title, window, action, NULL, NULL);
    set_first_folder(GTK_FILE_CHOOSER(dialog), window);
    if (question->stem)
        suggest_name(GTK_FILE_CHOOSER(dialog), question);

    g_signal_connect_data(dialog, "response", G_CALLBACK(on_response),
                          g_memdup2(&request, sizeof request), free_request, 0);
    /* GTK does not own a native dialog, so the window does. */
    g_object_set_data_full(G_OBJECT(window), DIALOG_KEY, dialog, g_object_unref);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

void cop_choose_file(GtkWidget *parent, const CopFileQuestion *question, CopPathFunc on_chosen,
                     gpointer data, GDestroyNotify free_data)
{
    ask(parent, question,
        question->stem ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN,
        (Request){on_chosen, data, free_data});
}

void cop_choose_folder(GtkWidget *parent, const char *title, CopPathFunc on_chosen, gpointer data,
                       GDestroyNotify free_data)
{
    ask(parent, &(CopFileQuestion){.title = title}, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
        (Request){on_chosen, data, free_data});
}
