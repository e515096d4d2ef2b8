#include "base/model/store.h"

#include <sys/stat.h>

#include <map>
#include <mutex>

#include "base/files.h"
#include "base/model/container.h"
#include "base/text.h"

namespace facekit {
namespace {

namespace fs = std::filesystem;

bool is_path(const std::string& name) { return name.find_first_of("/.") != std::string::npos; }

std::string revision_of(const fs::path& path) {
  struct stat file{};
  stat(path.c_str(), &file);  // reading the file reports a fault
  return std::to_string(file.st_dev) + " " + std::to_string(file.st_ino) + " " +
         std::to_string(file.st_size) + " " + std::to_string(file.st_mtim.tv_sec) + " " +
         std::to_string(file.st_mtim.tv_nsec);
}

/// Shipped models lie at a fixed place relative to this library, installed or in a build folder.
fs::path locate(const std::string& name) {
  if (is_path(name)) {
    return name;
  }
  for (const char* folder : {FACEKIT_INSTALLED_MODELS, "../models"}) {
    std::error_code fault;
    if (auto path = fs::canonical(library_folder() / folder / (name + ".fkm"), fault); !fault) {
      return path;
    }
  }
  return name;
}

template <class Action>
auto naming(const fs::path& path, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw model_error(path, error);
  }
}

Node read_checked(const fs::path& path, const std::string& kind) {
  Node root = decode_model(read_file(path, kMaxModelBytes));
  if (const auto found = root["kind"].text(); !kind.empty() && found != kind) {
    throw Error("its kind is " + in_quotes(found) + ", not " + in_quotes(kind));
  }
  return root;
}

}  // namespace

Error model_error(const std::string& path, const Error& fault) {
  const Cause cause = fault.cause() == Cause::kData ? Cause::kRead : fault.cause();
  return Error(fault.what(), cause, fault.where()).within("cannot load the model " + in_quotes(path));
}

Node read_model(const std::string& name, const std::string& kind) {
  const fs::path path = locate(name);
  return naming(path, [&] { return read_checked(path, kind); });
}

std::string model_revision(const std::string& name) { return revision_of(name); }

std::shared_ptr<const void> load_shared(const std::string& name, const std::string& kind,
                                        const ModelBuilder& build) {
  using Key = std::pair<std::string, std::string>;
  static std::mutex mutex;
  static std::map<Key, std::weak_ptr<const void>> loaded;

  const fs::path path = locate(name);
  const Key key{revision_of(path), kind};
  const std::scoped_lock lock(mutex);
  std::erase_if(loaded, [](const auto& entry) { return entry.second.expired(); });
  auto model = loaded[key].lock();
  if (!model) {
    loaded[key] = model = naming(path, [&] { return build(read_checked(path, kind)); });
  }
  return model;
}

}  // namespace facekit
