// `facekit serve --check`, which connects to nothing.
#include "base/text.h"
#include "support/checks.h"
#include "support/site.h"

namespace facekit::test {
namespace {

constexpr const char* kDoor = "folder = 'rec'\n[cameras.door]\nuri = 'rtsp://127.0.0.1:1/door'\n";

Exit check(const std::string& text, const std::string& shard = "0/1") {
  const Scratch scratch;
  const Exit exit = command({"serve", scratch.write("site.toml", text), "--check", "--shard", shard});
  EXPECT_FALSE(std::filesystem::exists(scratch / "rec"));
  return exit;
}

TEST(SiteFile, NamesTheLineOfEachKindOfMistake) {
  for (const auto& [more, message] : std::vector<std::pair<std::string, std::string>>{
           {"pasword = 'hunter'", ":4: 'door' has no setting 'pasword'; is it 'password'?"},
           {"password = hunter", ":4: "},
           {"password_file = 'none'", ":4: cannot read 'none'"},
           {"analyse = 'camera/sub'", ":4: a camera's uri starts with"},
           {"sound = 'yes'", ":4: 'sound' must be true or false"},
           {"[cameras.door.facedetect]\nmin_size = 20\ntreshold = 0.5",
            ":6: facedetect2 has no property 'treshold'"},
           {"[cameras.door.facedetect]\nthreshold = 7\nmin_size = 20", ":5: threshold cannot be '7'"},
           {"[cameras.door.facedetect]\nmin_size = 20\nzones = 'a: 1,1'\nverify = false",
            ":6: zone 'a' needs 3"},
           {"\nfaceattr.model = 'none.fkm'", ":5: cannot load the model"},
           {"[cameras.yard]\nuser = 'admin'", ":4: the camera 'yard' has no uri"},
           {"[cameras.yard]\nuri = 'rtsp://admin:hunter/2@camera'\nuser = 'a'", ":5: it is not clear"},
           {"[retention]\ndays = 0", ":5: 'days' must be a number above 0"},
           {"[mqtt]\nuri = 'mqtt://127.0.0.1:1'\ntopic = 'a/#'", ":6: the topic"},
           {"[kafka]\nbrokers = '127.0.0.1:1'\nsettings.no.such = 1\ntopic = 'a'", ":6: Kafka's settings"}}) {
    const Exit exit = check(kDoor + more);
    EXPECT_EQ(exit.status, 1);
    EXPECT_THAT(exit.err,
                testing::AllOf(HasSubstr("site.toml" + message), testing::Not(HasSubstr("hunter"))));
  }
}

TEST(SiteFile, TakesItAsEditorsSaveItAndAsTheExamplesHaveIt) {
  EXPECT_EQ(check("\xef\xbb\xbf"
                  "Folder = 'rec'\r\n\r\n[Cameras.Door]\r\nURI = 'rtsp://127.0.0.1:1/'\r\n"
                  "FaceDetect = { min-size = 20, zones = ['a: 0,0 9,0 9,9', '\"b\\: 0,0 9,0 9,9'] }\r\n")
                .out,
            "Door\n");
  EXPECT_THAT(check(std::string("\xff\xfe"
                                "f\0",
                                4))
                  .err,
              HasSubstr("UTF-16"));
  EXPECT_EQ(check(contents(source_root() / "examples/site.toml")).out, "door\nyard\n");
}

TEST(SiteFile, ShardsShareTheCamerasAndOneMoreTakesOnlyItsShare) {
  std::string site = "folder = 'rec'\n";
  for (int camera = 0; camera < 200; ++camera) {
    site += camera_table("c" + std::to_string(camera), "rtsp://127.0.0.1:1/");
  }
  std::vector<std::string> all;
  for (const std::string shard : {"0", "1", "2", "3"}) {
    const auto own = split(check(site, shard + "/4").out, "\n");
    const auto later = split(check(site, shard + "/5").out, "\n");
    EXPECT_THAT(later, testing::IsSubsetOf(own));
    EXPECT_THAT(later.size(), testing::AllOf(testing::Gt(25), testing::Lt(55)));
    all.insert(all.end(), own.begin(), own.end());
  }
  EXPECT_THAT(all, testing::UnorderedElementsAreArray(split(check(site).out, "\n")));
  EXPECT_EQ(check(site, "4/4").status, 2);
}

}  // namespace
}  // namespace facekit::test
