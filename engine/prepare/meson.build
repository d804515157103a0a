engine_sources += files('keep.c', 'lines.c', 'prepare.c', 'select.c', 'size-factors.c', 'steps.c')
