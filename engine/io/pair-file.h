/* A file of pairs of rows, written a batch at a time: .npy, .tsv or .h5. */
#pragma once

#include "core/output.h"

/* Rows count from 0, and first < second. */
typedef struct {
    gint32 first, second;
} CopRowPair;

typedef struct CopPairFile CopPairFile;

/* Fails, giving both sizes, if about that many pairs of the result's rows would not fit. */
gboolean cop_pair_file_check_space(const CopDestination *to, const CopResult *result, double pairs,
                                   GError **error);

/* Whether the format has to know exactly how many pairs there will be. */
gboolean cop_pair_file_needs_count(const CopDestination *to);

CopPairFile *cop_pair_file_open(const CopDestination *to, const CopResult *result, gint64 count,
                                GError **error);
gboolean cop_pair_file_add(CopPairFile *file, const CopRowPair *pairs, gint64 count,
                           GError **error);
gboolean cop_pair_file_finish(CopPairFile *file, GError **error);
void cop_pair_file_free(CopPairFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopPairFile, cop_pair_file_free)
