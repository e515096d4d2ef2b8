// The few things that we write ourselves, against the libraries that could do them. Each name is JOB/WHO.
#include <benchmark/benchmark.h>
#include <libyuv/scale.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "base/image/resample.h"
#include "base/image/resize.h"
#include "base/image/warp.h"
#include "base/math/eigen.h"
#include "infer/products.h"
#include "records/json.h"
#include "support/scene.h"

namespace facekit::test {
namespace {

template <class Job>
void add(const std::string& name, Job job) {
  benchmark::RegisterBenchmark(name.c_str(), [job = std::move(job)](benchmark::State& state) mutable {
    while (state.KeepRunning()) {
      job();
    }
  });
}

cv::Mat as_mat(const Plane& plane) {
  return {plane.size().height, plane.size().width, CV_8U, const_cast<std::uint8_t*>(plane.row(0))};
}

void add_shrinking(const std::string& job, const Plane& frame, cv::Rect region, Size size) {
  add(job + "/ours", [&frame, box = cv::Rect2f(region), target = std::array{Plane(size)}]() mutable {
    resize(std::array{frame.channel()}, {box.x, box.y, box.width, box.height}, target);
  });
  add(job + "/OpenCV", [&frame, region, size, target = cv::Mat()]() mutable {
    cv::resize(as_mat(frame)(region), target, {size.width, size.height}, 0, 0, cv::INTER_AREA);
  });
  add(job + "/libyuv", [&frame, region, size, target = Plane(size)]() mutable {
    libyuv::ScalePlane(frame.row(region.y) + region.x, frame.size().width, region.width, region.height,
                       target.row(0), size.width, size.width, size.height, libyuv::kFilterBox);
  });
}

void add_turning(const Plane& patch) {
  const Affine turn{{1.2F, 0.2F}, {-0.2F, 1.2F}, {16, 2}};
  add("Turning a chip of 64 px/ours",
      [&patch, turn, target = Plane({64, 64})]() mutable { warp(patch, turn, target); });
  add("Turning a chip of 64 px/OpenCV", [&patch, target = cv::Mat()]() mutable {
    cv::warpAffine(as_mat(patch), target, cv::Matx23f(1.2F, -0.2F, 16, 0.2F, 1.2F, 2), {64, 64},
                   cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  });
}

void add_records() {
  const Face face{7, {812.4F, 301, 96.2F, 121.7F}, 0.97F, Landmarks(), 0.8F, Pose(), Time(1)};
  FrameRecord record{{12, Time(1), Time(1)}, std::vector(7, face)};
  for (Face& each : record.faces) {
    for (const char* name : {"gender", "age", "expression", "smile", "beard", "moustache", "glasses"}) {
      each.attributes.push_back({name, "label", 0.61F});
    }
  }
  std::string text;
  append_json(record, "door", text);
  add("A record of seven faces/ours", [record] {
    std::string line;
    append_json(record, "door", line);
  });
  // The copy stands for building the tree.
  add("A record of seven faces/nlohmann", [tree = nlohmann::ordered_json::parse(text)] {
    benchmark::DoNotOptimize(nlohmann::ordered_json(tree).dump());
  });
}

void add_products() {
  const Matrix square(256, 256, std::vector(65536, 0.5F));
  add("A product of 256x256/ours", [square] { benchmark::DoNotOptimize(multiply(square, square)); });
  add("A product of 256x256/Eigen",
      [square] { benchmark::DoNotOptimize((as_eigen(square) * as_eigen(square)).eval()); });
}

}  // namespace
}  // namespace facekit::test

int main(int argc, char** argv) try {
  using namespace facekit::test;
  benchmark::Initialize(&argc, argv);
  cv::setNumThreads(0);
  std::mt19937 random(1);
  const auto frame = random_image({1920, 1080}, random);
  const auto patch = random_image({96, 96}, random);
  add_shrinking("1080p to 864x486", frame.planes[0], {0, 0, 1920, 1080}, {864, 486});
  add_shrinking("A face of 170 px to 48", frame.planes[0], {301, 203, 170, 170}, {48, 48});
  add_turning(patch.planes[0]);
  add_records();
  add_products();
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
