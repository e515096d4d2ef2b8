#pragma once

#include <functional>

#include "base/error.h"
#include "base/model/node.h"

namespace facekit {

/// Why a model cannot be used, with the name of its file.
Error model_error(const std::string& path, const Error& fault);

/// `name` is a shipped model's name or a path. Checks the container, and the kind unless it is empty.
Node read_model(const std::string& name, const std::string& kind = {});

/// Differs once the file of that path has been replaced, changed or removed.
std::string model_revision(const std::string& name);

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
