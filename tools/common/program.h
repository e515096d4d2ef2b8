#pragma once

#include <CLI/CLI.hpp>

#include "records/record.h"
#include "tools/common/output.h"

// `facekit` hands each subcommand that needs large libraries to a program beside it, so that the others start
// at once.
namespace facekit::cli {

struct Subcommand {
  std::string_view name;
  const char* program;
  const char* summary;
};

constexpr auto kHandedOn = std::to_array<Subcommand>({
    {"serve", "facekit-site", "Record, analyse and publish every camera of a site's file"},
    {"export", "facekit-site", "Cut a visit out of the recordings"},
    {"record", "facekit-site", "Record one camera with its faces"},
    {"cameras", "facekit-site", "Record several cameras with their faces"},
    {"launch", "facekit-launch", "Decode a camera, a video or a picture, and run elements on it"},
    {"images", "facekit-pictures", "Write a JSON record of the faces in each picture"},
    {"inspect", "facekit-pictures", "Check a model and describe it"},
    {"train", "facekit-pictures", "Learn attributes from labelled pictures"},
    {"evaluate", "facekit-pictures", "Cross-validate recipes, or test a model"},
    {"features", "facekit-pictures", "Write the descriptors of labelled pictures in LIBSVM's text format"},
    {"enroll", "facekit-pictures", "Keep a gallery of people who agreed to be recognised"},
    {"import", "facekit-pictures", "Wrap an ONNX classifier or embedding network as a model"},
});

/// One of those.
inline CLI::App* add_command(CLI::App& app, std::string_view name) {
  return app.add_subcommand(std::string(name),
                            std::ranges::find(kHandedOn, name, &Subcommand::name)->summary);
}

/// Runs the subcommand that the arguments name, and returns the exit status. `declare` adds the subcommands
/// and then calls `parse`, while their options are alive.
inline int run_program(
    int argc, char** argv,
    const std::function<void(CLI::App& app, int& status, const std::function<void()>& parse)>& declare) {
  try {
    CLI::App app("Finds faces and their attributes in cameras, videos and pictures", "facekit");
    app.set_version_flag("--version", FACEKIT_VERSION);
    app.require_subcommand(1);
    app.failure_message([](const CLI::App* command, const CLI::Error& error) {
      return without_credentials_in(CLI::FailureMessage::simple(command, error));
    });
    int status = 0;
    try {
      declare(app, status, [&] { app.parse(argc, argv); });
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : 2;
    }
    return status;
  } catch (const std::exception& error) {
    complain(error.what());
    return 1;
  }
}

}  // namespace facekit::cli
