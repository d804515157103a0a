#include "app/session/import.h"

#include "app/session/describe.h"
#include "app/session/worker.h"

struct _CopImport {
    GObject parent_instance;
    CopDraft *draft;
    gint64 rows;
    CopPreview *preview;
    GError *error;
    GCancellable *cancellable; /* of the preview that is on its way, if one is */
};

typedef struct {
    CopJob *job;
    gint64 rows;
} Request;

static guint changed_signal;

G_DEFINE_FINAL_TYPE(CopImport, cop_import, G_TYPE_OBJECT)

static void free_request(gpointer data)
{
    cop_job_free(((Request *)data)->job);
    g_free(data);
}

static void look(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Request *request = data;
    GError *error = NULL;
    CopPreview *preview = cop_input_preview(request->job, request->rows, cancellable, &error);
    if (preview)
        g_task_return_pointer(task, preview, (GDestroyNotify)cop_preview_free);
    else
        g_task_return_error(task, error);
}

static void on_looked(GObject *source, GAsyncResult *task, gpointer import)
{
    if (g_cancellable_is_cancelled(g_task_get_cancellable(G_TASK(task))))
        return; /* the import may be gone */
    CopImport *self = import;
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->preview, cop_preview_free);
    g_clear_error(&self->error);
    self->preview = g_task_propagate_pointer(G_TASK(task), &self->error);
    g_signal_emit(self, changed_signal, 0);
}

void cop_import_cancel(CopImport *self)
{
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
}

static void start_preview(CopImport *self)
{
    cop_import_cancel(self);
    self->cancellable = g_cancellable_new();
    Request *request = g_new(Request, 1);
    *request = (Request){cop_draft_dup_job(self->draft), self->rows};
    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_looked, self);
    g_task_set_task_data(task, request, free_request);
    cop_worker_run(task, look);
    g_signal_emit(self, changed_signal, 0);
}

CopImport *cop_import_new(const CopJob *job, gint64 rows)
{
    CopImport *self = g_object_new(COP_TYPE_IMPORT, NULL);
    self->rows = rows;
    cop_draft_load(self->draft, COP_SECTION_INPUT, job);
    g_signal_connect_object(self->draft, "changed", G_CALLBACK(start_preview), self,
                            G_CONNECT_SWAPPED);
    start_preview(self);
    return self;
}

CopDraft *cop_import_get_draft(CopImport *self)
{
    return self->draft;
}

const CopPreview *cop_import_get_preview(CopImport *self)
{
    return self->preview;
}

const GError *cop_import_get_problem(CopImport *self)
{
    return self->preview ? self->preview->problem : self->error;
}

gboolean cop_import_is_busy(CopImport *self)
{
    return self->cancellable != NULL;
}

/* The flags are rewritten from the preview, so it must hold this change before the next one. */
void cop_import_set_role(CopImport *self, gint64 column, CopRole role)
{
    g_autoptr(CopJob) job = cop_job_copy(cop_draft_get_values(self->draft));
    CopPreviewColumn *columns = self->preview->columns;
    cop_preview_set_role(self->preview, job, column, role);
    for (gint64 i = 0; role == COP_ROLE_NAMES && i < self->preview->n_columns; i++) {
        if (columns[i].role == COP_ROLE_NAMES) {
            columns[i].role = COP_ROLE_ANNOTATION;
            columns[i].is_given = FALSE;
        }
    }
    columns[column].role = role;
    columns[column].is_given = TRUE;
    cop_draft_load(self->draft, COP_SECTION_INPUT, job);
}

GStrv cop_import_suggest_values(CopImport *self, const char *name)
{
    if (g_str_equal(name, "delimiter"))
        return g_strsplit("tab comma semicolon space", " ", -1);
    if (g_str_equal(name, "decimal"))
        return g_strsplit("point comma", " ", -1);

    /* A reader lists the choices for "sheet" under "sheets". */
    g_autofree char *key = g_strconcat(name, "s", NULL);
    JsonNode *node = self->preview ? json_object_get_member(self->preview->detected, key) : NULL;
    JsonArray *choices = node && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (guint i = 0; choices && i < json_array_get_length(choices); i++)
        g_strv_builder_add(values, json_array_get_string_element(choices, i));
    return g_strv_builder_end(values);
}

char *cop_import_describe(CopImport *self)
{
    const CopPreview *preview = self->preview;
    if (!preview)
        return g_strdup(self->error ? "" : "Looking at the file…");
    g_autofree char *detected = cop_describe_detected(preview->detected);
    GString *text = g_string_new(*detected || !preview->title ? detected : preview->title);
    if (text->len > 0)
        text->str[0] = g_ascii_toupper(text->str[0]);
    if (preview->total_rows >= 0 && preview->total_columns >= 0) {
        g_autofree char *shape = cop_describe_shape(preview->total_rows, preview->total_columns);
        g_string_append_printf(text, " · %s of values", shape);
    } else if (preview->is_partial) {
        g_string_append(text, " · only the start of the file is checked");
    }
    if (cop_job_get_flag(cop_draft_get_values(self->draft), "transpose"))
        g_string_append(text, " · shown before rows and columns are swapped");
    return g_string_free(text, FALSE);
}

static void cop_import_finalize(GObject *object)
{
    CopImport *self = COP_IMPORT(object);
    cop_import_cancel(self);
    g_clear_pointer(&self->preview, cop_preview_free);
    g_clear_error(&self->error);
    g_object_unref(self->draft);
    G_OBJECT_CLASS(cop_import_parent_class)->finalize(object);
}

static void cop_import_class_init(CopImportClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_import_finalize;
    changed_signal = g_signal_new("changed", COP_TYPE_IMPORT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void cop_import_init(CopImport *self)
{
    self->draft = cop_draft_new("info");
}
