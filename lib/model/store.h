#pragma once

#include <functional>

#include "core/error.h"
#include "model/node.h"

namespace facekit {

/// A model that cannot be used. The message names the file.
class ModelError : public Error {
 public:
  ModelError(const std::string& path, const std::string& cause)
      : Error("cannot load the model '" + path + "': " + cause) {}
};

/// `name` is a shipped model's name or a path. Checks the container, and the kind unless it is empty.
Node read_model(const std::string& name, const std::string& kind = {});

using ModelBuilder = std::function<std::shared_ptr<const void>(const Node&)>;
std::shared_ptr<const void> load_shared(const std::string& name, const std::string& kind,
                                        const ModelBuilder& build);

/// While a model is in use and its file is unchanged, every caller in the process gets the same one.
template <class Model>
std::shared_ptr<const Model> load_model(const std::string& name) {
  return std::static_pointer_cast<const Model>(
      load_shared(name, Model::kKind, [](const Node& root) { return std::make_shared<const Model>(root); }));
}

}  // namespace facekit
