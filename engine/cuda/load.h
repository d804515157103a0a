/* The engine's side of the CUDA module, which is loaded on first use: cuBLAS alone takes up to a
 * second to map. */
#pragma once

#include "cuda/module.h"

/* Opens the module at `path` and a GPU, fills `device`, and returns a description of the GPU. */
char *cop_cuda_open(const char *path, CopCudaDevice *device, GError **error);

/* The same once for each process, with the module that is installed beside the library. */
const CopDevice *cop_cuda_device(GError **error);
char *cop_cuda_probe(GError **error);

/* Whether that module is there, which does not load it. */
gboolean cop_cuda_is_built(void);
