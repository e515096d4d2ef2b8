#include "support/checks.h"
#include "support/pipeline.h"
#include "support/portraits.h"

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
              HasSubstr("only ulgbp"));
  EXPECT_EQ(identity(3), "unknown");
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
