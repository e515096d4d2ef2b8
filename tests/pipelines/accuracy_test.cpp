// Floors on the dev sets and clips, through the command and the elements.
#include <gst/video/video.h>

#include <set>

#include "base/text.h"
#include "gst/base/bytes.h"
#include "support/checks.h"
#include "support/pipeline.h"

namespace facekit::test {
namespace {

class Accuracy : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED_DATA(); }

  static Json score(const std::string& task, const std::string& labels,
                    std::vector<std::string> options = {}) {
    const std::filesystem::path path = shared_data() / labels;
    options.insert(options.begin(), {"images", path.parent_path() / "dev"});
    const Scratch scratch;
    const std::string records = scratch.write("records.jsonl", command(options).out);
    return Json::parse(execute({source_root() / "../shared/tools/score", task, path, records}).out);
  }

  static std::vector<Json> clip(const std::string& name, const std::string& properties = {},
                                const std::string& type = "frame") {
    return records_of("filesrc location=" + (shared_data() / "clips" / name).string() +
                          " ! decodebin ! facedetect2 " + properties,
                      type);
  }
};

TEST_F(Accuracy, Wider) {
  EXPECT_GE(score("detect", "wider/dev.jsonl", {"--min-size", "16", "--threshold", "0.05"})["ap"], 91);
  EXPECT_GE(score("detect", "wider/dev.jsonl",
                  {"--min-size", "16", "--threshold", "0.05", "--detector", "accurate"})["ap"],
            92.5);
}

TEST_F(Accuracy, Landmarks) {
  EXPECT_LE(score("landmarks", "mtfl/dev.jsonl")["median_error_of_eye_distance"], 7.4);
}

TEST_F(Accuracy, FairFace) {
  const Json result = score("attributes", "fairface/dev.csv");
  EXPECT_GE(result["gender"]["accuracy"], 91);
  EXPECT_GE(result["age"]["group_accuracy"], 61.5);
  EXPECT_GE(result["smile"]["balanced"], 90);
  EXPECT_GE(result["beard"]["balanced"], 88);
  EXPECT_GE(result["moustache"]["balanced"], 88);
  EXPECT_GE(result["glasses"]["balanced"], 97);
}

TEST_F(Accuracy, Classic) {
  const Json result = score("attributes", "fairface/dev.csv", {"--model", "classic"});
  EXPECT_GE(result["gender"]["accuracy"], 80);
  EXPECT_GE(result["age"]["group_accuracy"], 46);
}

TEST_F(Accuracy, TheVerifierAndMctImproveOnHaar) {
  const auto detect = [](const std::string& options) {
    return score("detect", "wider/dev.jsonl", split("--min-size 16 --method " + options, " "));
  };
  const Json haar = detect("haar");
  const Json verified = detect("haar --verify");
  const Json mct = detect("mct");
  EXPECT_LE(2 * verified["false_positives"].get<int>(), haar["false_positives"]);
  EXPECT_GE(verified["recall"].get<double>() + 3, haar["recall"]);
  EXPECT_LE(mct["false_positives"], haar["false_positives"]);
  EXPECT_GE(mct["recall"], haar["recall"]);
}

TEST_F(Accuracy, FerPlus) {
  EXPECT_GE(score("attributes", "ferplus/dev.csv", {"--cropped"})["expression"]["accuracy"], 83.5);
}

TEST_F(Accuracy, DavidIsFollowedThroughChangingLight) {
  const auto frames = clip("david.mp4");
  const auto truth = split(contents(shared_data() / "clips/david.txt"), "\n");
  ASSERT_EQ(frames.size(), truth.size());
  std::multiset<FaceId> hits;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const auto numbers = split(truth[i], ",");
    const Box box{std::stof(numbers[0]), std::stof(numbers[1]), std::stof(numbers[2]), std::stof(numbers[3])};
    const auto face =
        std::ranges::find_if(frames[i]["faces"], [&](const Json& f) { return iou(box_of(f), box) > 0.3F; });
    if (face != frames[i]["faces"].end()) {
      hits.insert((*face)["id"].get<FaceId>());
    }
  }
  EXPECT_GE(hits.size() * 100, frames.size() * 95);
  EXPECT_EQ(std::set(hits.begin(), hits.end()).size(), 1);
}

TEST_F(Accuracy, RedactionCoversWhatYunetFinds) {
  for (const char* name : {"crowd-1080p.mp4", "david.mp4", "three-people.mp4", "head-turns.mp4"}) {
    const auto reference =
        clip(name, "tracking=false threshold=0.9 min-size=24 model=" +
                       (shared_data() / "peers/face_detection_yunet_2023mar.onnx").string() +
                       " ! identity eos-after=120");
    Pipeline redacted("filesrc location=" + (shared_data() / "clips" / name).string() +
                      " ! decodebin ! videoconvert ! video/x-raw,format=GRAY8 ! identity eos-after=120 ! "
                      "facedetect2 ! faceredact style=fill ! fakesink name=sink");
    std::size_t frame = 0;
    std::size_t faces = 0;
    std::size_t covered = 0;
    redacted.watch("sink", [&](GstBuffer* buffer) {
      if (frame == 100) {  // what a decoder drains after an early end is damaged
        return;
      }
      const Json& record = reference.at(frame++);
      for (const Json& face : record["faces"]) {
        ++faces;
        covered += std::ranges::all_of(
                       face["landmarks"],
                       [&](const Json& point) {
                         std::uint8_t level = 0;
                         const auto inside = [&](int axis, const char* side) {
                           return std::clamp<gsize>(std::max(0, point[axis].get<int>()), 0,
                                                    record[side].get<gsize>() - 1);
                         };
                         gst_buffer_extract(
                             buffer, inside(1, "height") * record["width"].get<gsize>() + inside(0, "width"),
                             &level, 1);
                         return level <= 16;
                       })
                       ? 1
                       : 0;
      }
    });
    EXPECT_THAT(redacted.run().warnings, testing::IsEmpty());  // as there would be for a blacked-out frame
    EXPECT_GT(faces, 5) << name;
    EXPECT_GE(covered * 100, faces * 99) << name;
  }
}

TEST_F(Accuracy, RedactionCoversTheDoorsFacesAndLittleElse) {
  const auto labels = parse_lines(contents(shared_data() / "clips/door.jsonl"));
  // The levels are raised first, so that only what is hidden is black.
  Pipeline redacted("filesrc location=" + (shared_data() / "clips/door.mkv").string() +
                    " ! decodebin ! videobalance contrast=0.98 brightness=0.02 ! facedetect2 ! faceredact "
                    "style=fill ! fakesink name=sink");
  std::size_t frame = 0;
  double hidden = 0;
  redacted.watch("sink", [&](GstBuffer* buffer) {
    const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
    const std::string bytes = gst::bytes_in(buffer);
    const auto share_hidden = [&](const Box& box) {
      const Box area = intersection(box, {0, 0, 800, 600});
      std::ptrdiff_t black = 0;
      for (auto y = static_cast<std::size_t>(area.y); y < static_cast<std::size_t>(area.bottom()); ++y) {
        const auto row =
            std::string_view(bytes).substr(meta != nullptr ? meta->offset[0] + y * meta->stride[0] : y * 800);
        black += std::ranges::count(
            row.substr(static_cast<std::size_t>(area.x), static_cast<std::size_t>(area.width)), 16);
      }
      return static_cast<float>(black) / area.area();
    };
    hidden += share_hidden({0, 0, 800, 600});
    for (const Json& face : labels.at(frame++)["faces"]) {
      const Json& box = face["box"];
      EXPECT_GE(share_hidden({box[0], box[1], box[2], box[3]}), 0.9F)
          << "frame " << frame - 1 << ", person " << face["id"];
    }
  });
  redacted.run();
  EXPECT_EQ(frame, labels.size());
  EXPECT_LE(hidden / static_cast<double>(frame), 0.15);
}

TEST_F(Accuracy, AtTheDoorOneIdIsOnePerson) {
  for (const int step : {1, 3, 6}) {
    for (const std::string colour : {"", " ! videobalance saturation=0"}) {
      const Scratch scratch;
      Pipeline pipeline("filesrc location=" + (shared_data() / "clips/door.mkv").string() +
                        " ! decodebin ! identity name=thin" + colour +
                        " ! facedetect2 ! facejsonenc ! fakesink name=out");
      pipeline.keep_every("thin", step);
      const Json result = Json::parse(
          execute({source_root() / "../shared/tools/score", "tracks", shared_data() / "clips/door.jsonl",
                   scratch.write("door.jsonl", pipeline.run().text()), "--step", std::to_string(step)})
              .out);
      EXPECT_EQ(result["tracks_on_several_people"], 0) << step << colour;
      EXPECT_LE(result["tracks_on_them"], 19) << step << colour;
      EXPECT_GE(result["under_own_id"], 98) << step << colour;
    }
  }
}

TEST_F(Accuracy, AHandOverAFaceKeepsItsId) {
  EXPECT_EQ(clip("hand-over-face.mkv", "", "track_start").size(), 1);
}

TEST_F(Accuracy, NoFacesGiveNoTrack) { EXPECT_EQ(clip("no-faces.mp4", "", "track_start").size(), 0); }

TEST_F(Accuracy, TrackingKeepsTheFacesOfFullScans) {
  for (const char* name :
       {"crowd-1080p.mp4", "portrait-1080p.mp4", "three-people.mp4", "walking.mp4", "head-turns.mp4"}) {
    const auto scanned = clip(name, "tracking=false");
    const auto tracked = clip(name);
    std::size_t wanted = 0;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < scanned.size(); ++i) {
      wanted += scanned[i]["faces"].size();
      kept += std::ranges::count_if(scanned[i]["faces"], [&](const Json& face) {
        return std::ranges::any_of(tracked.at(i)["faces"], [&](const Json& other) {
          return iou(box_of(face), box_of(other)) > 0.5F;
        });
      });
    }
    EXPECT_GT(wanted, 50) << name;
    EXPECT_GE(kept * 100, wanted * 97) << name;
  }
}

}  // namespace
}  // namespace facekit::test
