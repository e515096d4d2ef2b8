// Prints the equal error rate, in percent, of the tracker's appearance vector on a labelled clip at 30 fps:
// for views up to 0.35 s apart, and for those 0.4 to 2 s apart.
// Usage: bench-likeness PIPELINE LABELS.jsonl
#include <iostream>

#include "base/math/points.h"
#include "gst/base/pixels.h"
#include "support/files.h"
#include "support/harness.h"
#include "vision/track/appearance.h"

namespace {

using namespace facekit;

struct View {
  std::size_t frame;
  int person;
  Appearance appearance;
};

float equal_error_rate(const std::vector<View>& views, std::size_t least_frames, std::size_t most_frames) {
  std::vector<std::pair<float, bool>> pairs;
  for (const View& first : views) {
    for (const View& second : views) {
      if (second.frame >= first.frame + least_frames && second.frame <= first.frame + most_frames) {
        pairs.emplace_back(dot(first.appearance, second.appearance), first.person == second.person);
      }
    }
  }
  std::ranges::sort(pairs);
  const auto same = static_cast<float>(std::ranges::count(pairs, true, &std::pair<float, bool>::second));
  const float others = static_cast<float>(pairs.size()) - same;
  float refused = 0;
  float accepted = others;
  for (auto pair = pairs.begin(); refused / same < accepted / others; ++pair) {
    (pair->second ? refused : accepted) += pair->second ? 1 : -1;
  }
  return 100 * refused / same;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace facekit::test;
  gst_init(nullptr, nullptr);
  const std::string source =
      std::string(argc > 2 ? argv[1] : "") + " ! videoconvert ! video/x-raw,format=I420";
  const auto labels = parse_lines(contents(argc > 2 ? argv[2] : ""));
  const Still first(source + " ! identity eos-after=2");
  Pipeline pipeline(source + " ! fakesink name=sink");
  AppearanceEncoder encoder;
  std::vector<View> views;
  std::size_t frame = 0;
  pipeline.watch("sink", [&](GstBuffer* buffer) {
    const gst::Pixels pixels(first.info, buffer, GST_MAP_READ);
    for (const Json& face : labels.at(frame)["faces"]) {
      const Json& box = face["box"];
      views.push_back({frame, face["id"], encoder.encode(pixels.view(), {box[0], box[1], box[2], box[3]})});
    }
    ++frame;
  });
  pipeline.run();
  std::cout << equal_error_rate(views, 1, 10) << ' ' << equal_error_rate(views, 12, 60) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
