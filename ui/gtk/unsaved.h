/* The question before results are lost. */
#pragma once

#include "app/session/session.h"
#include <adwaita.h>

typedef void (*CopProceedFunc)(GtkWindow *window, gpointer data);

/* Calls `proceed` at once if the session holds no work, or with `removed` none that would go with
 * that entry; else when the user has saved or discarded it. `free_data`, which may be NULL, is
 * called in the end, also if the user cancels. */
void cop_ask_about_unsaved(GtkWindow *window, CopSession *session, CopEntry *removed,
                           CopProceedFunc proceed, gpointer data, GDestroyNotify free_data);
