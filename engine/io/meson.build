engine_sources += files(
  '../core/staged-file.c',
  'annotations.c',
  'formats.c',
  'h5.c',
  'input.c',
  'newick.c',
  'npy-header.c',
  'npy-read.c',
  'npy-write.c',
  'number.c',
  'outputs/axis.c',
  'outputs/cdt.c',
  'outputs/centers.c',
  'outputs/gct.c',
  'outputs/labels.c',
  'outputs/matrix.c',
  'outputs/outputs.c',
  'outputs/tree.c',
  'preview.c',
  'result/check.c',
  'result/load.c',
  'result/save.c',
  'source.c',
  'table/builder.c',
  'table/cells.c',
  'table/decimal.c',
  'table/delimiter.c',
  'table/doubts.c',
  'table/grid.c',
  'table/header.c',
  'table/margins.c',
  'table/preview.c',
  'table/roles.c',
  'table/table.c',
  'table/values.c',
  'table/write-matrix.c',
  'table/write.c',
  'text.c',
)

# On Debian, plain hdf5 may be a link to an MPI build.
hdf5_dep = dependency('hdf5-serial', version: '>= 1.10.2', include_type: 'system', required: false)
if not hdf5_dep.found()
  hdf5_dep = dependency('hdf5', version: '>= 1.10.2', include_type: 'system')
endif

engine_deps += [hdf5_dep, dependency('zlib', include_type: 'system')]
