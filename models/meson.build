foreach name : ['default', 'detector', 'landmarks']
  import('fs').copyfile(name + '.fkm', install: true, install_dir: model_dir)
endforeach
