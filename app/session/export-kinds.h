/* The files, other than figures, that can be written from an entry, and names for them. */
#pragma once

#include "app/session/export.h"
#include "app/session/session.h"

/* `name` and `write` are for cop_export_async(). */
typedef struct {
    const char *name, *title;
    GStrv extensions;
    CopExportFunc write;
} CopExportKind;

/* Returns an array of CopExportKind for an entry that is done: the outputs that it has under its
 * present cuts, then the result file and the recipe. */
GArray *cop_export_list_kinds(CopEntry *entry);

/* "golub-labels", for the kind "labels" and the data set "golub.tsv.gz". */
char *cop_export_suggest_stem(CopSession *session, const char *name);
