#include "ui/gtk/exporter.h"

#include "app/session/describe.h"
#include "app/session/export.h"
#include "core/operation.h"
#include "core/output.h"
#include "core/result.h"
#include "ui/gtk/file-chooser.h"
#include "ui/scene/figure.h"

/* One kind of file, and the command that writes it. */
typedef struct {
    CopExporter *exporter;
    const char *name, *title;
    const char *const *extensions; /* NULL for an output, which knows its own */
    CopExportFunc write;           /* NULL for the figure */
    GSimpleAction *action;
} Kind;

struct _CopExporter {
    GObject parent_instance;
    CopSession *session;
    AdwToastOverlay *toasts; /* weak: a file may be finished after the window has closed */
    GPtrArray *kinds;
    CopResultPage *page; /* weak */
    GMenu *menu, *outputs;
    const CopOperation *operation; /* whose outputs the menu has */
};

typedef struct {
    const Kind *kind;
    CopEntry *entry;
    CopFigureRequest *figure;
} Request;

G_DEFINE_FINAL_TYPE(CopExporter, cop_exporter, G_TYPE_OBJECT)

static gboolean write_figure(CopResult *result, gpointer request, CopStagedFile *file,
                             GError **error)
{
    return cop_figure_request_write(request, result, cop_staged_file_get_path(file),
                                    cop_staged_file_get_stream(file), NULL, error);
}

static void show_failure(GtkWindow *window, const GError *error)
{
    g_autofree char *message = cop_describe_message(error->message, NULL);
    GtkWidget *dialog = adw_message_dialog_new(window, "The File Was Not Written", message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", "_Close");
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_written(GObject *source, GAsyncResult *result, gpointer exporter)
{
    g_autoptr(CopExporter) self = exporter;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = cop_export_finish(result, &error);
    g_debug("export: %s", path ? path : error->message);
    GtkRoot *window = self->toasts ? gtk_widget_get_root(GTK_WIDGET(self->toasts)) : NULL;
    if (path && window) {
        g_autofree char *name = g_filename_display_basename(path);
        g_autofree char *markup = g_markup_printf_escaped("Saved “%s”", name);
        adw_toast_overlay_add_toast(self->toasts, adw_toast_new(markup));
    } else if (window) {
        show_failure(GTK_WINDOW(window), error);
    } else if (error) {
        g_printerr("coppice: %s\n", error->message);
    }
}

static void on_path_chosen(const char *path, gpointer data)
{
    Request *request = data;
    const Kind *kind = request->kind;
    CopExporter *self = g_object_ref(kind->exporter);
    if (kind->write) {
        cop_export_async(request->entry, kind->write, kind->name, path, on_written, self);
        return;
    }
    CopExportWriter writer = {write_figure, g_steal_pointer(&request->figure),
                              (GDestroyNotify)cop_figure_request_free, FALSE};
    cop_export_with_async(request->entry, writer, path, on_written, self);
}

static void free_request(gpointer data)
{
    Request *request = data;
    g_clear_pointer(&request->figure, cop_figure_request_free);
    g_object_unref(request->entry);
    g_free(request);
}

/* "golub-labels", from "golub.tsv.gz". */
static char *suggest_stem(CopSession *session, const Kind *kind)
{
    const char *path = cop_job_get(cop_entry_get_job(cop_session_get_data(session)), "file");
    g_autofree char *base = g_filename_display_basename(path);
    base[strcspn(base, ".")] = '\0';
    return g_strdup_printf("%s-%s", base, kind->name);
}

static void on_activate(GSimpleAction *action, GVariant *unused, const Kind *kind)
{
    CopExporter *self = kind->exporter;
    g_autofree char *stem = suggest_stem(self->session, kind);
    g_autofree char *title = g_strconcat("Save ", kind->title, NULL);
    Request *request = g_new(Request, 1);
    *request = (Request){kind, g_object_ref(cop_session_get_selected(self->session)), NULL};
    if (!kind->write)
        request->figure = cop_view_dup_figure(cop_result_page_get_view(self->page));
    g_auto(GStrv) extensions =
        kind->extensions ? g_strdupv((GStrv)kind->extensions)
                         : cop_output_list_extensions(cop_output_find(kind->name),
                                                      cop_entry_get_result(request->entry));
    cop_choose_file(GTK_WIDGET(self->toasts),
                    &(CopFileQuestion){title, stem, (const char *const *)extensions},
                    on_path_chosen, request, free_request);
}

static void append_item(GMenu *section, const char *name, const char *title)
{
    g_autofree char *action = g_strconcat("win.export-", name, NULL);
    g_autofree char *label = g_strconcat(title, "…", NULL);
    g_menu_append(section, label, action);
}

static void list_outputs(CopExporter *self, const CopOperation *operation)
{
    if (operation == self->operation)
        return;
    self->operation = operation;
    g_menu_remove_all(self->outputs);
    for (const CopOutput *const *output = cop_outputs(); *output; output++)
        if (cop_output_applies(*output, operation))
            append_item(self->outputs, (*output)->name, (*output)->title);
}

static void update_actions(CopExporter *self)
{
    CopEntry *entry = cop_session_get_selected(self->session);
    if (entry && cop_entry_get_result(entry))
        list_outputs(self, cop_job_get_operation(cop_result_get_job(cop_entry_get_result(entry))));
    for (guint i = 0; i < self->kinds->len; i++) {
        const Kind *kind = self->kinds->pdata[i];
        gboolean is_possible = entry && cop_entry_get_result(entry);
        if (is_possible && kind->write == cop_export_output)
            is_possible = cop_export_has_output(entry, kind->name);
        g_simple_action_set_enabled(kind->action, is_possible);
    }
}

static void add_kind(CopExporter *self, GActionMap *actions, Kind model)
{
    g_autofree char *action_name = g_strconcat("export-", model.name, NULL);
    model.exporter = self;
    model.action = g_simple_action_new(action_name, NULL);
    Kind *kind = g_memdup2(&model, sizeof model);
    g_ptr_array_add(self->kinds, kind);
    g_signal_connect(kind->action, "activate", G_CALLBACK(on_activate), kind);
    g_action_map_add_action(actions, G_ACTION(kind->action));
}

static void free_kind(gpointer data)
{
    Kind *kind = data;
    g_signal_handlers_disconnect_by_data(kind->action, kind);
    g_object_unref(kind->action);
    g_free(kind);
}

static void add_kinds(CopExporter *self, GActionMap *actions)
{
    static const char *const figure[] = {".png", ".svg", ".pdf", NULL};
    static const char *const result[] = {".h5", NULL};
    static const char *const recipe[] = {".json", NULL};
    static const Kind whole_kinds[] = {
        {.name = "figure", .title = "Figure", .extensions = figure},
        {.name = "result",
         .title = "Result",
         .extensions = result,
         .write = cop_export_result_file},
        {.name = "recipe", .title = "Recipe", .extensions = recipe, .write = cop_export_recipe},
    };
    g_autoptr(GMenu) whole = g_menu_new();
    for (gsize i = 0; i < G_N_ELEMENTS(whole_kinds); i++) {
        add_kind(self, actions, whole_kinds[i]);
        append_item(whole, whole_kinds[i].name, whole_kinds[i].title);
    }
    for (const CopOutput *const *output = cop_outputs(); *output; output++)
        add_kind(
            self, actions,
            (Kind){.name = (*output)->name, .title = (*output)->title, .write = cop_export_output});
    g_menu_append_section(self->menu, NULL, G_MENU_MODEL(whole));
    g_menu_append_section(self->menu, NULL, G_MENU_MODEL(self->outputs));
}

CopExporter *cop_exporter_new(CopSession *session, GActionMap *actions, AdwToastOverlay *toasts,
                              CopResultPage *page)
{
    CopExporter *self = g_object_new(COP_TYPE_EXPORTER, NULL);
    self->session = g_object_ref(session);
    g_set_weak_pointer(&self->toasts, toasts);
    g_set_weak_pointer(&self->page, page);
    add_kinds(self, actions);
    g_signal_connect_object(session, "changed", G_CALLBACK(update_actions), self,
                            G_CONNECT_SWAPPED);
    update_actions(self);
    return self;
}

GMenuModel *cop_exporter_get_menu(CopExporter *self)
{
    return G_MENU_MODEL(self->menu);
}

static void cop_exporter_finalize(GObject *object)
{
    CopExporter *self = COP_EXPORTER(object);
    g_clear_weak_pointer(&self->toasts);
    g_clear_weak_pointer(&self->page);
    g_object_unref(self->outputs);
    g_ptr_array_unref(self->kinds);
    g_object_unref(self->menu);
    g_object_unref(self->session);
    G_OBJECT_CLASS(cop_exporter_parent_class)->finalize(object);
}

static void cop_exporter_class_init(CopExporterClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_exporter_finalize;
}

static void cop_exporter_init(CopExporter *self)
{
    self->kinds = g_ptr_array_new_with_free_func(free_kind);
    self->menu = g_menu_new();
    self->outputs = g_menu_new();
}
