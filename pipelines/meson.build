pipeline_dir = get_option('prefix') / get_option('datadir') / 'facekit' / 'pipelines'
install_data('analyse', 'cameras', 'mqtt', 'record', 'redact', 'replay', 'restream', 'view', install_dir: pipeline_dir, install_mode: 'rwxr-xr-x')
install_data('source.sh', 'summary.py', install_dir: pipeline_dir)
configure_file(
  input: 'facekit@.service',
  output: 'facekit@.service',
  configuration: {'pipeline_dir': pipeline_dir, 'plugin_dir': get_option('prefix') / get_option('libdir') / 'gstreamer-1.0'},
  install_dir: 'lib/systemd/system',
)
