#include "tools/pictures/learning.h"

#include "base/error.h"
#include "base/text.h"
#include "tools/pictures/commands.h"
#include "train/gallery.h"

namespace facekit::cli {

namespace {

/// Relabels all but a random few classes as unknown. Returns groups that keep each of those people in
/// one fold, so that they are tested only by models that never saw them.
std::vector<int> make_strangers(Targets& targets, const Rows& rows, std::size_t samples,
                                const Learning& options) {
  Labelling& labelling = targets.labelling;
  if (!targets.values.empty() || options.known + 2 > labelling.labels.size()) {
    throw Error("--known must leave at least two of the people in " + in_quotes(labelling.name) +
                " as strangers");
  }
  const Rows known = sample_rows(labelling.labels.size(), options.known, options.data.seed);
  labelling.labels = pick(labelling.labels, known);
  labelling.labels.emplace_back(kUnknownLabel);
  labelling.groups.resize(labelling.labels.size());
  std::vector<int> groups(samples);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t place = std::ranges::find(known, targets.labels[i]) - known.begin();
    groups[rows[i]] = static_cast<int>(place == known.size() ? samples + targets.labels[i] : i);
    targets.labels[i] = static_cast<int>(place);
  }
  return groups;
}

}  // namespace

Dataset read_dataset(LabelTable table, const Learning& options) {
  for (const auto& column : {options.group, options.by}) {
    if (!column.empty()) {
      table.column(column);  // a missing column fails now, not after the pictures
    }
  }
  Dataset dataset(std::move(table), options.attributes, options.data);
  for (const auto& [file, reason] : dataset.omissions()) {
    complain("left out " + in_quotes(file.string()) + ": " + reason);
  }
  complain(std::to_string(dataset.faces().size()) + " faces; " + std::to_string(dataset.omissions().size()) +
           " pictures left out, " + std::to_string(dataset.unlabelled()) + " unlabelled");
  if (dataset.faces().empty()) {
    throw Error("no picture gave a face; if each is cut to a face already, add --cropped");
  }
  return dataset;
}

Workbench::Workbench(const Learning& options) : options_(options), tuning_(options.tuning()) {
  if (options.reducer == Reducer::kNone && tuning_.whole("components")) {
    throw Error("there are no components to set with --reduce none");
  }
  Descriptors& all = options_.data.still.descriptors;
  for (const auto& name : options.descriptors) {
    const Node settings = facekit::descriptor_settings(name);
    merge(all, {std::make_shared<const Descriptor>(settings)});
    settings_.resize(all.size(), settings);
  }
  named_ = all.size();
  if (std::ranges::count_if(options.classifiers,
                            [](const auto& name) { return find_learner(name).three_scales; }) > 0) {
    for (std::size_t i = 0; i < 2 * named_; ++i) {
      settings_.push_back(NodeBuilder(settings_[i % named_]).set("divisor", i < named_ ? 2 : 4).node());
      all.push_back(std::make_shared<const Descriptor>(settings_.back()));
    }
  }
  dataset_.emplace(read_dataset(Dataset::read_labels(options.data.labels), options_));
  for (const auto& descriptor : all) {
    spaces_.emplace_back(descriptor, dataset_->vectors(*descriptor), options.data.seed);
  }
}

Experiment Workbench::experiment(const std::string& attribute) {
  auto [rows, targets] = dataset_->targets(attribute);
  targets.labelling.live = options_.live;
  auto groups = options_.group.empty() ? std::vector<int>() : dataset_->groups(options_.group);
  if (options_.known > 0) {
    groups = make_strangers(targets, rows, dataset_->faces().size(), options_);
  }
  return {spaces_,           dataset_->faces().size(), std::move(rows),   std::move(targets),
          std::move(groups), options_.balanced,        options_.data.seed};
}

Plan Workbench::plan(const Experiment& experiment, const std::string& classifier, const Rows& inputs) const {
  const Learner& learner = experiment.learner(classifier);
  Rows scaled = inputs;
  for (std::size_t i = 0; learner.three_scales && i < 2 * inputs.size(); ++i) {
    scaled.push_back(scaled[i] + named_);
  }
  Names names{experiment.labelling().labels};
  std::ranges::transform(pick(descriptors(), scaled), std::back_inserter(names.views), &Descriptor::name);
  return {scaled,
          &learner,
          {options_.reducer.value_or(learner.reducer), options_.directions},
          tuning_.resolved(names)};
}

}  // namespace facekit::cli
