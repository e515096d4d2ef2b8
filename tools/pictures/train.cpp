#include <unistd.h>

#include "base/error.h"
#include "base/files.h"
#include "base/model/container.h"
#include "base/text.h"
#include "tools/pictures/commands.h"
#include "tools/pictures/learning.h"
#include "vision/classify/attribute_model.h"

namespace facekit::cli {

void check_writable(const std::filesystem::path& path) {
  const auto folder = absolute(path).parent_path();
  if (is_directory(path) || access(folder.c_str(), W_OK) != 0) {
    throw Error("cannot write " + in_quotes(path.string()) +
                ": it is a folder, or its folder is missing or read-only");
  }
}

void check_output(const std::filesystem::path& path) {
  check_writable(path);
  if (exists(path) && !is_model_or_empty(path)) {
    throw Error("cannot write " + in_quotes(path.string()) + ": it exists and is not a model");
  }
}

NodeBuilder provenance(const Learning& options, const std::string& recipe) {
  std::string settings;
  std::ranges::for_each(options.settings,
                        [&](const std::string& setting) { settings += " --set " + setting; });
  NodeBuilder builder = NodeBuilder::object(
      {{"recipe", "facekit train " + recipe + settings + " --seed " + std::to_string(options.data.seed)}});
  return options.credit.empty() ? builder : builder.set("data", options.credit);
}

void write_attribute_model(const std::filesystem::path& path, const std::vector<Node>& descriptors,
                           const std::vector<NodeBuilder>& heads, const NodeBuilder& provenance) {
  const std::string bytes = encode_model(NodeBuilder::object({{"kind", AttributeModel::kKind},
                                                              {"provenance", provenance},
                                                              {"descriptors", NodeBuilder::list(descriptors)},
                                                              {"heads", NodeBuilder::list(heads)}}));
  const AttributeModel loads(decode_model(bytes));
  replace_file(path, bytes);
}

int train(const Learning& options) {
  if (options.attributes.empty()) {
    throw Error("name the attribute to learn with --attribute");
  }
  check_output(options.output);
  Workbench bench(options);
  NodeBuilder origin = provenance(options, "--classifier " + options.classifiers.at(0));
  std::vector<NodeBuilder> heads;
  for (const auto& attribute : options.attributes) {
    const Experiment experiment = bench.experiment(attribute);
    auto [head, verdicts] =
        experiment.train(bench.plan(experiment, options.classifiers[0], first_rows(bench.named())));
    heads.push_back(std::move(head));
    const Metrics metrics(experiment.labelling(), verdicts);
    const std::string result = fixed(metrics.recognition_rate, 1) + "% right (MAP " + fixed(metrics.map, 1) +
                               "%) in 3-fold cross-validation on " + std::to_string(metrics.faces) +
                               " faces" +
                               (metrics.mean_error ? ", mean error " + fixed(*metrics.mean_error, 2) : "");
    origin.set("result for " + attribute, result);
    print(joined({attribute, result}, ": ") + "\n");
  }
  write_attribute_model(options.output, bench.descriptor_settings(), heads, origin);
  return 0;
}

}  // namespace facekit::cli
