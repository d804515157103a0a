engine_sources += files('lines.c', 'prepare.c', 'select.c', 'steps.c')
