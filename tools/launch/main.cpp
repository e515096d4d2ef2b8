#include "base/files.h"
#include "base/text.h"
#include "tools/common/program.h"
#include "tools/launch/source.h"
#include "tools/launch/summary.h"
#include "tools/live/encoding.h"
#include "tools/live/run.h"
#include "tools/live/signals.h"
#include "train/pictures/picture.h"

namespace facekit::cli {
namespace {

/// It evens out a scan, which comes every few frames.
constexpr const char* kHandOver = "queue max-size-buffers=6 max-size-bytes=0 max-size-time=0 silent=true";

struct Launch {
  std::string source;
  std::vector<std::string> elements;
  std::string name;
  std::string records;
  std::string output;
  bool sound = false;
};

/// As gst-launch does, a word keeps its spaces. Unlike there, a property's value needs no quotes.
std::string line_of(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    const auto equals = word.find('=');
    const bool property = equals != std::string::npos && word.find_first_of("/, ") > equals;
    line += " " + (property && word[equals + 1] != '"'
                       ? word.substr(0, equals + 1) + gst::launch_value(word.substr(equals + 1))
                       : word);
  }
  return line;
}

/// Gives each of our elements a thread, and the detector all cores. Each still sees every frame in its order,
/// so the results are those of one thread.
std::vector<std::string> spread_over_cores(const std::vector<std::string>& words) {
  std::vector<std::string> spread;
  for (const std::string& word : words) {
    const bool ours = word.starts_with("face") && (spread.empty() || spread.back() == "!");
    if (ours) {
      spread.insert(spread.end(), {kHandOver, "!"});
    }
    spread.push_back(word);
    if (ours && word == "facedetect2") {
      spread.emplace_back("threads=0");  // the user's own comes later, and wins
    }
  }
  return spread;
}

int launch(const Launch& options) {
  prepare_process();
  const Source source(options.source);
  const std::string name = !options.name.empty()    ? options.name
                           : options.source.empty() ? "demo"
                                                    : options.source;
  for (const std::string& path : {options.records, options.output}) {
    require_unused(path);
  }
  if (is_picture(options.output)) {
    throw Error("the output is an MP4, so its name cannot be " + in_quotes(options.output), Cause::kSettings);
  }
  std::string line = source.line() + " !" +
                     line_of(source.is_recorded() ? spread_over_cores(options.elements) : options.elements);
  if (!options.records.empty()) {
    create_directories(std::filesystem::absolute(options.records).parent_path());
    const std::string records =
        " ! facejsonenc source-id=" + gst::launch_value(name) +
        " ! filesink buffer-mode=unbuffered async=false location=" + gst::launch_value(options.records);
    line +=
        options.output.empty() ? records : " ! tee name=faces faces. ! queue" + records + " faces. ! queue";
  } else if (source.is_recorded() && !options.output.empty()) {
    line += std::string(" ! ") + kHandOver;
  }
  Run run(name, gst::parse_pipeline(options.output.empty() ? line : line + encoding_line(options.output)));
  const gst::Owned<GstElement> recorder = gst::element_named(run.pipeline(), "output");
  if (!options.output.empty()) {
    prepare_encoding(run.pipeline());
  }
  source.prepare(run.pipeline(), options.sound ? recorder.get() : nullptr);
  const int status = run.complete();
  const bool written = !options.output.empty() && gst::count_of(recorder, "frames") > 0;
  if (status == 0 && !options.output.empty() && !written) {
    throw Error(in_quotes(without_credentials(name)) + " gave no frame");
  }
  if (std::error_code absent;
      !options.records.empty() && std::filesystem::is_empty(options.records, absent)) {
    std::filesystem::remove(options.records, absent);
  } else if (!options.records.empty() && !absent) {
    print(summary_of(options.records) + "Records: " + options.records + "\n" +
          (written ? "Video:   " + options.output + "\n" : ""));
  }
  return status;
}

void declare(CLI::App& app, int& status, const std::function<void()>& parse) {
  Launch options;
  CLI::App* command = add_command(app, "launch");
  command->add_option("SOURCE", options.source, "A URI, a file or /dev/videoN; empty for the demo")
      ->required();
  command
      ->add_option("ELEMENTS", options.elements, "What its raw video goes through, as gst-launch takes them")
      ->required();
  command->add_option("--name", options.name, "Of the source in the log and the records; by default SOURCE");
  command->add_option("--records", options.records,
                      "Write the faces that they give as JSON Lines, and sum them up");
  CLI::Option* output =
      command->add_option("-o,--output", options.output, "Write the video that they give as an MP4");
  command->add_flag("--sound", options.sound, "With the source's sound")->needs(output);
  command->callback([&] { status = launch(options); });
  parse();
}

}  // namespace
}  // namespace facekit::cli

int main(int argc, char** argv) { return facekit::cli::run_program(argc, argv, facekit::cli::declare); }
