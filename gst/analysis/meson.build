plugins += shared_module(
  'gstfacekit',
  files(
    'facealign.cpp',
    'faceattr.cpp',
    'facedetect.cpp',
    'facefeatures.cpp',
    'facejsonenc.cpp',
    'faceredact.cpp',
    'facewatch.cpp',
    'plugin.cpp',
    'stock.cpp',
  ),
  dependencies: element_base,
  kwargs: plugin_options,
)
