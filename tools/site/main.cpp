#include "base/text.h"
#include "tools/common/program.h"
#include "tools/live/run.h"
#include "tools/site/commands.h"

namespace facekit::cli {
namespace {

void add_serve_command(CLI::App& app, int& status) {
  struct Options {
    std::string file;
    std::vector<unsigned> shard{0, 1};
    bool check = false;
  };
  const auto options = std::make_shared<Options>();
  CLI::App* command = add_command(app, "serve");
  command->add_option("SITE", options->file, "Its TOML file")->required();
  command->add_flag("--check", options->check, "Check the file, name the cameras that would run, and end");
  command->add_option("--shard", options->shard, "Run only one share of the cameras; I counts from 0")
      ->type_name("I/N")
      ->delimiter('/')
      ->expected(1, 2)
      ->allow_extra_args(false);
  command->callback([options, &status] {
    const auto& shard = options->shard;
    if (shard.size() != 2 || shard[0] >= shard[1] || shard[1] > 10000) {
      throw CLI::ValidationError("--shard takes I/N, with I from 0 to N - 1 and N up to 10000");
    }
    status = serve(options->file, {shard[0], shard[1]}, options->check);
  });
}

void add_record_options(CLI::App& command, RecordOptions& options) {
  command.add_option("--analysis", options.analysis, "The elements behind the decoder")
      ->envname("ANALYSIS")
      ->default_val(kDefaultAnalysis);
  command.add_option("--fragment", options.fragment, "Seconds")
      ->envname("FRAGMENT_SECONDS")
      ->check(CLI::Range(1, 43200))
      ->capture_default_str();
  command.add_flag("--sound", options.sound, "Record the sound too")->envname("SOUND");
}

void declare(CLI::App& app, int& status, const std::function<void()>& parse) {
  add_serve_command(app, status);

  ExportOptions clip;
  CLI::App* command = add_command(app, "export");
  command->add_option("FOLDER", clip.folder, "As given to find")->required();
  command->add_option("--visit", clip.visit, "As find names it")->required();
  command->add_option("-o,--output", clip.output, "The MP4 to write")->required();
  command->add_flag("--redact", clip.redact, "Hide everyone else, and leave out the sound");
  command->add_option("--margin", clip.margin, "Seconds before and after the visit, within its fragments")
      ->check(CLI::Range(0.0, 86400.0))
      ->capture_default_str();
  command->callback([&] { status = export_visit(clip); });

  RecordOptions recording;
  std::string camera;
  std::string target;
  command = add_command(app, "record");
  command->add_option("CAMERA", camera, "Its URI")->required();
  command->add_option("TARGET", target, "A folder for fragments, or an .mp4 or .mkv file")->required();
  command->add_option("--name", recording.name, "Of the camera in the log and the records")
      ->envname("SOURCE_ID");
  add_record_options(*command, recording);
  command->callback([&] { status = record(camera, target, recording); });

  std::vector<std::string> cameras;
  command = add_command(app, "cameras");
  command->add_option("FOLDER", target, "Each camera gets a folder in it")->required();
  command->add_option("CAMERA", cameras, "NAME=URI")->required();
  add_record_options(*command, recording);
  command->callback([&] { status = record_cameras(target, cameras, recording); });
  parse();
}

}  // namespace
}  // namespace facekit::cli

int main(int argc, char** argv) { return facekit::cli::run_program(argc, argv, facekit::cli::declare); }
