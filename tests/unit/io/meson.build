io_test_support = static_library('io-test-support', 'cases.c', 'reading.c', dependencies: engine_test_dep)

foreach name : [
  'annotations', 'formats', 'hdf5-preview', 'npy', 'number', 'output', 'prepare', 'random-tables',
  'result-file', 'source', 'staged-file', 'table', 'preview', 'text-formats',
]
  test('io-' + name,
    executable('test-' + name, 'test-' + name + '.c',
      link_with: io_test_support,
      dependencies: engine_test_dep,
    ),
    env: test_env,
    protocol: 'tap',
    timeout: 120,
  )
endforeach
