// Each stage on one core. Usage: bench-stages [VIDEO [MODEL]] [Google Benchmark's options]
// Scans run on frames of the video, or else of the Solvay photograph, scaled to 640x360.
#include <benchmark/benchmark.h>

#include "base/image/resample.h"
#include "gst/meta/gstfacekitmeta.h"
#include "records/json.h"
#include "support/harness.h"
#include "support/scene.h"
#include "train/pictures/analyser.h"

namespace facekit::test {
namespace {

std::string video;

/// Limited-range I420, as a decoder gives it.
std::vector<Image> frames_to_scan() {
  const std::string caps = "format=I420,width=640,height=360,pixel-aspect-ratio=1/1";
  Pipeline pipeline((video.empty() ? solvay_video(1280, 1, caps)
                                   : "filesrc location=\"" + video +
                                         "\" ! decodebin ! videoconvert ! videoscale ! video/x-raw," + caps) +
                    " ! identity eos-after=100 ! fakesink name=sink");
  std::vector<Image> frames;
  pipeline.watch("sink", [&](GstBuffer* buffer) {
    gsize offset = 0;
    for (Plane& plane : frames.emplace_back(Size{640, 360}).planes) {
      offset += gst_buffer_extract(buffer, offset, plane.row(0), plane.count());
    }
  });
  pipeline.run();
  return frames;
}

void full_scan(benchmark::State& state, const char* detector) {
  static const auto kFrames = frames_to_scan();
  StillAnalyser analyser({.detection = {.detector = {.model = detector}}});
  std::size_t scans = 0;
  std::size_t faces = 0;
  while (state.KeepRunning()) {
    ImageView view = kFrames.at(scans++ % kFrames.size()).view();
    view.limited_range = true;
    faces += analyser.find(view).faces.size();
  }
  state.counters["faces"] = static_cast<double>(faces) / static_cast<double>(scans);
}

/// Times `stage` on the photograph's faces, once all stages have run.
template <class Stage>
void per_face(benchmark::State& state, const std::string& model, const Stage& stage) {
  const ImageView image = solvay_image(2126).view();
  StillAnalyser analyser({.models = {model}});
  FrameFaces frame = analyser.find(image);
  analyser.describe(image, frame);
  while (state.KeepRunningBatch(std::ssize(frame.faces))) {
    stage(image, frame);
  }
}

void stages_of(const std::string& model) {
  const auto add = [&](const std::string& name, auto make_stage) {
    benchmark::RegisterBenchmark((name + "/" + model).c_str(), [=](benchmark::State& state) {
      Attributer attributer;
      attributer.configure({model});
      per_face(state, model, make_stage(attributer));
    });
  };
  add("align", [](Attributer& attributer) {
    auto aligner = std::make_shared<Aligner>();
    aligner->configure({.chips = chips_of(attributer.descriptors())});
    return [aligner](const ImageView& image, FrameFaces frame) { aligner->align(image, frame); };
  });
  add("features", [](Attributer& attributer) {
    auto describer = std::make_shared<Describer>();
    describer->configure(attributer.descriptors());
    return [describer](const ImageView&, FrameFaces& frame) { describer->describe(frame); };
  });
  add("attributes", [](Attributer& attributer) {
    return [&attributer](const ImageView&, FrameFaces& frame) { attributer.classify(frame); };
  });
}

void follow(benchmark::State& state) {
  per_face(state, "default", [detector = make_detector({})](const ImageView& image, const FrameFaces& frame) {
    for (const Face& face : frame.faces) {
      benchmark::DoNotOptimize(detector->follow(image, face.box));
    }
  });
}

void json(benchmark::State& state) {
  per_face(state, "default", [](const ImageView&, const FrameFaces& frame) {
    std::string line;
    append_json(FrameRecord{{}, frame.faces}, "camera", line);
  });
}

void c_api(benchmark::State& state) {
  const Still still(solvay_video(1280, 1) + kChain);
  const GstFacekitMeta* meta = gst_buffer_get_facekit_meta(still.buffer.get());
  const guint count = gst_facekit_meta_get_n_faces(meta);
  GstFacekitFace face;
  GstFacekitAttribute attribute;
  while (state.KeepRunningBatch(count)) {
    for (guint i = 0; gst_facekit_meta_get_face(meta, i, &face) != FALSE; ++i) {
      for (guint k = 0; k < face.n_attributes; ++k) {
        gst_facekit_meta_get_attribute(meta, i, k, &attribute);
      }
    }
  }
}

}  // namespace
}  // namespace facekit::test

int main(int argc, char** argv) {
  using namespace facekit::test;
  gst_init(nullptr, nullptr);
  benchmark::Initialize(&argc, argv);
  video = argc > 1 ? argv[1] : "";
  benchmark::RegisterBenchmark("full-scan", full_scan, "detector");
  benchmark::RegisterBenchmark("full-scan-accurate", full_scan, "accurate");
  benchmark::RegisterBenchmark("follow", follow);
  stages_of("default");
  stages_of(argc > 2 ? argv[2] : "classic");
  benchmark::RegisterBenchmark("json", json);
  benchmark::RegisterBenchmark("c-api", c_api);
  benchmark::RunSpecifiedBenchmarks();
}
