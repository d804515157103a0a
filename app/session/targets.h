/* The places where a job can run. Asking a back end can load a driver, so a thread does it. */
#pragma once

#include "core/backend.h"

typedef struct {
    const CopBackend *backend;
    gboolean is_available;
    char *detail; /* what it offers, or why it is unavailable */
} CopTarget;

/* Gives an array of CopTarget. It fails only if cancelled. */
void cop_targets_probe_async(GCancellable *cancellable, GAsyncReadyCallback callback,
                             gpointer data);
GArray *cop_targets_probe_finish(GAsyncResult *result, GError **error);
