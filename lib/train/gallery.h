#pragma once

#include "base/model/builder.h"
#include "vision/classify/gallery.h"

namespace facekit {

/// People who agreed to be recognised: their descriptors, and a threshold that follows from them.
/// Nothing in it is learnt across people, so a person who is removed leaves no trace.
class Gallery {
 public:
  static constexpr std::size_t kMostPictures = 30;  ///< of one person
  static constexpr double kUsualRate = 0.01;

  struct Person {
    std::string name;
    EnrolledFaces faces;
  };
  /// The similarities of faces to a person whom they do not show.
  struct Impostors {
    double mean = 0;
    double deviation = 0;
    double pairs = 0;  ///< of people, behind those figures
  };

  /// An empty one, for a descriptor's settings.
  explicit Gallery(const Node& descriptor);
  static Gallery read(const Node& model);
  /// An attribute model that gives `identity`.
  NodeBuilder builder() const;

  const std::shared_ptr<const Descriptor>& descriptor() const { return descriptor_; }
  const std::vector<Person>& people() const { return people_; }
  /// Replaces a person of that name.
  void put(Person person);
  void remove(const std::string& name);
  /// Measures how like one another a set of strangers are. Only the three figures are kept.
  void measure_strangers(const std::vector<Person>& strangers);
  /// Whether there are enough people to measure the threshold on.
  bool measured() const;
  /// Until then it rests on these, and without them nobody is named.
  std::optional<Impostors> usual_impostors() const;

  double false_accept_rate = kUsualRate;  ///< for one stranger's picture against the whole gallery

 private:
  Impostors impostors() const;

  Node settings_;
  std::shared_ptr<const Descriptor> descriptor_;
  std::vector<Person> people_;  ///< by name
  Impostors strangers_;
};

}  // namespace facekit
