#include "infer/opencv_module.h"

#include <dlfcn.h>

#include "base/error.h"
#include "base/files.h"
#include "base/unwinder.h"

namespace facekit {

const OpenCvModule& opencv_module() {
  static const auto* const kModule = [] {
    // OpenCV throws too, so it must find the unwinder of libstdc++ before a global one.
    const int scope = unwinders_differ() ? RTLD_DEEPBIND : RTLD_LOCAL;
    void* library = dlopen((library_folder() / "libfacekit-opencv.so").c_str(), RTLD_LAZY | scope);
    void* table = library != nullptr ? dlsym(library, "facekit_opencv_module") : nullptr;
    if (table == nullptr) {
      throw Error(std::string("OpenCV support cannot be loaded: ") + dlerror(), Cause::kNotFound);
    }
    return static_cast<const OpenCvModule*>(table);
  }();
  return *kModule;
}

}  // namespace facekit
