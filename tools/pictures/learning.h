#pragma once

#include "train/pictures/dataset.h"

namespace facekit::cli {

/// The options of train, evaluate and features.
struct Learning {
  DatasetSettings data;
  std::vector<std::string> attributes;
  std::vector<std::string> descriptors{"embedding"};
  std::vector<std::string> classifiers{"svm"};
  std::optional<Reducer> reducer;
  std::size_t directions = 0;
  std::vector<std::string> settings;  ///< each NAME=VALUE
  std::string group;
  bool balanced = false;
  std::size_t known = 0;  ///< how many classes keep their labels; 0 for all
  std::string target;     ///< what is trained; empty for an attribute
  std::vector<std::filesystem::path> backgrounds;
  std::filesystem::path strangers;

  std::string output;
  std::string credit;
  bool live = false;

  std::size_t folds = 5;
  bool each = false;
  bool combinations = false;
  std::string by;
  bool json = false;
  std::filesystem::path page;

  Tuning tuning() const { return {settings, setting_names(classifiers)}; }
};

int train(const Learning& options);
int evaluate(const Learning& options);
int features(const Learning& options);
int train_detector(const Learning& options);
int train_likeness_descriptor(Learning options);
int evaluate_verifiers(const Learning& options);

struct Enrolment {
  std::filesystem::path gallery;
  std::vector<std::string> subjects;  ///< folders to add, or names to remove
  std::optional<std::string> descriptor;
  std::optional<double> false_accept_rate;
};

int enroll_add(const Enrolment& enrolment, const Learning& options);
int enroll_list(const Enrolment& enrolment);
int enroll_remove(const Enrolment& enrolment);

struct Import {
  std::filesystem::path onnx;
  std::filesystem::path output;
  std::vector<int> size;  ///< a side, or width and height
  float span = 2.8F;
  std::string channels = "rgb";
  bool channels_last = false;
  std::vector<float> mean{0};
  std::vector<float> scale{1};
  std::string attribute;
  std::vector<std::string> labels;
  bool logits = false;
  bool live = false;
};

int import_onnx(const Import& options);

/// So that a mistyped path fails before the training does.
void check_writable(const std::filesystem::path& path);
/// And so that it replaces nothing but a model.
void check_output(const std::filesystem::path& path);
NodeBuilder provenance(const Learning& options, const std::string& recipe);
/// Checks that the model loads before it writes it.
void write_attribute_model(const std::filesystem::path& path, const std::vector<Node>& descriptors,
                           const std::vector<NodeBuilder>& heads, const NodeBuilder& provenance);

/// Analyses the pictures, and lists on standard error those that are left out.
Dataset read_dataset(LabelTable table, const Learning& options);

/// The pictures of a recipe, described.
class Workbench {
 public:
  explicit Workbench(const Learning& options);

  const Dataset& dataset() const { return *dataset_; }
  const Descriptors& descriptors() const { return options_.data.still.descriptors; }
  /// How many of the descriptors the user named. The rest are their smaller scales.
  std::size_t named() const { return named_; }
  const std::vector<Node>& descriptor_settings() const { return settings_; }
  Experiment experiment(const std::string& attribute);
  Plan plan(const Experiment& experiment, const std::string& classifier, const Rows& inputs) const;

 private:
  Learning options_;
  Tuning tuning_;
  std::vector<Node> settings_;
  std::size_t named_ = 0;
  std::optional<Dataset> dataset_;
  std::vector<Space> spaces_;
};

}  // namespace facekit::cli
