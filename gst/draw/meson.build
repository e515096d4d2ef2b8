plugins += shared_module(
  'gstfacekitdraw',
  files('facedraw.cpp', 'plugin.cpp'),
  dependencies: element_base,
  link_with: overlay_library,
  kwargs: plugin_options,
)
