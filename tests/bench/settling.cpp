// Compares attributes settled along a track with those of single frames. Each picture becomes three
// seconds of video in which its face moves, shrinks, blurs and is compressed by turns.
// Usage: bench-settling FOLDER SETTLED.jsonl SINGLE.jsonl
#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <random>

#include "base/parallel.h"
#include "records/json.h"
#include "train/pictures/analyser.h"
#include "train/pictures/picture.h"

namespace facekit {
namespace {

constexpr int kFrames = 15;
constexpr Time kInterval = std::chrono::milliseconds(200);
constexpr int kSide = 128;

cv::Mat degraded(const cv::Mat& picture, float phase, std::mt19937& random) {
  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const float scale = (0.62F + 0.33F * std::sin(phase)) * kSide / static_cast<float>(picture.cols) * 0.75F;
  cv::Mat frame;
  cv::resize(picture, frame, {}, scale, scale, cv::INTER_AREA);
  const float angle = between(-0.1F, 0.1F);
  Affine turn{{std::cos(angle), std::sin(angle)}, {-std::sin(angle), std::cos(angle)}};
  turn.origin = Box::of({kSide, kSide}).centre() + Point{between(-2, 2), between(-2, 2)} -
                turn(Box::of({frame.cols, frame.rows}).centre());
  const cv::Matx23f map(turn.across.x, turn.down.x, turn.origin.x, turn.across.y, turn.down.y, turn.origin.y);
  cv::warpAffine(frame.clone(), frame, map, {kSide, kSide}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  cv::GaussianBlur(frame, frame, {}, between(0.1F, 1.5F));
  std::vector<std::uint8_t> jpeg;
  cv::imencode(".jpg", frame, jpeg, {cv::IMWRITE_JPEG_QUALITY, static_cast<int>(between(15, 70))});
  return cv::imdecode(jpeg, cv::IMREAD_COLOR);
}

/// The stages as the elements run them by default.
struct Chain {
  Chain() {
    attributer.configure({});
    aligner.configure({.chips = chips_of(attributer.descriptors())});
    describer.configure(attributer.descriptors());
  }

  FrameFaces analyse(const ImageView& image, bool first) {
    FrameFaces frame = detection.find(image, {{time += kInterval, kInterval, first}});
    aligner.align(image, frame);
    describer.describe(frame);
    attributer.classify(frame);
    return frame;
  }

  FaceId last_id = 0;
  Time time{};
  DetectStage detection{{}, std::make_shared<Stats>(), [this] { return ++last_id; }};
  Aligner aligner;
  Describer describer;
  Attributer attributer;
  StillAnalyser still{{.models = {"default"}}};
};

/// Both records are of the last frame on which the track shows a face, with the same boxes.
std::pair<std::string, std::string> compare(const std::filesystem::path& file, std::size_t seed,
                                            Chain& chain) {
  std::mt19937 random(seed);
  const cv::Mat picture = cv::imread(file);
  const float start = std::uniform_real_distribution(0.F, 6.28F)(random);
  std::pair<std::string, std::string> lines;
  for (int i = 0; i < kFrames; ++i) {
    const cv::Mat bgr = degraded(picture, start + 0.3F * static_cast<float>(i), random);
    const ImageView image = bgr_view(bgr.data, {kSide, kSide});
    FrameFaces frame = chain.analyse(image, i == 0);
    if (!frame.faces.empty()) {
      lines = {};
      append_json(FrameRecord{{.size = image.size}, frame.faces}, file, lines.first);
      frame.open.clear();
      for (Face& face : frame.faces) {
        face = {face.id, face.box, face.score, face.landmarks};
      }
      chain.still.describe(image, frame);
      append_json(FrameRecord{{.size = image.size}, frame.faces}, file, lines.second);
    }
  }
  return lines;
}

}  // namespace
}  // namespace facekit

int main(int argc, char** argv) {
  using namespace facekit;
  if (argc != 4) {
    return 2;
  }
  const auto files = pictures_in(argv[1]);
  std::vector<Chain> chains(worker_count());
  std::vector<std::pair<std::string, std::string>> lines(files.size());
  parallel_for(files.size(),
               [&](std::size_t i, std::size_t worker) { lines[i] = compare(files[i], i, chains[worker]); });
  std::ofstream settled(argv[2]);
  std::ofstream single(argv[3]);
  for (const auto& [first, second] : lines) {
    settled << first;
    single << second;
  }
}
