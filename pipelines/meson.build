pipeline_dir = get_option('prefix') / get_option('datadir') / 'facekit' / 'pipelines'
install_data('analyse', 'cameras', 'mqtt', 'record', 'redact', 'replay', 'restream', 'serve', 'view', install_dir: pipeline_dir, install_mode: 'rwxr-xr-x')
install_data('source.sh', install_dir: pipeline_dir)
foreach unit : ['facekit.service', 'facekit@.service']
  configure_file(input: unit, output: unit, configuration: {'pipeline_dir': pipeline_dir}, install_dir: 'lib/systemd/system')
endforeach
install_data('facekit.sysusers', rename: 'facekit.conf', install_dir: 'lib/sysusers.d')
configure_file(
  input: 'env.sh.in',
  output: 'env.sh',
  configuration: {'datadir': get_option('datadir'), 'bindir': get_option('bindir'), 'libdir': get_option('libdir')},
  install_dir: get_option('datadir') / 'facekit',
)
install_symlink('facekit-analyse', pointing_to: '..' / get_option('datadir') / 'facekit/pipelines/analyse', install_dir: get_option('bindir'))
