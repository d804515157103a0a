/* The job that a form edits. It emits "changed" whenever a value does, and before that
 * "operation-changed" if it has become a job of another operation, with other parameters. */
#pragma once

#include "core/job.h"

#define COP_TYPE_DRAFT (cop_draft_get_type())
G_DECLARE_FINAL_TYPE(CopDraft, cop_draft, COP, DRAFT, GObject)

/* `operation` must exist. */
CopDraft *cop_draft_new(const char *operation);

/* Every value that the user gave, even those that do not apply at present. */
const CopJob *cop_draft_get_values(CopDraft *self);

/* Returns the job to run, in which parameters that do not apply are unset. */
CopJob *cop_draft_dup_job(CopDraft *self);

/* As cop_job_set(); but a value for a join's ε or selectivity unsets the other. */
gboolean cop_draft_set(CopDraft *self, const char *name, const char *value, GError **error);

/* Keeps every section but the operation's own. That is as it was when the operation was last
 * chosen; the first time, it takes over the values of parameters with the same names. */
void cop_draft_set_operation(CopDraft *self, const char *operation);

/* Takes one section's values from `source`, or restores their defaults if that is NULL. */
void cop_draft_load(CopDraft *self, CopSection section, const CopJob *source);

/* The same for a plain job. */
void cop_job_load_section(CopJob *job, CopSection section, const CopJob *source);

/* Whether it describes its input, and computes nothing. */
gboolean cop_job_only_reads(const CopJob *job);

/* Unlike a layout, or a product of random matrices. */
gboolean cop_job_needs_data(const CopJob *job);

/* Whether two jobs agree in one section, which must have the same parameters in both. */
gboolean cop_job_has_same_section(const CopJob *job, const CopJob *other, CopSection section);

/* Sets parameters from `settings`: names and values in turn, then NULL. All must be valid. */
void cop_job_apply_settings(CopJob *job, const char *const *settings);
