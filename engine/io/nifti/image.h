/* A NIfTI image, read one volume after another. */
#pragma once

#include "io/nifti/header.h"

typedef struct {
    CopNiftiHeader header;
    char *name;        /* for messages */
    CopSource *values; /* at the next volume */
    gboolean owns_values;
    gint64 volume_bytes;
} CopImage;

/* Opens a .nii file, or either file of a pair. `opened` is NULL, or an unread source of `path` that
 * outlives the image. A shape that the file cannot hold is refused before anything is allocated. */
CopImage *cop_image_open(const char *path, CopSource *opened, CopContext *context, GError **error);
void cop_image_free(CopImage *image);

/* Whether `path` is the .img of a pair, which has nothing in it to tell it by. */
gboolean cop_image_has_header_file(const char *path);

gboolean cop_image_skip(CopImage *image, gint64 volumes, GError **error);

/* Gives the next volumes as they are stored, but in this machine's byte order. */
gboolean cop_image_read(CopImage *image, void *stored, gint64 volumes, GError **error);

/* After the last volume: has gzip's checksum verified. */
gboolean cop_image_finish(CopImage *image, GError **error);

/* Returns the scaled values of the next volume. Free with g_free(). */
double *cop_image_read_volume(CopImage *image, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopImage, cop_image_free)
