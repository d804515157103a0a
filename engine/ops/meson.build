engine_sources += files('dist.c', 'hac.c', 'hac-params.c', 'info.c', 'kmeans.c', 'operations.c')
