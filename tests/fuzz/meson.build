# libFuzzer needs Clang. Only the readers are compiled again with it; the rest of the engine is
# linked as it is. Nothing here is built unless the target `fuzzers` is asked for.
clang = find_program('clang', required: false)
pkg_config = find_program('pkg-config', required: false)
if not (clang.found() and pkg_config.found() and archive_dep.found() and expat_dep.found())
  subdir_done()
endif

fuzz_packages = ['gio-2.0', 'json-glib-1.0', hdf5_dep.name(), 'zlib', 'libarchive', 'expat']
fuzz_cflags = run_command(pkg_config, '--cflags', fuzz_packages, check: true).stdout().split()
fuzz_libs = run_command(pkg_config, '--libs', fuzz_packages, check: true).stdout().split()

instrument = generator(clang,
  output: '@PLAINNAME@.o',
  depfile: '@PLAINNAME@.d',
  arguments: [
    '-c', '@INPUT@', '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@',
    '-std=gnu11', '-D_GNU_SOURCE', '-O1', '-gline-tables-only',
    '-fsanitize=fuzzer-no-link,address,undefined', '-fno-sanitize-recover=all',
    '-I' + meson.project_source_root() / 'engine',
    '-I' + meson.project_source_root() / 'engine/include',
  ] + fuzz_cflags,
)

readers = []
foreach source : engine_sources
  path = '@0@'.format(source)
  is_reader = path.startswith('engine/io/') or path.startswith('engine/fmri/')
  foreach other : ['/hdf5/', '/h5.', '/outputs/', '/result/', 'write', 'newick', '/../']
    is_reader = is_reader and not path.contains(other)
  endforeach
  if is_reader
    readers += source
  endif
endforeach

fuzz_support = static_library('fuzz-support',
  instrument.process(readers, 'harness.c', preserve_path_from: meson.project_source_root()),
  link_language: 'c',
  build_by_default: false,
)

fuzzers = []
foreach name : ['companions', 'file', 'workbook']
  fuzzers += custom_target('fuzz-' + name,
    input: [instrument.process(name + '.c'), fuzz_support, engine_static],
    output: 'fuzz-' + name,
    command: [clang, '-fsanitize=fuzzer,address,undefined', '@INPUT@', '-o', '@OUTPUT@',
              fuzz_libs, '-l:libgomp.so.1', '-lm'],
  )
endforeach
alias_target('fuzzers', fuzzers)
