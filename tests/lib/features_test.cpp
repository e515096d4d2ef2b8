#include "support/checks.h"
#include "support/every_target.h"
#include "support/references.h"
#include "support/scene.h"
#include "vision/features/eltp.h"
#include "vision/features/gabor.h"

namespace facekit::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

Image face_chip() { return Scene(kTextureChip.size).place(0, {28, 34}, 76).image(); }

Bytes fast(const std::string& name, const Image& chip) {
  return std::get<Bytes>(named_descriptors(name)[0]->make_extractor()(chip));
}

TEST(Descriptors, HaveTheirStatedLengths) {
  const std::map<std::string, std::size_t> lengths{{"lbp", 16384},    {"ldp", 16384},   {"ltp", 32768},
                                                   {"gabor", 173280}, {"lgbp", 655360}, {"ulbp", 3776},
                                                   {"ulgbp", 151040}, {"eltp", 8896}};
  for (const auto& [name, length] : lengths) {
    const Bytes values = fast(name, face_chip());
    EXPECT_EQ(values.size(), length);
    EXPECT_EQ(named_descriptors(name)[0]->length, length);
    EXPECT_LE(std::ranges::max(values), 127);
  }
}

TEST(Descriptors, TheReferencesGiveTheWorkedValues) {
  EXPECT_EQ(threshold_code({3, 9, 5, 7, 6, 1, 2, 4}, 5, 0), 0b01111000);
  const Neighbours ternary{52, 60, 55, 70, 58, 45, 30, 44};
  EXPECT_EQ(threshold_code(ternary, 50, 5), 120);
  EXPECT_EQ(255 - threshold_code(ternary, 50, -4), 7);
  EXPECT_EQ(kirsch_code({85, 32, 26, 10, 45, 38, 60, 53}), 19);
}

TEST(Descriptors, PatternsMatchTheirReferences) {
  std::mt19937 random(1);
  const std::array chips{face_chip(), random_image(kTextureChip.size, random),
                         Scene(kTextureChip.size).image()};
  for_every_target([&] {
    for (const char* name : {"lbp", "ulbp", "ldp", "ltp", "eltp"}) {
      for (const Image& chip : chips) {
        EXPECT_TRUE(fast(name, chip) == plain_descriptor(name, chip.planes[0])) << name;
      }
    }
  });
}

TEST(Descriptors, GaborMatchesItsReferenceAndItsDefinition) {
  const Image chip = face_chip();
  const Bytes found = fast("gabor", chip);
  const Bytes wanted = plain_descriptor("gabor", chip.planes[0]);
  EXPECT_TRUE(std::ranges::equal(found, wanted, [](int a, int b) { return std::abs(a - b) <= 1; }));
  const Plane grey = equalised(chip.planes[0]);
  for (int filter = 0; filter < 40; ++filter) {
    EXPECT_NEAR(gabor_magnitudes(grey)[filter].row(75 - filter)[filter] + 0.5,
                std::min(255.5, 8 * gabor_at(grey, filter, filter, 75 - filter)), 0.51);
  }
}

TEST(Descriptors, LgbpIsLbpOfEachMagnitude) {
  for (const auto& [name, inner] : {std::pair("lgbp", "lbp"), std::pair("ulgbp", "ulbp")}) {
    Bytes wanted;
    for (const Plane& plane : gabor_magnitudes(equalised(face_chip().planes[0]))) {
      std::ranges::copy(plain_histograms(inner, plane), std::back_inserter(wanted));
    }
    EXPECT_TRUE(fast(name, face_chip()) == wanted) << name;
  }
}

TEST(Descriptors, EltpGivesEachSmoothCodeItsOwnBin) {
  std::map<int, int> codes_by_bin;
  for (int code = 0; code < 6561; ++code) {
    std::array<int, 8> trits{};
    std::ranges::generate(trits, [rest = code]() mutable { return std::exchange(rest, rest / 3) % 3 - 1; });
    ++codes_by_bin[eltp_bin(trits)];
  }
  ASSERT_EQ(codes_by_bin.size(), kEltpBins);
  for (const auto& [bin, count] : codes_by_bin) {
    EXPECT_EQ(count == 1, bin < 115) << bin;
  }
}

TEST(Descriptors, ARegionMovesTheChip) {
  const Landmarks landmarks = typical_landmarks({0, 0, 100, 100});
  const auto shows = [&](const char* name, int landmark) {
    const ChipSpec chip = named_descriptors(name)[0]->chip;
    return chip_view(landmarks, chip)(Box::of(chip.size)).contains(landmarks[landmark]);
  };
  EXPECT_TRUE(shows("lbp@eyes", 0) && shows("lbp@eyes", 1) && !shows("lbp@eyes", 3));
  EXPECT_TRUE(shows("embedding@mouth", 3) && !shows("embedding@mouth", 0));
  EXPECT_EQ(named_descriptors("lbp@nose, LBP, lbp").size(), 2);
  EXPECT_THAT(error_of([] { named_descriptors("lbp@ears"); }), HasSubstr("no region 'ears'"));
}

}  // namespace
}  // namespace facekit::test
