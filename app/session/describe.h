/* Short texts about jobs and entries, the same in every front end. Free each with g_free(). */
#pragma once

#include "app/session/entry.h"

/* "3,051" */
char *cop_describe_count(gint64 count);

/* "Average, correlation", "K-means, k = 3" */
char *cop_describe_method(const CopJob *job);

/* "Waiting", "Failed", "3,051 × 38, both axes" */
char *cop_describe_state(CopEntry *entry);

/* "Cluster rows: 40%, about 12 s left" */
char *cop_describe_progress(CopEntry *entry);

/* "3,051 rows × 38 columns · average, correlation", for an entry that is done. */
char *cop_describe_outcome(CopEntry *entry);

/* Returns an engine's message as a sentence, in which the flags of `job`, which may be NULL, have
 * their titles in a form, and its file has no folder. */
char *cop_describe_message(const char *message, const CopJob *job);
