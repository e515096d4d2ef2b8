#include "base/model/container.h"
#include "base/model/store.h"
#include "support/checks.h"
#include "vision/classify/attribute_model.h"
#include "vision/detect/network_detector.h"

namespace facekit::test {
namespace {

NodeBuilder sample() {
  return NodeBuilder::object(
      {{"kind", "test"},
       {"names", NodeBuilder::list<std::string>({"é\"", "b"})},
       {"weights", std::vector{1.5F, -2.F}},
       {"nested", NodeBuilder::object({{"bytes", std::vector<std::int8_t>{-1, 2, 3}}, {"on", true}})}});
}

TEST(ModelFile, KeepsWhatWasWritten) {
  const Node root = decode_model(encode_model(sample()));
  EXPECT_THAT(root["names"].texts(), testing::ElementsAre("é\"", "b"));
  EXPECT_THAT(root["weights"].floats(2), testing::ElementsAre(1.5F, -2.F));
  EXPECT_THAT(root["nested"]["bytes"].signed_bytes(3), testing::ElementsAre(-1, 2, 3));
  EXPECT_TRUE(root["nested"]["on"].flag());
}

TEST(ModelFile, APartKeepsItsFingerprintInAnotherFile) {
  const Node part = sample().node()["nested"];
  const Node other = NodeBuilder::object({{"first", std::vector{9.F}}, {"part", part}}).node();
  EXPECT_EQ(other["part"].fingerprint(), part.fingerprint());
  EXPECT_NE(NodeBuilder(part).set("bytes", std::vector<std::int8_t>{-1, 2, 4}).node().fingerprint(),
            part.fingerprint());
}

TEST(ModelFile, RefusesEveryTruncationAndEveryFlippedBit) {
  const std::string whole = encode_model(sample());
  for (std::size_t i = 0; i < whole.size(); ++i) {
    EXPECT_NE(error_of([&] { decode_model(whole.substr(0, i)); }), "") << i;
    for (int bit = 0; bit < 8; ++bit) {
      std::string damaged = whole;
      damaged[i] = static_cast<char>(damaged[i] ^ (1 << bit));
      EXPECT_NE(error_of([&] { decode_model(damaged); }), "") << i;
    }
  }
}

TEST(ModelFile, RefusesArraysThatClaimMoreThanItsData) {
  const NodeBuilder reference = NodeBuilder::object({{"type", "i8"}, {"offset", 0}, {"count", 3}});
  const std::string bytes =
      encode_model(NodeBuilder::list<NodeBuilder>({std::vector<std::int8_t>{1, 2, 3}, reference}));
  EXPECT_THAT(error_of([&] { decode_model(bytes); }), HasSubstr("longer than its data"));
}

TEST(ModelFile, SaysWhereAValueIsWrong) {
  const Node root =
      NodeBuilder::object({{"a", NodeBuilder::object({{"n", 7}, {"nan", std::vector{NAN}}})},
                           {"far", NodeBuilder::object({{"type", "f32"}, {"offset", 2}, {"count", 1}})}})
          .node();
  EXPECT_EQ(error_of([&] { root["a"]["n"].integer(0, 5); }), "/a/n is not a whole number from 0 to 5");
  EXPECT_EQ(error_of([&] { root["a"]["m"]; }), "/a has no 'm'");
  EXPECT_THAT(error_of([&] { root["a"]["nan"].floats(1); }), HasSubstr("not a usable number"));
  EXPECT_THAT(error_of([&] { root["far"].floats(1); }), HasSubstr("past the end"));
}

TEST(ModelStore, SharesAModelUntilItsFileChanges) {
  const Scratch scratch;
  const std::string path = scratch.write("model.fkm", encode_model(read_model("default")));
  const auto first = load_model<AttributeModel>(path);
  EXPECT_EQ(load_model<AttributeModel>(path), first);
  scratch.write("model.fkm", encode_model(NodeBuilder(read_model("default")).set("note", "changed")));
  const auto second = load_model<AttributeModel>(path);
  EXPECT_NE(second, first);
  EXPECT_EQ(second->descriptors[0]->key, first->descriptors[0]->key);
}

TEST(ModelStore, RefusesANetworkThatCannotDoItsJob) {
  const Scratch scratch;
  const Node shipped = read_model("detector");
  const std::string path =
      scratch.write("swapped.fkm", encode_model(NodeBuilder(shipped).set("refiner", shipped["proposer"])));
  EXPECT_THAT(error_of([&] { load_model<DetectorModel>(path); }),
              testing::AllOf(HasSubstr(path), HasSubstr("/refiner")));
}

}  // namespace
}  // namespace facekit::test
