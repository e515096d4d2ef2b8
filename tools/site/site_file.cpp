#include "tools/site/site_file.h"

#include <glib.h>

#include <set>

#include "base/address.h"
#include "base/files.h"
#include "base/text.h"
#include "gst/base/pipelines.h"
#include "tools/site/monitor.h"
#include "tools/site/table.h"

namespace facekit::cli {
namespace {

namespace fs = std::filesystem;
using Fields = std::map<std::string, Entry>;

constexpr std::size_t kMostFileBytes = std::size_t{16} << 20;
constexpr const char* kCameraKeys =
    "uri user password password-file analyse analyze sound facecamerasrc facerecordsink facewatch facedetect "
    "facedetect2 facealign facefeatures faceattr facesnapshot facesidecarsink facemqttsink facekafkasink";

const Entry* optional_in(const Fields& fields, const std::string& key) {
  return fields.contains(key) ? &fields.at(key) : nullptr;
}

std::string secret_in(const Entry& file) {
  try {
    return read_secret(file.text());
  } catch (const Error& error) {
    throw Mistake(file.line(), "cannot read " + in_quotes(file.text()) + ": " + error.what());
  }
}

/// librdkafka's names have dots, which TOML takes for tables unless they are quoted.
std::string kafka_words(const std::string& prefix, const Entry& entry) {
  if (!entry.is_table()) {
    return prefix.empty() ? entry.text()
                          : gst::OwnedText(g_shell_quote((prefix + "=" + entry.spelt(",")).c_str())).get();
  }
  std::vector<std::string> words;
  for (const Entry& inner : entry.entries()) {
    words.push_back(kafka_words(prefix.empty() ? inner.key() : prefix + "." + inner.key(), inner));
  }
  return joined(words, " ");
}

void take_properties(const Entry& table, ElementSettings& element) {
  element.line = table.line();
  for (const auto& [name, entry] : table.is_flag() && table.flag() ? Fields() : table.fields()) {
    const char* separator = name == "zones" || name == "lines" ? "; " : name == "records" ? "+" : ",";
    if (name == "uri-file" || name == "password-file" || name == "settings-file") {
      element.values[name.substr(0, name.rfind('-'))] = {secret_in(entry), entry.line()};
    } else {
      element.values[name] = {name == "settings" ? kafka_words("", entry) : entry.spelt(separator),
                              entry.line()};
    }
  }
}

class SiteReader {
 public:
  explicit SiteReader(const Entry& root)
      : fields_(root.fields({"folder", "listen", "retention", "mqtt", "kafka", "cameras"})) {}

  SitePlan read() {
    const Entry* folder = optional_in(fields_, "folder");
    if (folder == nullptr || folder->text().empty()) {
      throw Mistake(1, "set folder, above the first table, to where the recordings go");
    }
    plan_.folder = weakly_canonical(fs::absolute(folder->text()));
    if (std::error_code absent; exists(plan_.folder, absent) && !is_directory(plan_.folder)) {
      throw Mistake(folder->line(), in_quotes(folder->text()) + " is not a folder");
    }
    if (const Entry* listen = optional_in(fields_, "listen")) {
      plan_.listen = listen->text();
      if (!parse_listen(plan_.listen)) {
        throw Mistake(listen->line(), "listen is an address and a port, as in \"127.0.0.1:9464\"");
      }
    }
    read_retention();
    read_brokers();
    const Entry* cameras = optional_in(fields_, "cameras");
    for (const Entry& camera : cameras != nullptr ? cameras->entries() : std::vector<Entry>()) {
      plan_.cameras.push_back(read_camera(camera));
    }
    if (plan_.cameras.empty()) {
      throw Mistake(cameras != nullptr ? cameras->line() : 1,
                    "there is no camera; add a table [cameras.NAME] with its uri");
    }
    return plan_;
  }

 private:
  void read_retention() {
    const Entry* table = optional_in(fields_, "retention");
    for (const auto& [name, entry] : table != nullptr ? table->fields({"days", "gigabytes"}) : Fields()) {
      if (name == "days") {
        const std::chrono::duration<double, std::ratio<86400>> days(
            std::min(entry.positive_number(), 36500.0));
        plan_.retention.age = std::chrono::duration_cast<Time>(days);
      } else {
        plan_.retention.bytes = static_cast<std::uintmax_t>(entry.positive_number() * 1e9);
      }
    }
  }

  void read_brokers() {
    for (const std::string kind : {"mqtt", "kafka"}) {
      if (const Entry* table = optional_in(fields_, kind)) {
        ElementSettings& sink = brokers_[kind] = {"face" + kind + "sink"};
        take_properties(*table, sink);
        sink.assume("topic", "facekit");
        if (kind == "mqtt") {
          read_discovery(sink);
        }
        sink.check();
      }
    }
  }

  void read_discovery(ElementSettings& sink) {
    sink.assume("discovery", "true");
    const auto [prefix, line] = sink.values.extract("discovery").mapped();
    if (prefix.empty() || prefix.find_first_of("+#") != std::string::npos) {
      throw Mistake(line, "discovery is false, or Home Assistant's topic prefix");
    }
    if (prefix != "false") {
      plan_.discovery = {sink.as_mqtt(), prefix == "true" ? "homeassistant" : prefix};
    }
  }

  /// Many cameras have the same.
  std::string checked(const ElementSettings& element) {
    const auto [description, is_new] = checked_.insert(element.description());
    if (is_new) {
      element.check();
    }
    return *description;
  }

  static ElementSettings element_in(const Fields& camera, const std::string& key,
                                    ElementSettings element = {}) {
    element.factory = element.factory.empty() ? key : element.factory;
    if (const Entry* table = optional_in(camera, key)) {
      take_properties(*table, element);
    }
    return element;
  }

  static bool is_off(const Fields& camera, const std::string& key) {
    return camera.contains(key) && camera.at(key).is_flag() && !camera.at(key).flag();
  }

  void read_sources(const Entry& table, const Fields& fields, CameraPlan& camera) {
    ElementSettings source = element_in(fields, "facecamerasrc", {"facecamerasrc", table.line()});
    for (const std::string key : {"uri", "user", "password"}) {
      if (const Entry* entry = optional_in(fields, key)) {
        source.values[key] = {entry->spelt(""), entry->line()};
      }
    }
    if (const Entry* file = optional_in(fields, "password-file")) {
      if (fields.contains("password")) {
        throw Mistake(file->line(), "give password or password_file, and not both");
      }
      source.values["password"] = {secret_in(*file), file->line()};
    }
    if (!source.values.contains("uri")) {
      throw Mistake(table.line(), "the camera " + in_quotes(camera.name) + " has no uri");
    }
    camera.source = checked(source);
    if (const Entry* sub = optional_in(fields, "analyse"); sub != nullptr && !sub->is_flag()) {
      // It takes the main stream's login, unless it has its own.
      const CameraAddress main(source.text_of("uri"), source.text_of("user"), source.text_of("password"));
      source.values["uri"] = {sub->text(), sub->line()};
      source.values.erase("user");
      source.values.erase("password");
      checked(source);
      if (CameraAddress(sub->text(), "", "").user.empty()) {
        source.assume("user", main.user);
        source.assume("password", main.password);
      }
      camera.sub_stream = source.description();
    }
  }

  std::string read_stages(const Fields& fields, CameraPlan& camera) {
    ElementSettings detector =
        element_in(fields, "facedetect2", element_in(fields, "facedetect", {"facedetect2"}));
    detector.assume("updates", "none");
    std::string line = checked(element_in(fields, "facewatch")) + " name=watch ! " + checked(detector);
    if (!is_off(fields, "faceattr")) {
      line += " ! " + checked(element_in(fields, "facealign")) + " ! " +
              checked(element_in(fields, "facefeatures"));
      const Entry* models = optional_in(fields, "faceattr");
      for (const Entry& model : models != nullptr ? models->items() : std::vector<Entry>()) {
        line += " ! " + checked(element_in({{"faceattr", model}}, "faceattr"));
      }
      line += models != nullptr ? "" : " ! " + checked({"faceattr"});
    }
    if (fields.contains("facesnapshot") && !is_off(fields, "facesnapshot")) {
      ElementSettings snapshots = element_in(fields, "facesnapshot");
      snapshots.assume("location", camera.folder / "snapshots");
      const fs::path location = weakly_canonical(fs::absolute(snapshots.text_of("location")));
      camera.snapshots =
          lowered(location.extension().string()).starts_with(".jp") ? location.parent_path() : location;
      snapshots.values["location"].text = camera.snapshots == location ? location / "" : location;
      line += " ! " + checked(snapshots);
    }
    return line;
  }

  /// The brokers' spools come first, so that whatever the index has, they get too.
  std::string read_sinks(const Fields& fields, CameraPlan& camera) {
    std::string line = " ! tee name=out";
    for (const std::string kind : {"mqtt", "kafka"}) {
      const std::string factory = "face" + kind + "sink";
      if (is_off(fields, factory) || !(brokers_.contains(kind) || fields.contains(factory))) {
        continue;
      }
      ElementSettings shared = brokers_.contains(kind) ? brokers_.at(kind) : ElementSettings();
      for (const char* own : {"client-id", "spool"}) {
        if (!shared.text_of(own).empty()) {
          shared.values[own].text += "-" + folder_name(camera.name);
        }
      }
      ElementSettings sink = element_in(fields, factory, shared);
      sink.assume("topic", "facekit");
      sink.assume("source-id", camera.name);
      sink.assume("spool", camera.folder / kStateFolder / (kind + ".spool"));
      if (!sink.text_of("spool").empty()) {
        camera.spools.emplace_back(sink.text_of("spool"));
      }
      line += " out. ! " + checked(sink) + " name=" + kind;
    }
    ElementSettings sidecars = element_in(fields, "facesidecarsink");
    sidecars.assume("source-id", camera.name);
    return line + " out. ! " + checked(sidecars);
  }

  CameraPlan read_camera(const Entry& table) {
    Fields fields = table.fields(split(kCameraKeys, " "));
    if (fields.contains("analyze")) {
      fields.emplace("analyse", fields.at("analyze"));
    }
    CameraPlan camera{table.key(), plan_.folder / folder_name(table.key())};
    if (trimmed(camera.name).empty() || camera.folder.filename().string().size() > 255) {
      throw Mistake(table.line(), "a camera's name must not be empty, or too long for a folder");
    }
    read_sources(table, fields, camera);
    camera.sound = fields.contains("sound") && fields.at("sound").flag();
    ElementSettings recorder = element_in(fields, "facerecordsink");
    if (recorder.values.contains("location")) {
      throw Mistake(recorder.values["location"].line, "a camera's location is in the site's folder");
    }
    if (recorder.text_of("fragment") == "0") {
      throw Mistake(recorder.values["fragment"].line, "a site's fragment is at least 1 second");
    }
    recorder.assume("location", camera.folder / "");
    camera.recorder = checked(recorder);
    if (!is_off(fields, "analyse")) {
      camera.analysis = read_stages(fields, camera);
      camera.analysis += read_sinks(fields, camera);
    }
    return camera;
  }

  Fields fields_;
  SitePlan plan_;
  std::map<std::string, ElementSettings> brokers_;
  std::set<std::string> checked_;
};

}  // namespace

SitePlan read_site_file(const fs::path& path) {
  const auto at = [&](unsigned line, std::string_view text) {
    return Error(path.string() + ":" + std::to_string(line) + ": " + std::string(text), Cause::kSettings);
  };
  try {
    const std::string text = read_file(path, kMostFileBytes);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
      throw Error("it is saved as UTF-16, and TOML is UTF-8");
    }
    const toml::table root = toml::parse(text);
    fs::current_path(absolute(path).parent_path());
    return SiteReader({root, "", 1}).read();
  } catch (const toml::parse_error& error) {
    // The rest quotes the text, which may be a password.
    const std::string_view words = error.description();
    throw at(error.source().begin.line,
             std::string(words.substr(0, words.find(", saw"))) +
                 (words.find("value type") != words.npos ? "; text needs quotes" : ""));
  } catch (const Mistake& mistake) {
    throw at(mistake.line, mistake.what());
  } catch (const Error& error) {
    throw error.within("cannot read " + in_quotes(path.string()));
  }
}

}  // namespace facekit::cli
