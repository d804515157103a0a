/* Sessions on files in a temporary directory. */
#pragma once

#include "app/session/session.h"

/* Keeps recent files in that directory, and finds the samples in the source tree. */
void init_session_tests(int *argc, char ***argv);

char *scratch_path(const char *name);
char *write_scratch_file(const char *name, const char *contents);

/* Returns a session that has finished with a file of these contents. */
CopSession *open_text(const char *contents);

/* Runs with these names and values, which end with NULL, and returns the finished entry. */
CopEntry *run_with(CopSession *session, const char *const *settings);

const char *draft_value(CopSession *session, const char *name);
guint count_runs(CopSession *session);
