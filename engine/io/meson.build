engine_sources += files(
  '../core/staged-file.c',
  'annotations.c',
  'formats.c',
  'h5.c',
  'hdf5/anndata.c',
  'hdf5/candidates.c',
  'hdf5/conventions.c',
  'hdf5/dense.c',
  'hdf5/names.c',
  'hdf5/objects.c',
  'hdf5/read.c',
  'hdf5/siblings.c',
  'hdf5/sparse.c',
  'hdf5/texts.c',
  'input.c',
  'name-match.c',
  'newick.c',
  'nifti/fields.c',
  'nifti/header.c',
  'nifti/image.c',
  'nifti/values.c',
  'nifti/write.c',
  'npy-header.c',
  'npy-read.c',
  'npy-write.c',
  'number.c',
  'outputs/axis.c',
  'outputs/cdt.c',
  'outputs/centers.c',
  'outputs/gct.c',
  'outputs/label-image.c',
  'outputs/distances.c',
  'outputs/labels.c',
  'outputs/matrix.c',
  'outputs/outputs.c',
  'outputs/signals.c',
  'outputs/tree.c',
  'preview.c',
  'result/check.c',
  'result/load.c',
  'result/save.c',
  'result/volume.c',
  'sink.c',
  'source.c',
  'table/builder.c',
  'table/cells.c',
  'table/decimal.c',
  'table/delimiter.c',
  'table/doubts.c',
  'table/fields.c',
  'table/grid.c',
  'table/header.c',
  'table/layout.c',
  'table/margins.c',
  'table/preview.c',
  'table/roles.c',
  'table/rows.c',
  'table/table.c',
  'table/values.c',
  'table/write-matrix.c',
  'table/write.c',
  'text-formats/arff-header.c',
  'text-formats/arff.c',
  'text-formats/cluster3.c',
  'text-formats/counts.c',
  'text-formats/dialects.c',
  'text-formats/gct.c',
  'text-formats/geo-facts.c',
  'text-formats/geo-family.c',
  'text-formats/geo-series.c',
  'text-formats/geo-soft.c',
  'text-formats/libsvm.c',
  'text-formats/lines.c',
  'text-formats/matrix-market.c',
  'text-formats/tenx.c',
  'text.c',
  'xlsx/detect.c',
)

# On Debian, plain hdf5 may be a link to an MPI build.
hdf5_dep = dependency('hdf5-serial', version: '>= 1.10.2', include_type: 'system', required: false)
if not hdf5_dep.found()
  hdf5_dep = dependency('hdf5', version: '>= 1.10.2', include_type: 'system')
endif

engine_deps += [hdf5_dep, dependency('zlib', include_type: 'system')]

archive_dep = dependency('libarchive', include_type: 'system', required: get_option('xlsx'))
expat_dep = dependency('expat', include_type: 'system', required: get_option('xlsx'))
if archive_dep.found() and expat_dep.found()
  engine_deps += [archive_dep, expat_dep]
  engine_sources += files(
    'xlsx/damage.c',
    'xlsx/package.c',
    'xlsx/read.c',
    'xlsx/sheet.c',
    'xlsx/styles.c',
    'xlsx/workbook.c',
  )
else
  engine_sources += files('xlsx/absent.c')
endif
