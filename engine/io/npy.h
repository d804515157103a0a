/* NumPy's .npy format. */
#pragma once

#include "io/source.h"
#include <coppice/matrix.h>
#include <stdio.h>

#define COP_NPY_MAGIC "\x93NUMPY"

typedef struct {
    char kind; /* 'f', 'i', 'u' or 'b' */
    int size;  /* of an element, in bytes */
    gboolean swapped;
    gboolean fortran_order;
    gint64 rows, columns; /* both at least 1; a vector is one column */
    gint64 offset;        /* of the values in the file */
} CopNpyHeader;

/* Refuses all but a vector or a matrix of real numbers. */
gboolean cop_npy_read_header(CopSource *source, CopNpyHeader *header, GError **error);

/* Writes a row-major matrix, or a vector if `columns` is 0. Errors stay on the stream. */
void cop_npy_write(FILE *stream, CopType type, gint64 rows, gint64 columns, const void *values);
void cop_npy_write_header(FILE *stream, CopType type, gint64 rows, gint64 columns);

/* A header for NumPy's type `code`, such as "i4". */
void cop_npy_write_header_as(FILE *stream, const char *code, gint64 rows, gint64 columns);
