/* The kinds of HDF5 file: where each keeps its matrix, and how it names rows and columns. */
#pragma once

#include "io/hdf5/reader.h"

typedef struct {
    const char *format; /* for the summary */
    gboolean (*matches)(const CopHdf5Reader *reader);
    const char *usual_path; /* of the matrix; NULL if it has to be looked for */
    CopAxis major;          /* of its dense matrices */
    CopHdf5Namer *name;
} CopHdf5Convention;

/* Never NULL: the last matches any file. */
const CopHdf5Convention *cop_hdf5_find_convention(const CopHdf5Reader *reader);
