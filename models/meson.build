foreach name : ['accurate', 'appearance', 'classic', 'default', 'detector', 'haar-svm', 'landmarks', 'likeness', 'mct-eyes', 'mct-faces', 'verifier']
  import('fs').copyfile(name + '.fkm', install: true, install_dir: model_dir)
endforeach
