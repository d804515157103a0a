/* The files that a job reads, and telling whether two paths lead to one file. */
#pragma once

#include "core/job.h"

/* Makes the job's relative paths absolute, taking them to start at `directory`. */
gboolean cop_job_anchor_paths(CopJob *job, const char *directory, GError **error);

gboolean cop_job_reads(const CopJob *job, const char *path);

/* Sees through links. Neither file needs to exist. */
gboolean cop_is_same_file(const char *first, const char *second);
