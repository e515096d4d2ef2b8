#include <unistd.h>

#include "base/text.h"
#include "tools/commands.h"
#include "tools/common/program.h"

namespace facekit::cli {
namespace {

void add_find_command(CLI::App& app, int& status) {
  const auto search = std::make_shared<Search>();
  CLI::App* command =
      app.add_subcommand("find", "Print the visits in a folder of recordings, earliest first");
  command->add_option("FOLDER", search->folder, "A site's, a camera's, or any with JSON Lines")->required();
  command->add_option("--camera", search->query.cameras, "Its name; may be repeated")
      ->allow_extra_args(false);
  command->add_option("--from", search->from,
                      "Such as yesterday, '2027-01-31 14:30' in local time, or 2027-01-31T14:30:00Z");
  command->add_option("--to", search->to, "The same; a day alone is included");
  command->add_option("--zone", search->query.zones, "One that was visited; may be repeated")
      ->allow_extra_args(false);
  command->add_option("--where", search->where, "ATTRIBUTE=LABEL; may be repeated")->allow_extra_args(false);
  command->add_flag("--rebuild", search->rebuild, "Make the index anew from the records");
  command->callback([search, &status] { status = find(*search); });
}

void add_report_command(CLI::App& app, int& status) {
  struct Options : ReportSettings {
    std::vector<std::string> files;
    std::string output;
    bool csv = false;
  };
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand("report", "Turn records into one HTML page, or a table");
  command->add_option("RECORDS", options->files, "Files of JSON Lines, in the order of their times")
      ->required();
  command->add_option("-o,--output", options->output, "The file to write; by default standard output");
  command->add_option("--title", options->title)->capture_default_str();
  command->add_flag("--csv", options->csv, "Write each bucket's counts as CSV in place of the page");
  command->add_option_function<std::string>(
      "--bucket", [options](const std::string& text) { options->bucket = parse_bucket(text); },
      "The time that is counted together, such as 15m, 1h or 1d; by default as suits the records");
  command->add_option("--time-zone,--timezone", options->time_zone, "Such as Europe/Paris, +05:30 or local")
      ->capture_default_str();
  command->callback(
      [options, &status] { status = report(options->files, options->output, *options, options->csv); });
}

void declare(CLI::App& app, int& status, const std::function<void()>& parse) {
  add_find_command(app, status);
  add_report_command(app, status);
  app.add_subcommand("scrub", "Copy a log from standard input, without the logins and tokens of its URIs")
      ->callback([&] { status = scrub(); });
  for (const Subcommand& command : kHandedOn) {
    add_command(app, command.name);
  }
  parse();
}

/// Returns only if the program cannot be run.
int hand_on(const Subcommand& command, char** argv) {
  std::error_code unknown;
  const auto program =
      std::filesystem::read_symlink("/proc/self/exe", unknown).replace_filename(command.program);
  execv(program.c_str(), argv);
  complain(Error::of_system("cannot run " + in_quotes(program.string()), Cause::kRead).what());
  return 1;
}

}  // namespace
}  // namespace facekit::cli

int main(int argc, char** argv) {
  using namespace facekit::cli;
  const auto* const other = std::ranges::find(kHandedOn, argc > 1 ? argv[1] : "", &Subcommand::name);
  return other != kHandedOn.end() ? hand_on(*other, argv) : run_program(argc, argv, declare);
}
