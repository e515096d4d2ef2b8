#include "infer/opencv/bridge.h"

extern "C" const facekit::OpenCvModule facekit_opencv_module{facekit::opencv::haar, facekit::opencv::yunet,
                                                             facekit::opencv::network};
