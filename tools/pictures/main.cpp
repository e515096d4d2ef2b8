#include "base/text.h"
#include "tools/common/program.h"
#include "tools/pictures/commands.h"
#include "tools/pictures/learning.h"

namespace facekit::cli {
namespace {

void add_detection_options(CLI::App& command, StillSettings& settings) {
  DetectSettings& detection = settings.detection;
  command
      .add_option("--min-size", detection.min_size,
                  "Least height of a face in pixels; by default 1/36 of the shorter side, at least 16")
      ->check(CLI::Range(0, kMaxSide));
  command.add_option("--threshold", detection.threshold, "Least score of a face")
      ->check(CLI::Range(0.0, 1.0))
      ->capture_default_str();
  static const std::map<std::string, Method> kMethods{{"network", Method::kNetwork},
                                                      {"haar", Method::kHaar},
                                                      {"mct", Method::kMct},
                                                      {"haar-svm", Method::kHaarSvm}};
  const auto set_method = [&](const std::string& name) { detection.detector.method = kMethods.at(name); };
  command.add_option_function<std::string>("--method", set_method, "How faces are found")
      ->check(CLI::IsMember(kMethods));
  command.add_flag("--verify", detection.detector.verify,
                   "Check each face with eigenfaces and a mixture of SVMs");
  command.add_option("--verifier", detection.detector.verifier, "The model for --verify")->needs("--verify");
  command.add_option("--detector", detection.detector.model,
                     "The detector's model: a shipped name or a path");
  const auto set_alignment = [&](const std::string& name) {
    settings.alignment = name == "eyes" ? Alignment::kEyes : Alignment::kNetwork;
  };
  command.add_option_function<std::string>("--align", set_alignment, "How faces are aligned")
      ->check(CLI::IsMember({"network", "eyes"}));
  command.add_flag("--cropped", settings.cropped, "Each picture is one face already");
  command.add_flag("--aligned", settings.aligned,
                   "And all are aligned alike, so take each as it is; for experiments");
}

template <class Item>
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<Item>& list,
                      const std::string& help) {
  return command.add_option(name, list, help)->delimiter(',')->allow_extra_args(false)->capture_default_str();
}

void add_data_options(CLI::App& command, Learning& options) {
  command
      .add_option("LABELS", options.data.labels,
                  "A CSV file with a 'file' column, or a folder with a subfolder a class")
      ->required();
  add_list(command, "--attribute", options.attributes, "The label columns, with commas between")
      ->default_str("");
  add_list(
      command, "--descriptors", options.descriptors,
      "With commas between, each perhaps with @eyes, @nose, @mouth or @head: " + joined(descriptor_names()));
  command.add_option("--limit", options.data.limit, "Use only this many pictures, chosen at random")
      ->check(CLI::PositiveNumber);
  command.add_option("--seed", options.data.seed, "The same seed gives the same result")
      ->capture_default_str();
  add_detection_options(command, options.data.still);
}

void add_recipe_options(CLI::App& command, Learning& options) {
  add_data_options(command, options);
  add_list(command, "--classifier", options.classifiers, joined(learner_names()));
  static const std::map<std::string, Reducer> kReducers{
      {"lda", Reducer::kLda}, {"pca", Reducer::kPca}, {"none", Reducer::kNone}};
  const auto set_reducer = [&](const std::string& name) { options.reducer = kReducers.at(name); };
  command
      .add_option_function<std::string>("--reduce", set_reducer,
                                        "How descriptors are shortened; by default as suits the classifier")
      ->check(CLI::IsMember(kReducers));
  command.add_option("--directions", options.directions, "The most that a reduction keeps of a descriptor")
      ->check(CLI::Range(1, 1000));
  command
      .add_option("--set", options.settings,
                  "NAME=VALUE, in place of what training would choose and inspect shows; may be repeated")
      ->allow_extra_args(false);
  command.add_option("--group", options.group,
                     "A column, such as the person, whose pictures stay in one fold");
  command.add_flag("--balanced", options.balanced, "Let a rare class count as much as a common one");
  command
      .add_option("--known", options.known,
                  "Keep this many people, chosen at random, and label the rest unknown")
      ->excludes("--group");
  command
      .add_option("--backgrounds", options.backgrounds,
                  "With --target: a folder of pictures with no faces; may be repeated")
      ->allow_extra_args(false)
      ->check(CLI::ExistingDirectory);
}

/// A verifier is a mixture behind a Haar cascade, unless the user says otherwise.
const Learning& with_verifier_defaults(const CLI::App& command, Learning& options) {
  if (command.count("--classifier") == 0) {
    options.classifiers = {"svm-mixture"};
  }
  if (command.count("--method") == 0) {
    options.data.still.detection.detector.method = Method::kHaar;
  }
  return options;
}

void add_enroll_commands(CLI::App& app, Enrolment& enrolment, Learning& options, int& status) {
  CLI::App* enroll = add_command(app, "enroll")->require_subcommand(1);
  const auto add = [&](const char* name, const char* help) {
    CLI::App* command = enroll->add_subcommand(name, help);
    command->add_option("GALLERY", enrolment.gallery, "The gallery's file")->required();
    return command;
  };
  CLI::App* command = add("add", "Add or replace people, and make the gallery if it is new");
  command->add_option("FOLDER", enrolment.subjects,
                      "Named after the person in its pictures, or holding such folders; with none, the "
                      "threshold is set anew");
  command
      ->add_option("--false-accept-rate", enrolment.false_accept_rate,
                   "The share of strangers' pictures that get a name; 0.01 at first")
      ->check(CLI::Range(1e-9, 0.5));
  command->add_option("--strangers", options.strangers,
                      "Folders of other people, to measure that rate on; no face of theirs is kept");
  command->add_option("--descriptor", enrolment.descriptor, "Of a new gallery; likeness by default");
  add_detection_options(*command, options.data.still);
  command->callback([&] { status = enroll_add(enrolment, options); });
  add("list", "Name each person, with the number of their pictures")->callback([&] {
    status = enroll_list(enrolment);
  });
  command = add("remove", "Remove people, leaving nothing of them");
  command->add_option("NAME", enrolment.subjects)->required();
  command->callback([&] { status = enroll_remove(enrolment); });
}

void add_import_command(CLI::App& app, Import& options, int& status) {
  CLI::App* command = add_command(app, "import");
  command->add_option("ONNX", options.onnx)->required();
  command->add_option("-o,--output", options.output, "The model file to write")->required();
  command->add_option("--size", options.size, "Of its input: 64, or 96x112")
      ->required()
      ->delimiter('x')
      ->expected(1, 2)
      ->allow_extra_args(false);
  command->add_option("--channels", options.channels)
      ->check(CLI::IsMember({"rgb", "bgr", "grey"}))
      ->capture_default_str();
  command->add_flag("--channels-last", options.channels_last, "Its input is NHWC, not NCHW");
  add_list(*command, "--mean", options.mean,
           "Taken from each level of 0 to 255; one number, or one a channel");
  add_list(*command, "--scale", options.scale, "What the rest is divided by")->check(CLI::PositiveNumber);
  command->add_option("--span", options.span, "The input's width, in distances between the eyes")
      ->capture_default_str();
  CLI::Option* attribute = command->add_option("--attribute", options.attribute,
                                               "What it classifies; without this it is a descriptor alone");
  attribute->needs(add_list(*command, "--labels", options.labels, "Of its outputs, in order")
                       ->default_str("")
                       ->needs(attribute));
  command->add_flag("--logits", options.logits,
                    "Its outputs are logits, even if they look like probabilities");
  command->add_flag("--live", options.live, "The attribute changes from moment to moment, as a smile does");
  command->callback([&] { status = import_onnx(options); });
}

void add_train_command(CLI::App& app, Learning& options, int& status) {
  CLI::App* command = add_command(app, "train");
  add_recipe_options(*command, options);
  command
      ->add_option("--target", options.target,
                   "Train a detector of faces or of eyes, or a verifier, from a list of scenes; or a "
                   "gallery's descriptor, from folders of people")
      ->check(CLI::IsMember({"faces", "eyes", "verifier", "likeness"}))
      ->excludes("--attribute");
  command
      ->add_option("--strangers", options.strangers,
                   "With --target likeness: a folder with one picture each of other people")
      ->check(CLI::ExistingDirectory);
  command->get_option("--classifier")->expected(1);
  command->add_option("-o,--output", options.output, "The model file to write")->required();
  command->add_option("--credit", options.credit, "Where the pictures came from, to keep in the model");
  command->add_flag("--live", options.live, "The attribute changes from moment to moment, as a smile does");
  command->callback([&, command] {
    if (options.target == "likeness") {
      status = train_likeness_descriptor(options);
    } else {
      status =
          options.target.empty() ? train(options) : train_detector(with_verifier_defaults(*command, options));
    }
  });
}

void add_evaluate_command(CLI::App& app, Learning& options, int& status) {
  CLI::App* command = add_command(app, "evaluate");
  add_recipe_options(*command, options);
  command->add_option("--folds", options.folds)->check(CLI::Range(2, 100))->capture_default_str();
  command->add_flag("--each", options.each, "Try each descriptor alone");
  command->add_flag("--combinations", options.combinations,
                    "Try each descriptor alone and every choice of them");
  CLI::Option* model =
      command->add_option("--model", options.data.still.models, "Test this model, and train nothing")
          ->expected(1);
  for (const char* name : {"--descriptors", "--classifier", "--reduce", "--directions", "--folds", "--each",
                           "--combinations", "--known", "--set"}) {
    model->excludes(name);
  }
  command->add_option("--by", options.by, "Also give the results for each value of this column");
  command->add_flag("--json", options.json, "Write JSON in place of tables");
  command->add_option("--html", options.page,
                      "Also write a page with confusion matrices, evidence curves and eigenfaces");
  command
      ->add_option("--target", options.target,
                   "Compare classifiers as verifiers; LABELS is then a list of scenes")
      ->check(CLI::IsMember({"verifier"}))
      ->excludes("--attribute", "--model", "--json", "--html");
  command->callback([&, command] {
    status = options.target.empty() ? evaluate(options)
                                    : evaluate_verifiers(with_verifier_defaults(*command, options));
  });
}

void add_features_command(CLI::App& app, Learning& options, int& status) {
  CLI::App* command = add_command(app, "features");
  add_data_options(*command, options);
  command->get_option("--attribute")->required()->expected(1);
  command->callback([&] { status = features(options); });
}

void declare(CLI::App& app, int& status, const std::function<void()>& parse) {
  std::vector<std::string> paths;
  StillSettings still{.models = {"default"}};
  CLI::App* command = add_command(app, "images");
  command->add_option("PATH", paths, "Pictures, or folders of them")->required();
  add_detection_options(*command, still);
  command
      ->add_option("--model", still.models, "The attribute model: a shipped name or a path; may be repeated")
      ->allow_extra_args(false);
  command->callback([&] { status = images(paths, still); });

  std::string model;
  command = add_command(app, "inspect");
  command->add_option("MODEL", model, "A shipped name or a path")->required();
  command->callback([&] { status = inspect(model); });

  Learning learning;
  add_train_command(app, learning, status);
  add_evaluate_command(app, learning, status);
  add_features_command(app, learning, status);
  Enrolment enrolment;
  add_enroll_commands(app, enrolment, learning, status);
  Import import_options;
  add_import_command(app, import_options, status);
  parse();
}

}  // namespace
}  // namespace facekit::cli

int main(int argc, char** argv) { return facekit::cli::run_program(argc, argv, facekit::cli::declare); }
