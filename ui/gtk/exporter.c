#include "ui/gtk/exporter.h"

#include "core/operation.h"
#include "core/output.h"
#include "core/result.h"
#include "ui/gtk/figure-dialog.h"
#include "ui/gtk/saving.h"

/* One kind of file, and the command that writes it. */
typedef struct {
    CopExporter *exporter;
    const char *name, *title;
    const char *const *extensions; /* NULL where an output or a dialog knows them */
    CopExportFunc write;           /* NULL for a figure */
    GSimpleAction *action;
} Kind;

struct _CopExporter {
    GObject parent_instance;
    CopSession *session;
    AdwToastOverlay *toasts; /* weak */
    GPtrArray *kinds;
    CopResultPage *page; /* weak */
    GMenu *menu, *outputs;
    const CopOperation *operation; /* whose outputs the menu has */
};

G_DEFINE_FINAL_TYPE(CopExporter, cop_exporter, G_TYPE_OBJECT)

static gboolean write_figure(CopResult *result, gpointer request, CopStagedFile *file,
                             GError **error)
{
    return cop_figure_request_write(request, result, cop_staged_file_get_path(file),
                                    cop_staged_file_get_stream(file), NULL, error);
}

static CopExportWriter create_writer(const Kind *kind)
{
    if (kind->write)
        return cop_export_writer_for(kind->write, kind->name);
    return (CopExportWriter){write_figure,
                             cop_view_dup_figure(cop_result_page_get_view(kind->exporter->page)),
                             (GDestroyNotify)cop_figure_request_free, FALSE};
}

static void on_activate(GSimpleAction *action, GVariant *unused, const Kind *kind)
{
    CopExporter *self = kind->exporter;
    if (!kind->write && !kind->extensions) {
        cop_figure_dialog_present(GTK_WIDGET(self->toasts), self->session,
                                  cop_view_dup_figure(cop_result_page_get_view(self->page)));
        return;
    }
    g_auto(GStrv) extensions =
        kind->extensions ? g_strdupv((GStrv)kind->extensions)
                         : cop_output_list_extensions(
                               cop_output_find(kind->name),
                               cop_entry_get_result(cop_session_get_selected(self->session)));
    cop_save_as(GTK_WIDGET(self->toasts), self->session,
                (CopSaveQuestion){kind->name, kind->title, (const char *const *)extensions},
                create_writer(kind));
}

static void on_cancel_exports(GSimpleAction *action, GVariant *unused, gpointer data)
{
    cop_export_cancel_all();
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
        {.name = "sized-figure", .title = "Figure at a Chosen Size"},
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
    append_item(whole, "selection", "Selection");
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
    g_action_map_add_action_entries(
        actions, &(GActionEntry){.name = "cancel-exports", .activate = on_cancel_exports}, 1, NULL);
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
