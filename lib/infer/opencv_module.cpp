#include "infer/opencv_module.h"

#include <dlfcn.h>

#include "base/error.h"
#include "base/files.h"

namespace facekit {

const OpenCvModule& opencv_module() {
  static const auto* const kModule = [] {
    void* library = dlopen((library_folder() / "libfacekit-opencv.so").c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* table = library != nullptr ? dlsym(library, "facekit_opencv_module") : nullptr;
    if (table == nullptr) {
      throw Error(std::string("OpenCV support cannot be loaded: ") + dlerror());
    }
    return static_cast<const OpenCvModule*>(table);
  }();
  return *kModule;
}

}  // namespace facekit
