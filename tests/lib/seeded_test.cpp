// Properties that hold for any input, tried on inputs drawn from a fixed seed.
#include <random>

#include "base/model/container.h"
#include "fuzz/parsers.h"
#include "records/json.h"
#include "records/json_reader.h"
#include "support/checks.h"

namespace facekit::test {
namespace {

class Seeded : public testing::Test {
 protected:
  float real(float least, float most) { return std::uniform_real_distribution(least, most)(random_); }
  std::size_t below(std::size_t count) { return random_() % count; }
  Point point(float reach = 500) { return {real(-reach, reach), real(-reach, reach)}; }
  Box box() { return Box::around(point(), real(1, 900), real(1, 900)); }

  Affine affine() {
    const Point across = point(3) + Point{4, 0};
    return {across, Point{-across.y, across.x} * real(0.3F, 2) + across * real(-0.5F, 0.5F), point()};
  }

  std::string text() {
    static const std::array kPieces{"a",  "\"", "\\", "\n", "\x01", "é",
                                    "顔", "😀", "</", "{",  " ",    "\\u0041"};
    std::string result = "x";
    for (auto count = below(6); count > 0; --count) {
      result += kPieces.at(below(kPieces.size()));
    }
    return result;
  }

  Face face(FaceId id) {
    Face result{id, box(), real(0, 1)};
    if (below(3) > 0) {
      result.landmarks = {point(), point(), point(), point(), point()};
      result.quality = real(0, 1);
      result.pose = {real(-90, 90), real(-90, 90), real(-180, 180)};
      result.dwell = Time(random_());
      result.zones = {{text(), Time(random_()), true}};
    }
    for (auto count = below(4); count > 0; --count) {
      const auto value = below(2) > 0 ? std::optional(real(-100, 100)) : std::nullopt;
      result.attributes.push_back({text() + std::to_string(count), text(), real(0, 1), value});
    }
    return result;
  }

  std::string mutated(std::string bytes) {
    static const std::array kPieces{
        "0", "-1", "1e39", "99999999999999999999", "null", "\"", "[", "{}", "\n", ";", "\xFF", "7"};
    for (auto count = 1 + below(3); count > 0; --count) {
      bytes.replace(below(std::min<std::size_t>(bytes.size(), 1500) + 1), below(3),
                    kPieces.at(below(kPieces.size())));
    }
    return bytes;
  }

  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed)
};

TEST_F(Seeded, OverlapIsSymmetricBoundedAndFreeOfScale) {
  for (int round = 0; round < 2000; ++round) {
    const Box a = box();
    const Box b = box();
    const Affine map = Affine::scaling(real(0.2F, 5), real(0.2F, 5)).after(Affine::shift(point()));
    ASSERT_NEAR(iou(a, a), 1, 1e-3);
    ASSERT_NEAR(iou(a, b), iou(b, a), 1e-6);
    ASSERT_NEAR(iou(a, b), iou(map(a), map(b)), 1e-3);
    ASSERT_LE(iou(a, b), 1.001F * std::min(a.area(), b.area()) / std::max(a.area(), b.area()));
    const Point p = point();
    const std::array corners{Point{a.x, a.y}, Point{a.right(), a.y}, Point{a.right(), a.bottom()},
                             Point{a.x, a.bottom()}};
    ASSERT_EQ(intersection(a, b).contains(p), a.contains(p) && b.contains(p));
    ASSERT_EQ(polygon_contains(corners, p), a.contains(p));
  }
}

TEST_F(Seeded, MapsComposeAndInvert) {
  for (int round = 0; round < 2000; ++round) {
    const Affine first = affine();
    const Affine second = affine();
    const Point p = point();
    const Box around = Box::around(p, 10, 10);
    ASSERT_LT(length(first.inverse()(first(p)) - p), 0.01);
    ASSERT_LT(length(second.after(first)(p) - second(first(p))), 0.05);
    ASSERT_TRUE(first(around).contains(first(p + point(4.9F))));
  }
}

TEST_F(Seeded, AFrameRecordSurvivesBeingReadAndWrittenAgain) {
  for (int round = 0; round < 300; ++round) {
    FrameRecord record{{random_(),
                        Time(random_()),
                        Time(random_()),
                        UtcTime(std::chrono::seconds(random_())),
                        below(2) > 0,
                        {1920, 1080}}};
    for (auto count = below(4); count > 0; --count) {
      record.faces.push_back(face(count));
    }
    const std::string source = text();
    std::string line;
    std::string again;
    append_json(record, source, line);
    ASSERT_EQ(line.find('\n'), line.size() - 1);
    ASSERT_EQ(Json::parse(line)["source"], source);
    const FrameRecord read = read_frame(line);
    ASSERT_TRUE(same_faces(record.faces, read.faces, 0.85F));
    append_json(read, source, again);
    ASSERT_EQ(Json::parse(again), Json::parse(line));
  }
}

TEST_F(Seeded, AModelKeepsEveryValue) {
  for (int round = 0; round < 300; ++round) {
    std::vector<float> floats(below(50));
    std::vector<std::int8_t> bytes(below(50));
    std::ranges::generate(floats, [&] { return real(-1e9, 1e9); });
    std::ranges::generate(bytes, std::ref(random_));
    const std::string key = text();
    const std::string label = text();
    const float number = real(-1, 1);
    const NodeBuilder part =
        NodeBuilder::object({{"bytes", bytes}, {key, label}, {"floats", floats}, {"number", number}});
    const Node root = decode_model(encode_model(NodeBuilder::list<NodeBuilder>({bytes, part, part.node()})));
    for (const Node& read : {root.items()[1], root.items()[2]}) {
      ASSERT_EQ(std::tuple(read["bytes"].signed_bytes(bytes.size()), read[key].text(),
                           read["floats"].floats(floats.size()), read["number"].number()),
                std::tuple(bytes, label, floats, number));
      ASSERT_EQ(read.fingerprint(), part.node().fingerprint());
    }
  }
}

TEST_F(Seeded, ParsersTakeOrRefuseMutatedInput) {
  for (const auto& [name, parser] : parsers()) {
    const auto seeds = parser.seeds();
    int refused = 0;
    for (int round = 0; round < 600; ++round) {
      refused += error_of([&] { parser.exercise(mutated(seeds[below(seeds.size())])); }).empty() ? 0 : 1;
    }
    EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(600))) << name;
  }
}

}  // namespace
}  // namespace facekit::test
