/* Writing a join's pairs as they are found. */
#pragma once

#include "algorithms/join/join.h"
#include "core/output.h"

/* Refuses if the pairs are predicted not to fit on the disk. Returns the counts of
 * cop_join_count(). `predicted` gets the prediction. */
gint32 *cop_join_write_pairs(CopJoin *join, const CopDestination *to, const CopResult *result,
                             double *predicted, GError **error);

/* The least memory that it needs: a batch for each thread, and the file's own buffer. */
#define COP_LEAST_BATCH_BYTES 0x1p16
#define COP_PAIR_WRITING_BYTES(threads) ((threads)*COP_LEAST_BATCH_BYTES + 0x1p20)
