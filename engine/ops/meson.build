engine_sources += files('hac.c', 'info.c', 'operations.c')
