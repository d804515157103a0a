#include "app/session/draft.h"

#include "core/operation.h"

#define FIRST_SELECTIVITY "10"

struct _CopDraft {
    GObject parent_instance;
    CopJob *job;
    GHashTable *earlier; /* an operation's name -> its job when another was chosen */
};

static guint changed_signal, operation_signal;

G_DEFINE_FINAL_TYPE(CopDraft, cop_draft, G_TYPE_OBJECT)

void cop_job_load_section(CopJob *job, CopSection section, const CopJob *source)
{
    for (const CopParam *param = cop_job_get_params(job, section); param->name; param++) {
        gboolean is_given = source && cop_job_find_param(source, param->name) &&
                            cop_job_is_set(source, param->name);
        cop_job_set(job, param->name, is_given ? cop_job_get(source, param->name) : NULL, NULL);
    }
}

gboolean cop_job_only_reads(const CopJob *job)
{
    return g_str_equal(cop_job_get_operation(job)->name, "info");
}

gboolean cop_job_needs_data(const CopJob *job)
{
    const CopOperation *operation = cop_job_get_operation(job);
    return !operation->needs_no_input ||
           (operation->second_file && cop_job_is_set(job, operation->second_file));
}

gboolean cop_job_has_same_section(const CopJob *job, const CopJob *other, CopSection section)
{
    for (const CopParam *param = cop_job_get_params(job, section); param->name; param++)
        if (g_strcmp0(cop_job_get(job, param->name), cop_job_get(other, param->name)) != 0)
            return FALSE;
    return TRUE;
}

void cop_job_apply_settings(CopJob *job, const char *const *settings)
{
    for (; settings[0]; settings += 2) {
        g_autoptr(GError) error = NULL;
        if (!cop_job_set(job, settings[0], settings[1], &error))
            g_critical("%s", error->message);
    }
}

const CopJob *cop_draft_get_values(CopDraft *self)
{
    return self->job;
}

CopJob *cop_draft_dup_job(CopDraft *self)
{
    CopJob *job = cop_job_copy(self->job);
    for (CopSection section = 0; section < COP_N_SECTIONS; section++)
        for (const CopParam *param = cop_job_get_params(job, section); param->name; param++)
            if (!cop_job_param_applies(job, param))
                cop_job_set(job, param->name, NULL, NULL);
    return job;
}

/* The parameter that says the same in another way, so that a job takes only one of the two. */
static const char *find_rival(const CopJob *job, const char *name)
{
    if (!cop_job_find_param(job, "selectivity"))
        return NULL;
    return g_str_equal(name, "eps")           ? "selectivity"
           : g_str_equal(name, "selectivity") ? "eps"
                                              : NULL;
}

/* A form starts with something that runs, and a curve's list of distances is not a join's one. */
static void start_distance(CopJob *job, const CopJob *before)
{
    if (!find_rival(job, "eps") || !find_rival(before, "eps"))
        cop_job_set(job, "eps", NULL, NULL);
    if (find_rival(job, "eps") && !cop_job_is_set(job, "eps") &&
        !cop_job_is_set(job, "selectivity"))
        cop_job_set(job, "selectivity", FIRST_SELECTIVITY, NULL);
}

gboolean cop_draft_set(CopDraft *self, const char *name, const char *value, GError **error)
{
    if (!cop_job_set(self->job, name, value, error))
        return FALSE;
    if (value && find_rival(self->job, name))
        cop_job_set(self->job, find_rival(self->job, name), NULL, NULL);
    g_signal_emit(self, changed_signal, 0);
    return TRUE;
}

void cop_draft_set_operation(CopDraft *self, const char *operation)
{
    const char *present = cop_job_get_operation(self->job)->name;
    if (g_str_equal(present, operation))
        return;
    CopJob *job = cop_job_new(operation, NULL);
    g_return_if_fail(job);
    const CopJob *earlier = g_hash_table_lookup(self->earlier, operation);
    for (CopSection section = 0; section < COP_N_SECTIONS; section++)
        cop_job_load_section(job, section,
                             earlier && section == COP_SECTION_OPERATION ? earlier : self->job);
    if (!earlier && !(cop_job_find_param(job, "metric") && cop_job_find_param(self->job, "metric")))
        cop_job_set(job, "p", NULL, NULL); /* only a metric's exponent means the same in both */
    if (!earlier)
        start_distance(job, self->job);
    g_hash_table_insert(self->earlier, (gpointer)present, self->job);
    self->job = job;
    g_signal_emit(self, operation_signal, 0);
    g_signal_emit(self, changed_signal, 0);
}

void cop_draft_load(CopDraft *self, CopSection section, const CopJob *source)
{
    if (section == COP_SECTION_OPERATION && !source)
        g_hash_table_remove_all(self->earlier);
    cop_job_load_section(self->job, section, source);
    g_signal_emit(self, changed_signal, 0);
}

CopDraft *cop_draft_new(const char *operation)
{
    CopDraft *self = g_object_new(COP_TYPE_DRAFT, NULL);
    self->job = cop_job_new(operation, NULL);
    return self;
}

static void cop_draft_finalize(GObject *object)
{
    cop_job_free(COP_DRAFT(object)->job);
    g_hash_table_unref(COP_DRAFT(object)->earlier);
    G_OBJECT_CLASS(cop_draft_parent_class)->finalize(object);
}

static void cop_draft_class_init(CopDraftClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_draft_finalize;
    changed_signal = g_signal_new("changed", COP_TYPE_DRAFT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
    operation_signal = g_signal_new("operation-changed", COP_TYPE_DRAFT, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 0);
}

static void cop_draft_init(CopDraft *self)
{
    self->earlier =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)cop_job_free);
}
