#include <numeric>
#include <set>

#include "base/text.h"
#include "support/checks.h"
#include "support/pipeline.h"
#include "support/portraits.h"
#include "train/pictures/picture.h"
#include "vision/features/descriptor.h"

namespace facekit::test {
namespace {

class Enroll : public testing::Test {
 protected:
  Enroll() {
    for (int i = 0; i < 18; ++i) {
      scratch_.write("people/" + name(i / 3) + "/" + std::to_string(i) + ".pgm",
                     as_pgm(portrait(i / 3, i, false)));
    }
  }

  static std::string name(int person) { return "Person \"" + std::to_string(person) + "\""; }
  std::string folder(int person) const { return scratch_ / ("people/" + name(person)); }
  std::string identity(int person) const {
    const std::string picture = scratch_.write("probe.pgm", as_pgm(portrait(person, 23, false)));
    return records_of("filesrc location=" + picture + " ! pnmdec" + kChain + " model=" + gallery_)
        .at(0)["faces"]
        .at(0)["attributes"]["identity"]["label"];
  }

  Scratch scratch_;
  std::string gallery_ = scratch_ / "gallery.fkm";
};

TEST_F(Enroll, NamesTheEnrolledAndNobodyElse) {
  ASSERT_EQ(command({"enroll", "add", gallery_, scratch_ / "people"}).status, 0);
  EXPECT_THAT(command({"enroll", "list", gallery_}).out, HasSubstr(name(5) + "\t3\n"));
  for (int person = 0; person < 14; ++person) {
    EXPECT_EQ(identity(person), person < 6 ? name(person) : "unknown");
  }
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(gallery_).permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(Enroll, OnePersonIsEnough) {
  EXPECT_THAT(command({"enroll", "add", gallery_, folder(2) + "/"}).err, HasSubstr("a cautious guess"));
  EXPECT_EQ(identity(2), name(2));
  EXPECT_EQ(identity(3), "unknown");
}

TEST_F(Enroll, TwoPeopleAreTooFewToTrustAnotherDescriptor) {
  EXPECT_THAT(command({"enroll", "add", gallery_, folder(0), folder(1), "--descriptor", "embedding"}).err,
              HasSubstr("nobody is named"));
  EXPECT_EQ(identity(3), "unknown");
}

TEST_F(Enroll, AGalleryKeepsItsDescriptorAndCanBeSetAnew) {
  command({"enroll", "add", gallery_, folder(0), "--descriptor", "ulgbp"});
  command({"enroll", "add", gallery_, folder(1)});
  EXPECT_THAT(command({"inspect", gallery_}).out, HasSubstr("descriptor ulgbp"));
  EXPECT_THAT(command({"enroll", "add", gallery_, "--false-accept-rate", "0.002"}).err,
              HasSubstr("accept 0.200%"));
  EXPECT_EQ(identity(1), name(1));
  EXPECT_EQ(identity(3), "unknown");
  EXPECT_THAT(command({"enroll", "add", scratch_ / "new.fkm"}).err, HasSubstr("needs a FOLDER"));
}

TEST_F(Enroll, ACostlyDescriptorIsNeverCarriedOverFromAnEarlierLook) {
  command({"enroll", "add", gallery_, folder(0), "--descriptor", "traits"});
  EXPECT_FALSE(named_descriptors(gallery_).at(0)->costly);
}

TEST_F(Enroll, ALikenessCanBeTrained) {
  for (int i = 0; i < 58; ++i) {
    const int person = i < 48 ? 7 + i / 4 : i - 29;
    scratch_.write((i < 48 ? "many/" + std::to_string(person) : "others") + "/" + std::to_string(i) + ".pgm",
                   as_pgm(portrait(person, i, false)));
  }
  const std::string model = scratch_ / "own.fkm";
  const Exit exit = command(
      {"train", scratch_ / "many", "--target", "likeness", "--strangers", scratch_ / "others", "-o", model});
  ASSERT_EQ(exit.status, 0) << exit.err;
  ASSERT_EQ(command({"enroll", "add", gallery_, scratch_ / "people", "--descriptor", model,
                     "--false-accept-rate", "0.5"})
                .status,
            0);
  EXPECT_EQ(identity(2), name(2));
}

/// `count` people of a set, after the first `skipped`, are enrolled with every other picture, and all the
/// rest is tested. Gives the percentages that are named rightly and accepted falsely.
std::pair<double, double> gallery_rates(const std::string& set, int skipped, int count,
                                        const std::vector<std::string>& options) {
  namespace fs = std::filesystem;
  const Scratch scratch;
  const auto pictures = pictures_in(shared_data() / set);
  std::set<fs::path> people;
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    const fs::path person = *people.insert(pictures[i].parent_path().filename()).first;
    const fs::path link = fs::path(scratch / (std::ssize(people) > skipped &&
                                                      std::ssize(people) <= skipped + count && i % 2 == 0
                                                  ? "enrol"
                                                  : "test")) /
                          person / pictures[i].filename();
    create_directories(link.parent_path());
    create_symlink(pictures[i], link);
  }
  const auto run = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), options.begin(), options.end());
    return command(arguments).out;
  };
  run({"enroll", "add", scratch / "g.fkm", scratch / "enrol"});
  const Json result =
      Json::parse(run({"evaluate", scratch / "test", "--json", "--model", scratch / "g.fkm"}))["results"][0];
  double named = 0;
  for (int person = 0; person < count; ++person) {
    const std::vector<double> row = result["confusion"][person];
    named += 100 * row[person] / std::reduce(row.begin(), row.end()) / count;
  }
  return {named, result["false_accepts"].get<double>()};
}

TEST(Galleries, HoldTheirRateFromOnePersonUp) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto& [set, count, least_named] :
       {std::tuple("orl", 1, 60), {"orl", 3, 60}, {"orl", 10, 60}, {"yale-b", 1, 40}}) {
    double named = 0;
    double accepted = 0;
    for (const int skipped : {0, 10, 20}) {
      const auto rates =
          gallery_rates(set, skipped, count, split(std::string(set) == "orl" ? "" : "--aligned", " "));
      named += rates.first / 3;
      accepted += rates.second / 3;
    }
    EXPECT_GE(named, least_named) << set << " " << count;
    EXPECT_LE(accepted, 1) << set << " " << count;
  }
}

TEST(Galleries, OnePairOfPeopleDoesNotOutweighTheStrangers) {
  SKIP_WITHOUT_SHARED_DATA();
  const Scratch scratch;
  const auto gathered = [&](const std::string& folder, std::initializer_list<int> people) {
    std::filesystem::create_directories(scratch / folder);
    for (const int person : people) {
      const std::string name = "s" + std::to_string(person);
      std::filesystem::copy(shared_data() / "orl" / name, std::filesystem::path(scratch / folder) / name);
    }
    return scratch / folder;
  };
  const std::string gallery = scratch / "gallery.fkm";
  command({"enroll", "add", gallery, gathered("people", {1, 24}), "--strangers",
           gathered("others", {11, 12, 13, 14, 15, 16, 17, 18, 19, 20})});
  const auto frames = parse_lines(command({"images", shared_data() / "orl/s1", "--model", gallery}).out);
  EXPECT_GE(std::ranges::count_if(frames,
                                  [](const Json& frame) {
                                    return frame["faces"].at(0)["attributes"]["identity"]["label"] == "s1";
                                  }),
            9);
}

TEST_F(Enroll, ARemovedPersonLeavesTheFileAsIfNeverEnrolled) {
  command({"enroll", "add", scratch_ / "never.fkm", folder(0), folder(3)});
  command({"enroll", "add", gallery_, folder(3), folder(1)});
  command({"enroll", "add", gallery_, folder(0)});
  EXPECT_EQ(identity(1), name(1));
  ASSERT_EQ(command({"enroll", "remove", gallery_, name(1)}).status, 0);
  EXPECT_TRUE(contents(gallery_) == contents(scratch_ / "never.fkm"));
  ASSERT_EQ(command({"enroll", "remove", gallery_, name(0), name(3)}).status, 0);
  EXPECT_EQ(identity(0), "unknown");
}

TEST_F(Enroll, AFaultChangesNothing) {
  command({"enroll", "add", gallery_, folder(0)});
  const std::string before = contents(gallery_);
  const std::string model = scratch_.write("model.fkm", contents(source_root() / "models/default.fkm"));
  scratch_.write("Unknown/1.pgm", as_pgm(portrait(1, 0, false)));
  EXPECT_THAT(command({"enroll", "remove", gallery_, name(0), "Nobody"}).err,
              HasSubstr("nobody named 'Nobody'"));
  EXPECT_THAT(command({"enroll", "add", gallery_, scratch_ / "Unknown"}).err,
              HasSubstr("the answer for everyone else"));
  EXPECT_THAT(command({"enroll", "add", gallery_, folder(1), "--descriptor", "lbp"}).err,
              HasSubstr("cannot change"));
  EXPECT_THAT(command({"enroll", "add", model, folder(1)}).err, HasSubstr("not a gallery"));
  EXPECT_TRUE(contents(gallery_) == before);
}

}  // namespace
}  // namespace facekit::test
