/* Choosing the voxels. A mask has a byte, 0 or 1, at each position of the image's grid. */
#pragma once

#include "core/job.h"
#include "io/nifti/image.h"

/* mask-file.c: returns the job's `mask`. */
guint8 *cop_mask_read(const CopJob *job, const CopImage *image, CopContext *context,
                      GError **error);

/* mask-file.c: returns the one volume of the file at `path`, and gives its space. `what` is "the
 * mask" or the like. */
double *cop_map_read(const char *path, const char *what, CopSpace *space, CopContext *context,
                     GError **error);

/* mask-file.c: replaces `values`, which lie in `space`, with values on the image's grid. A
 * different grid is refused unless the job says to resample. */
gboolean cop_map_fit(double **values, const CopSpace *space, const char *title,
                     gboolean interpolate, const CopJob *job, const CopImage *image,
                     CopContext *context, GError **error);

/* auto-mask.c: narrows `mask`, which starts as the voxels that carry a signal, to the brain, given
 * the mean image. */
gboolean cop_mask_find_brain(guint8 *mask, const double *means, const CopSpace *space,
                             GError **error);

typedef struct {
    gint64 count, largest, smallest; /* of those that stay */
    gint64 dropped, dropped_voxels;
} CopIslands;

/* islands.c: finds the parts of `mask` that hang together face to face, and
 * drops those of fewer than `least` voxels. */
gboolean cop_mask_drop_islands(guint8 *mask, const CopSpace *space, gint64 least,
                               CopIslands *islands, GError **error);
