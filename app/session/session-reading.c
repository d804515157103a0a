/* Reading the data set, and the settings proposed for it. */
#include "app/session/session-private.h"

#include "app/session/recent.h"
#include "core/operation.h"
#include "core/result.h"

/* Where it ran is for the user to choose again, but the seed is part of the answer. */
static void adopt_recipe(CopSession *self, const CopJob *recipe)
{
    cop_draft_load(self->input_draft, COP_SECTION_INPUT, recipe);
    cop_draft_set(self->run_draft, "seed",
                  cop_job_get_int(recipe, "seed") != 0 ? cop_job_get(recipe, "seed") : NULL, NULL);
    cop_session_load_settings(self, recipe);
    self->runs_once_read = !cop_job_only_reads(recipe);
}

/* Reading a file another way gives new settings only if the user has not touched the old. */
static void on_data_changed(CopSession *self, CopEntry *data)
{
    cop_proposal_adopt_cleaning(&self->proposal, data, self->input_draft);
    if (cop_entry_get_recipe(data))
        adopt_recipe(self, cop_entry_get_recipe(data));
    CopResult *result = cop_entry_get_result(data);
    if (!result)
        return;
    g_signal_handlers_disconnect_by_func(data, on_data_changed, self);
    gboolean is_first = !self->proposal.settings;
    gboolean is_untouched = cop_session_follows_proposal(self) &&
                            cop_proposal_has_method_of(&self->proposal, self->run_draft) &&
                            !self->runs_once_read &&
                            g_list_model_get_n_items(G_LIST_MODEL(self->runs)) == 0;
    cop_proposal_fit(&self->proposal, data, self->sample);
    if (is_first || is_untouched)
        cop_session_load_settings(self, self->proposal.settings);
    if (cop_entry_has_source_file(data))
        cop_draft_load(self->input_draft, COP_SECTION_INPUT, cop_result_get_job(result));
    if (is_first && !self->sample && !cop_entry_get_remote(data))
        cop_recent_add(cop_job_get(cop_entry_get_job(data), "file"));
    gboolean is_new_sample = is_first && self->sample;
    if (self->selected != data || !(self->runs_once_read || is_new_sample))
        return;
    cop_session_queue_draft(self, is_new_sample ? NULL : cop_targets_get_host(self->targets));
    if (is_new_sample)
        cop_entry_mark_saved(self->selected); /* a sample's own run is one click away */
}

const char *cop_session_get_proposal(CopSession *self)
{
    return cop_session_get_source(self) == self->data ? cop_proposal_get_reason(&self->proposal)
                                                      : NULL;
}

gboolean cop_session_follows_proposal(CopSession *self)
{
    return cop_proposal_has_steps_of(&self->proposal, self->input_draft, self->run_draft);
}

void cop_session_use_proposal(CopSession *self)
{
    cop_proposal_restore_steps(&self->proposal, self->input_draft, self->run_draft);
}

void cop_session_start_data(CopSession *self, CopEntry *data)
{
    self->runs_once_read = FALSE;
    self->selected = self->data = data;
    g_signal_connect_swapped(data, "changed", G_CALLBACK(on_data_changed), self);
    cop_session_watch(self, data);
    cop_entry_start(data);
}

static void start_reading(CopSession *self, const char *title)
{
    g_autoptr(CopEntry) previous = self->data;
    if (previous && cop_entry_is_from_result_file(previous))
        g_list_store_insert(self->runs, 0, previous); /* a saved result stays, as the others do */
    else if (previous)
        cop_session_abandon(self, previous);
    g_autoptr(CopJob) job = cop_draft_dup_job(self->input_draft);
    CopEntry *data = cop_entry_new(job, title);
    if (!previous && !self->sample)
        cop_entry_clean_images(data);
    g_clear_object(&previous); /* so that its memory is back before the reading starts */
    cop_session_start_data(self, data);
}

void cop_session_open(CopSession *self, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *title = g_filename_display_basename(absolute);
    cop_session_close(self);
    cop_draft_set(self->input_draft, "file", absolute, NULL);
    start_reading(self, title);
}

void cop_session_open_sample(CopSession *self, const CopSample *sample)
{
    g_autoptr(CopJob) job = cop_sample_create_input_job(sample);
    cop_session_close(self);
    self->sample = sample;
    cop_draft_load(self->input_draft, COP_SECTION_INPUT, job);
    start_reading(self, sample->title);
}

void cop_session_read_again(CopSession *self)
{
    g_return_if_fail(self->data);
    cop_session_select(self, self->data);
    const char *path = cop_job_get(cop_draft_get_values(self->input_draft), "file");
    g_autofree char *name = g_filename_display_basename(path);
    start_reading(self, self->sample ? self->sample->title : name);
}

gboolean cop_session_can_read_again(CopSession *self)
{
    return self->data &&
           (cop_entry_has_source_file(self->data) ||
            !(cop_entry_is_from_result_file(self->data) || cop_entry_get_remote(self->data)));
}
