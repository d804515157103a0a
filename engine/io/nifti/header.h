/* The headers of NIfTI-1 and NIfTI-2. */
#pragma once

#include "data/space.h"
#include "io/source.h"
#include <coppice/matrix.h>

/* A type of stored value. */
typedef struct {
    int code, size;
    void (*widen)(const void *stored, gint64 count, double *values);
} CopNiftiType;

enum {
    COP_NIFTI_INT16 = 4,
    COP_NIFTI_INT32 = 8,
    COP_NIFTI_FLOAT32 = 16,
};

typedef struct {
    int version;
    gboolean swapped;
    gboolean is_pair; /* the values are in another file */
    const CopNiftiType *type;
    gint64 offset, volumes;
    double slope, intercept;
    double seconds_apart; /* 0 if it is not stated, with its unit */
    CopSpace space;
} CopNiftiHeader;

gboolean cop_nifti_is_header(const char *bytes, gsize length);

/* Reads the head of `source`, and consumes nothing. */
gboolean cop_nifti_parse_header(const CopSource *source, CopNiftiHeader *header, GError **error);

/* Returns NULL for a type that is not a real number. */
const CopNiftiType *cop_nifti_find_type(int code);

/* Puts stored values into this machine's byte order. */
void cop_nifti_swap(void *stored, gint64 count, int size);

/* Gives the scaled values of `stored`, which is in this machine's byte order. */
void cop_nifti_decode(const CopNiftiHeader *header, const void *stored, gint64 count,
                      double *values);

/* COP_TYPE_F32 if that holds every value of the image exactly. */
CopType cop_nifti_narrowest_type(const CopNiftiHeader *header);
