#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "base/model/container.h"
#include "base/model/store.h"
#include "base/text.h"
#include "tools/pictures/commands.h"
#include "tools/pictures/learning.h"
#include "train/gallery.h"
#include "train/pictures/picture.h"

namespace facekit::cli {
namespace {

namespace fs = std::filesystem;

/// Makes changes to the galleries of one folder take turns, so that none is lost.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& file)
      : folder_(open(absolute(file).parent_path().c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(folder_, LOCK_EX);  // a missing folder fails when the file is written
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(folder_); }

 private:
  int folder_;
};

Gallery open_gallery(const fs::path& path) {
  const Node model = read_model(absolute(path), "attributes");
  try {
    return Gallery::read(model);
  } catch (const Error& error) {
    throw Error("cannot use " + in_quotes(path.string()) + ": " + error.what());
  }
}

void save(const Gallery& gallery, const fs::path& path) {
  replace_file(path, encode_model(gallery.builder()), {.secret = true});
  if (!gallery.measured() && !gallery.people().empty()) {
    complain(gallery.usual_impostors()
                 ? "with so few people the threshold is a cautious guess; --strangers measures it"
                 : "with so few people nobody is named, since only likeness and ulgbp have known rates; add "
                   "--strangers");
  }
}

/// A name must rest on the face as it is now, so even a costly descriptor is never carried over.
Node for_every_look(const Node& settings) {
  return Descriptor(settings).costly ? NodeBuilder(settings).set("every_look", true).node() : settings;
}

/// A folder of pictures is one person, and a folder of folders is several.
std::vector<Gallery::Person> read_people(const fs::path& given, const Gallery& gallery, Learning options) {
  if (!is_directory(given)) {
    throw Error(in_quotes(given.string()) + " is not a folder");
  }
  const fs::path folder = (absolute(given) / "").lexically_normal().parent_path();
  const auto pictures = pictures_in(folder);
  const auto loose = std::ranges::count(pictures, folder, &fs::path::parent_path);
  if (loose > 0 && loose < std::ssize(pictures)) {
    throw Error(in_quotes(given.string()) +
                " holds both pictures and folders of pictures; give one person's folder, or a folder of such "
                "folders");
  }
  options.attributes = {"person"};
  options.data.any_labels = true;
  options.data.still.descriptors = {gallery.descriptor()};
  const Dataset dataset =
      read_dataset(LabelTable::from_folder(loose > 0 ? folder.parent_path() : folder, pictures), options);
  const auto names = dataset.column("person");
  const Vectors vectors = dataset.vectors(*gallery.descriptor());
  std::map<std::string, Rows> rows;
  for (std::size_t i = 0; i < names.size(); ++i) {
    rows[names[i]].push_back(i);
  }
  std::vector<Gallery::Person> people;
  for (const auto& [name, own] : rows) {
    people.push_back({name});
    const std::size_t kept = std::min(own.size(), Gallery::kMostPictures);
    for (std::size_t i = 0; i < kept; ++i) {
      people.back().faces.push_back(*vectors[own[i * own.size() / kept]]);
    }
  }
  return people;
}

}  // namespace

int enroll_add(const Enrolment& enrolment, const Learning& options) {
  if (enrolment.subjects.empty() && !exists(enrolment.gallery)) {
    throw Error("a new gallery needs a FOLDER of pictures");
  }
  const FolderLock lock(enrolment.gallery);
  const auto chosen = [&] {
    return for_every_look(descriptor_settings(enrolment.descriptor.value_or("likeness")));
  };
  Gallery gallery = exists(enrolment.gallery) ? open_gallery(enrolment.gallery) : Gallery(chosen());
  if (enrolment.descriptor && chosen().fingerprint() != gallery.descriptor()->key) {
    throw Error("the gallery was made with the descriptor " + in_quotes(gallery.descriptor()->name) +
                ", which cannot change");
  }
  gallery.false_accept_rate = enrolment.false_accept_rate.value_or(gallery.false_accept_rate);
  std::map<std::string, std::string> sources;
  for (const auto& folder : enrolment.subjects) {
    for (auto& person : read_people(folder, gallery, options)) {
      if (const auto [earlier, first] = sources.emplace(lowered(person.name), folder); !first) {
        throw Error(in_quotes(person.name) + " is in both " + in_quotes(earlier->second) + " and " +
                    in_quotes(folder));
      }
      gallery.put(std::move(person));
    }
  }
  if (!options.strangers.empty()) {
    const auto strangers = read_people(options.strangers, gallery, options);
    if (strangers.size() < 2) {
      throw Error("--strangers takes a folder with a subfolder for each of several people");
    }
    gallery.measure_strangers(strangers);
  }
  save(gallery, enrolment.gallery);
  return enroll_list(enrolment);
}

int enroll_list(const Enrolment& enrolment) {
  const Gallery gallery = open_gallery(enrolment.gallery);
  for (const auto& [name, faces] : gallery.people()) {
    print(name + "\t" + std::to_string(faces.size()) + "\n");
  }
  complain("set to accept " + fixed(100 * gallery.false_accept_rate, 3) + "% of strangers' pictures");
  return 0;
}

int enroll_remove(const Enrolment& enrolment) {
  const FolderLock lock(enrolment.gallery);
  Gallery gallery = open_gallery(enrolment.gallery);
  for (const auto& name : enrolment.subjects) {
    gallery.remove(name);
  }
  save(gallery, enrolment.gallery);
  return 0;
}

}  // namespace facekit::cli
