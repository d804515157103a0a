/* Making runs from the run draft, on the data set or on part of a result. */
#include "app/session/session-private.h"

#include "app/session/describe.h"
#include "app/session/recut.h"
#include "app/session/remedy.h"
#include "app/session/suggest.h"
#include "core/memory.h"
#include "core/operation.h"
#include "core/result.h"

/* Whether the run form has it. */
static gboolean is_offered(const CopOperation *operation)
{
    return !g_str_equal(operation->name, "info") &&
           cop_operation_takes(operation, COP_SECTION_INPUT);
}

const CopOperation **cop_session_list_operations(void)
{
    GPtrArray *list = g_ptr_array_new();
    for (const CopOperation *const *operation = cop_operations(); *operation; operation++)
        if (is_offered(*operation))
            g_ptr_array_add(list, (gpointer)*operation);
    g_ptr_array_add(list, NULL);
    return (const CopOperation **)g_ptr_array_free(list, FALSE);
}

void cop_session_set_operation(CopSession *self, const char *name)
{
    cop_draft_set_operation(self->run_draft, name);
}

/* The reader sets a column of classes apart, as it was typed and before any preparation, and finds
 * it by its place in the file. The matrix in memory will do only if that has happened already.
 * A second file is read as the first is, which a matrix that is sent to ranks no longer tells. */
static gboolean needs_reader(const CopJob *job, const CopMatrix *matrix)
{
    if (cop_job_get_operation(job)->second_file)
        return TRUE;
    const char *target = cop_job_get(job, "target");
    const CopNames *names = cop_matrix_get_names(matrix, COP_AXIS_ROWS);
    for (guint i = 0; target && i < cop_names_count_annotations(names); i++)
        if (g_str_equal(cop_names_get_annotation(names, i)->heading, target))
            return FALSE;
    return target != NULL;
}

/* It keeps the parameters that read the matrix, so that its recipe stands on its own. */
static CopJob *create_run_job(CopSession *self)
{
    CopJob *job = cop_draft_dup_job(self->run_draft);
    CopEntry *source = cop_session_get_source(self);
    if (cop_entry_has_source_file(source) ||
        (source == self->data && cop_session_can_read_again(self) && cop_entry_get_result(source) &&
         needs_reader(job, cop_session_get_matrix(self)))) {
        cop_job_load_section(job, COP_SECTION_INPUT,
                             cop_result_get_job(cop_entry_get_result(source)));
    } else {
        cop_job_load_section(job, COP_SECTION_INPUT, cop_entry_get_job(source));
        cop_job_set_matrix(job, cop_session_get_matrix(self));
    }
    if (!cop_operation_takes(cop_job_get_operation(job), COP_SECTION_PREPARE))
        cop_job_load_section(job, COP_SECTION_PREPARE, NULL);
    if (cop_job_get_operation(job)->second_file)
        cop_job_set(job, "column-annotations", NULL, NULL); /* it would take them for its own */
    return job;
}

static gboolean has_title(gconstpointer entry, gconstpointer unused, gpointer title)
{
    return g_str_equal(cop_entry_get_title((CopEntry *)entry), title);
}

static char *choose_title(CopSession *self, const CopJob *job)
{
    g_autofree char *method = cop_describe_method(job);
    char *title = g_strdup(method);
    for (int number = 2;
         g_list_store_find_with_equal_func_full(self->runs, self->data, has_title, title, NULL);
         number++) {
        g_free(title);
        title = g_strdup_printf("%s (%d)", method, number);
    }
    return title;
}

void cop_session_add_run(CopSession *self, CopEntry *run)
{
    cop_entry_set_subset(run, cop_entry_get_subset(self->selected));
    cop_session_watch(self, run);
    self->selected = run;
    g_list_store_append(self->runs, run);
    cop_session_advance_queue(self);
}

static void queue_run(CopSession *self, const CopJob *job, const char *title)
{
    g_autoptr(CopEntry) run = cop_entry_new(job, title);
    cop_session_add_run(self, run);
}

void cop_session_queue_draft(CopSession *self, const CopHost *host)
{
    g_autoptr(CopJob) job = create_run_job(self);
    g_autofree char *title = choose_title(self, job);
    if (!host) {
        queue_run(self, job, title);
        return;
    }
    g_autoptr(CopDeparture) departure = cop_departure_new(job, host, title);
    g_signal_emit_by_name(self, "departure", departure);
}

static void on_subset_changed(CopSession *self, CopEntry *subset)
{
    if (!cop_entry_get_result(subset))
        return;
    g_signal_handlers_disconnect_by_func(subset, on_subset_changed, self);
    if (self->selected == subset)
        cop_session_run(self);
}

void cop_session_open_subset(CopSession *self, CopResult *result, const gint64 *rows, gint64 n_rows,
                             const gint64 *columns, gint64 n_columns, const char *title)
{
    g_return_if_fail(self->data);
    CopPick row_pick = {n_rows > 0 ? rows : NULL, n_rows};
    CopPick column_pick = {n_columns > 0 ? columns : NULL, n_columns};
    if (cop_job_get_flag(cop_result_get_job(result), "precomputed"))
        row_pick = column_pick = row_pick.indices ? row_pick : column_pick; /* it stays square */
    g_autoptr(CopEntry) subset =
        cop_entry_new_subset(cop_result_get_matrix(result), row_pick, column_pick, title);
    g_autoptr(CopJob) settings =
        cop_suggest_for_subset(cop_result_get_job(result), row_pick, column_pick);
    cop_session_keep_settings(subset, settings);
    g_signal_connect_swapped(subset, "changed", G_CALLBACK(on_subset_changed), self);
    cop_session_watch(self, subset);
    g_list_store_append(self->runs, subset);
    cop_session_select(self, subset);
    cop_session_advance_queue(self);
}

static gboolean must_read_again(CopSession *self)
{
    g_autoptr(CopJob) input = cop_draft_dup_job(self->input_draft);
    return cop_session_get_source(self) == self->data && cop_session_can_read_again(self) &&
           !cop_job_has_same_section(input, cop_result_get_job(cop_entry_get_result(self->data)),
                                     COP_SECTION_INPUT);
}

void cop_session_run(CopSession *self)
{
    g_return_if_fail(cop_session_get_matrix(self));
    if (must_read_again(self)) {
        cop_session_read_again(self);
        self->runs_once_read = TRUE;
        return;
    }
    g_autoptr(CopJob) job = create_run_job(self);
    gint64 cuts[2];
    if (cop_recut_plan(self->selected, job, cuts)) {
        self->is_recutting = TRUE;
        for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
            if (cuts[axis] > 0)
                cop_entry_set_cut(self->selected, axis, cuts[axis]);
        self->is_recutting = FALSE;
        return;
    }
    cop_session_queue_draft(self, cop_targets_get_host(self->targets));
}

/* Gives the peak bytes that the run draft's job needs, or says why it cannot run. */
static gboolean estimate(CopSession *self, guint64 *bytes, GError **error)
{
    g_autoptr(CopJob) job = create_run_job(self);
    return cop_job_check(job, error) &&
           cop_job_estimate(job, cop_session_get_matrix(self), bytes, error);
}

/* This machine's memory does not matter to a host, and the resources can still be changed. */
static char *describe_departure(CopSession *self, const CopHost *host, GError **error)
{
    g_autoptr(CopJob) job = create_run_job(self);
    return cop_job_check_values(job, error)
               ? g_strdup_printf("Nothing goes to %s until you have seen the script",
                                 cop_host_get_name(host))
               : NULL;
}

static char *describe_memory(CopSession *self, GError **error)
{
    guint64 bytes = 0;
    if (!estimate(self, &bytes, error))
        return NULL;
    g_autofree char *size = cop_format_bytes((double)bytes);
    const char *backend = cop_job_get(cop_draft_get_values(self->run_draft), "backend");
    return g_strdup_printf("Needs up to %s of memory%s", size,
                           g_str_equal(backend, "mpi") ? " for each rank" : "");
}

static char *describe_product(CopSession *self, const CopHost *host, GError **error)
{
    g_autoptr(CopJob) job = create_run_job(self);
    if (!cop_job_needs_data(job)) {
        gint64 columns = cop_matrix_get_columns(cop_session_get_matrix(self));
        g_autofree char *rows = cop_describe_count(columns);
        /* A saved result's runs start from its data file, which may have another shape. */
        if (cop_entry_has_source_file(cop_session_get_source(self)))
            g_set_error(error, COP_ERROR, COP_ERROR_USAGE, "choose a second matrix");
        else
            g_set_error(error, COP_ERROR, COP_ERROR_USAGE, "choose a second matrix, of %s row%s",
                        rows, columns == 1 ? "" : "s");
        return NULL;
    }
    /* There is no estimate, as the second matrix has not been read. */
    return (host ? cop_job_check_values : cop_job_check)(job, error)
               ? g_strdup("Multiplies the values as they stand, with no step of preparation")
               : NULL;
}

static char *describe_run(CopSession *self, GError **error)
{
    const CopHost *host = cop_targets_get_host(self->targets);
    if (!cop_session_get_matrix(self)) {
        g_set_error(error, COP_ERROR, COP_ERROR_USAGE, "the data set has not been read");
        return NULL;
    }
    if (cop_job_get_operation(cop_draft_get_values(self->run_draft))->second_file)
        return describe_product(self, host, error);
    return host ? describe_departure(self, host, error) : describe_memory(self, error);
}

char *cop_session_describe_need(CopSession *self, gboolean *can_run)
{
    g_autoptr(GError) error = NULL;
    char *need = describe_run(self, &error);
    *can_run = need != NULL;
    return need ? need
                : cop_describe_message(error->message, cop_draft_get_values(self->run_draft));
}

void cop_session_apply_remedy(CopSession *self, CopEntry *entry)
{
    const CopRemedy *remedy = cop_remedy_find(entry);
    g_return_if_fail(remedy);
    g_autoptr(CopJob) job = cop_job_copy(cop_entry_get_job(entry));
    cop_job_set(job, remedy->param, remedy->value, NULL);
    cop_session_load_settings(self, job);
    queue_run(self, job, cop_entry_get_title(entry));
    cop_session_remove(self, entry);
}
