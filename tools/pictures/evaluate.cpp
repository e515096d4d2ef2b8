#include "base/files.h"
#include "base/model/store.h"
#include "base/text.h"
#include "tools/pictures/commands.h"
#include "tools/pictures/learning.h"
#include "tools/pictures/results_page.h"
#include "train/gallery.h"

namespace facekit::cli {
namespace {

constexpr std::size_t kMostCombined = 8;

/// All the descriptors, each alone, or every choice among them, the smaller first.
std::vector<Rows> input_sets(std::size_t count, const Learning& options) {
  if (options.each) {
    std::vector<Rows> singles;
    std::ranges::transform(first_rows(count), std::back_inserter(singles),
                           [](std::size_t i) { return Rows{i}; });
    return singles;
  }
  if (!options.combinations) {
    return {first_rows(count)};
  }
  if (count > kMostCombined) {
    throw Error("--combinations takes at most " + std::to_string(kMostCombined) + " descriptors");
  }
  std::vector<Rows> sets;
  for (std::size_t bits = 1; bits < std::size_t{1} << count; ++bits) {
    std::ranges::copy_if(first_rows(count), std::back_inserter(sets.emplace_back()),
                         [&](std::size_t i) { return (bits >> i & 1U) != 0; });
  }
  std::ranges::stable_sort(sets, {}, &Rows::size);
  return sets;
}

std::string names_of(const Descriptors& descriptors) {
  std::vector<std::string> names(descriptors.size());
  std::ranges::transform(descriptors, names.begin(), &Descriptor::name);
  return joined(names, "+");
}

int show(const std::vector<Result>& results, const Dataset& dataset, const Descriptors& descriptors,
         const Learning& options) {
  print(options.json ? as_json(results, dataset) : as_text(results));
  if (!options.page.empty()) {
    const std::string how =
        options.data.still.models.empty()
            ? ", in " + std::to_string(options.folds) + " folds. What training chose is of the last fold."
            : ".";
    replace_file(options.page, as_page(results, descriptors, "Of " + options.data.labels.string() + how));
  }
  return 0;
}

std::vector<std::string> by_cells(const Dataset& dataset, const Learning& options, const Rows& rows) {
  return options.by.empty() ? std::vector<std::string>() : pick(dataset.column(options.by), rows);
}

int cross_validate(const Learning& options) {
  if (options.attributes.empty()) {
    throw Error("name the attribute to learn with --attribute, or a model to test with --model");
  }
  input_sets(options.descriptors.size(), options);
  Workbench bench(options);
  std::vector<Result> results;
  for (const auto& attribute : options.attributes) {
    const Experiment experiment = bench.experiment(attribute);
    std::vector<Plan> plans;
    std::vector<std::string> names;
    for (const auto& classifier : options.classifiers) {
      for (const Rows& inputs : input_sets(bench.named(), options)) {
        plans.push_back(bench.plan(experiment, classifier, inputs));
        names.push_back(names_of(pick(bench.descriptors(), inputs)));
      }
    }
    std::vector<NodeBuilder> outlines;
    const auto verdicts =
        experiment.cross_validate(plans, options.folds, options.page.empty() ? nullptr : &outlines);
    const auto by = by_cells(bench.dataset(), options, bench.dataset().targets(attribute).first);
    for (std::size_t i = 0; i < plans.size(); ++i) {
      results.push_back({experiment.labelling(), names[i], std::string(plans[i].learner->name), verdicts[i],
                         by, outlines.empty() ? std::nullopt : std::optional(outlines[i].node())});
    }
  }
  return show(results, bench.dataset(), bench.descriptors(), options);
}

/// A true label that the model does not know is added to the labels, and is never answered. To an
/// identity model, such a person is a stranger.
Verdict judge(const std::string& cell, const Attribute& answer, Labelling& labelling) {
  const auto index = [&](const std::string& label) {
    const auto found =
        std::ranges::find(labelling.labels, lowered(label), lowered) - labelling.labels.begin();
    labelling.labels.resize(std::max<std::size_t>(labelling.labels.size(), found + 1), label);
    return static_cast<int>(found);
  };
  const auto quantity = labelling.edges.empty() ? std::nullopt : Quantity::parse(cell);
  const bool stranger =
      labelling.name == "identity" && std::ranges::count(labelling.labels, lowered(cell), lowered) == 0;
  Verdict verdict{quantity ? labelling.label_of(quantity->typical()) : index(stranger ? kUnknownLabel : cell),
                  index(answer.label)};
  if (quantity && quantity->exact() && answer.value) {
    verdict.error = *answer.value - quantity->low;
  }
  return verdict;
}

int test_model(Learning options) {
  const std::string& name = options.data.still.models.at(0);
  const auto model = load_model<AttributeModel>(name);
  LabelTable table = Dataset::read_labels(options.data.labels);
  const auto head_of = [&](const std::string& attribute) {
    return std::ranges::find(model->heads, lowered(attribute),
                             [](const Head& head) { return lowered(head.name); });
  };
  if (options.attributes.empty() && is_directory(options.data.labels) && model->heads.size() > 1) {
    throw Error("say with --attribute which attribute the folders stand for");
  }
  const bool named = !options.attributes.empty();
  for (const Head& head : model->heads) {
    if (!named && table.has_column(head.name)) {
      options.attributes.push_back(head.name);
    }
  }
  if (options.attributes.empty() || std::ranges::count(options.attributes, model->heads.end(), head_of) > 0) {
    throw Error("the model " + in_quotes(name) +
                " does not have the labels' attributes; see 'facekit inspect'");
  }
  options.data.any_labels = true;
  const Dataset dataset = read_dataset(std::move(table), options);
  std::vector<Result> results;
  for (const auto& attribute : options.attributes) {
    const Head& head = *head_of(attribute);
    const Rows rows = dataset.labelled(attribute);
    const auto cells = dataset.column(attribute);
    Result result{static_cast<const Labelling&>(head),
                  names_of(model->descriptors),
                  name,
                  {},
                  by_cells(dataset, options, rows)};
    for (const std::size_t row : rows) {
      result.verdicts.push_back(
          judge(cells[row], *std::ranges::find(dataset.faces()[row].attributes, head.name, &Attribute::name),
                result.labelling));
    }
    if (!options.page.empty()) {
      const Node classifier = read_model(name)["heads"].items()[&head - model->heads.data()]["classifier"];
      result.learnt = classifier.has("learnt") ? std::optional(classifier) : std::nullopt;
    }
    results.push_back(std::move(result));
  }
  return show(results, dataset, model->descriptors, options);
}

}  // namespace

int evaluate(const Learning& options) {
  if (!options.page.empty()) {
    check_writable(options.page);
    if (lowered(options.page.extension().string()) != ".html") {
      throw Error("the page's name must end in .html, so that it replaces nothing else");
    }
  }
  return options.data.still.models.empty() ? cross_validate(options) : test_model(options);
}

}  // namespace facekit::cli
