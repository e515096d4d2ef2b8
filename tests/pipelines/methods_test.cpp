// Each classical method and users' networks, trained by the command and run in a pipeline.
#include "base/text.h"
#include "support/checks.h"
#include "support/pipeline.h"
#include "support/portraits.h"

namespace facekit::test {
namespace {

Exit run(const std::string& arguments) { return command(split(arguments, " ")); }

std::ptrdiff_t true_faces(const Json& faces, int width) {
  const Json truth = Json::parse(run("images " + solvay(width)).out)["faces"];
  return std::ranges::count_if(truth, [&](const Json& face) {
    return std::ranges::any_of(faces,
                               [&](const Json& found) { return iou(box_of(face), box_of(found)) > 0.4F; });
  });
}

class EachDetector : public testing::TestWithParam<std::pair<std::string, std::string>> {};
INSTANTIATE_TEST_SUITE_P(Methods, EachDetector,
                         testing::Values(std::pair("--method haar", "method=haar"),
                                         std::pair("--method haar --verify", "method=haar verify=true"),
                                         std::pair("--method mct", "method=mct"),
                                         std::pair("--method haar-svm", "method=haar-svm")));

TEST_P(EachDetector, FindsAndTracksFacesThatGetAttributes) {
  const Json still = Json::parse(run("images " + solvay(1280) + " " + GetParam().first).out)["faces"];
  const auto frames = records_of(solvay_video(1280, 8) + " ! facedetect2 " + GetParam().second +
                                 " ! facealign ! facefeatures ! faceattr");
  for (const Json& faces : {still, frames.back()["faces"]}) {
    EXPECT_GE(true_faces(faces, 1280), 22);
    EXPECT_LE(faces.size(), kSolvayFaces + 6);
    EXPECT_GE(std::ranges::count_if(faces,
                                    [](const Json& face) {
                                      return face["landmarks"].size() == 5 && face.contains("attributes");
                                    }),
              22);
  }
  EXPECT_LE(frames.back()["faces"].back()["id"], frames.back()["faces"].size() + 2);
}

TEST_P(EachDetector, FeedsTheClassicModelByTheEyesAlone) {
  const Json faces =
      records_of(solvay_video(2126, 1) + " ! facedetect2 tracking=false min-size=40 " + GetParam().second +
                 " ! facealign method=eyes ! facefeatures ! faceattr model=classic")
          .at(0)["faces"];
  EXPECT_GE(std::ranges::count_if(faces,
                                  [](const Json& face) {
                                    return face.value("/attributes/gender/label"_json_pointer, "") == "male";
                                  }),
            20);
}

TEST(Detectors, AFileOfTheWrongKindIsAnErrorThatNamesIt) {
  const Scratch scratch;
  for (const auto& [method, name] : {std::pair("haar", "bad.xml"), std::pair("network", "bad.onnx"),
                                     std::pair("mct", "bad.fkm"), std::pair("haar-svm", "worse.fkm")}) {
    for (const std::string& path : {scratch / name + "x", scratch.write(name, "<?xml version=\"1.0\"?><a>"),
                                    scratch.write(std::string("empty-") + name, "")}) {
      EXPECT_THAT(Pipeline(std::string("videotestsrc ! facedetect2 method=") + method + " model=" + path +
                           " ! fakesink")
                      .run()
                      .error,
                  HasSubstr("cannot load the model '" + path));
    }
  }
}

/// The photograph at three sizes, marked by the network.
std::string write_scenes(const Scratch& scratch, int copies) {
  std::string lines;
  for (const Json& record :
       parse_lines(run("images " + solvay(640) + " " + solvay(2126) + " " + solvay(1024)).out)) {
    Json scene{{"file", record["source"]}};
    for (const Json& face : record["faces"]) {
      const Box box = box_of(face);
      scene["faces"].push_back(
          {{"box", {box.x, box.y, box.width, box.height}}, {"landmarks", face["landmarks"]}});
    }
    for (int copy = 0; copy < copies; ++copy) {
      lines += scene.dump() + "\n";
    }
  }
  return scratch.write("scenes.jsonl", lines);
}

TEST(Detectors, MctModelsAndAVerifierCanBeTrained) {
  const Scratch scratch;
  const std::string scenes = write_scenes(scratch, 2);
  for (const std::string target : {"faces", "eyes", "verifier"}) {
    const Exit exit =
        run(joined({"train", scenes, "--target", target, "-o", scratch / (target + ".fkm")}, " "));
    ASSERT_EQ(exit.status, 0) << exit.err;
  }
  const std::string images = "images --threshold 0.3 " + solvay(2126);
  EXPECT_GE(true_faces(Json::parse(run(images + " --method mct --detector " + scratch / "faces.fkm," +
                                       scratch / "eyes.fkm")
                                       .out)["faces"],
                       2126),
            22);
  EXPECT_GE(
      true_faces(
          Json::parse(
              run(images + " --method haar --verify --verifier " + scratch / "verifier.fkm").out)["faces"],
          2126),
      22);
  EXPECT_THAT(
      run("train --target faces -o " + scratch / "x.fkm " + scratch.write("bad.jsonl", "\n{\"file\": 1}"))
          .err,
      HasSubstr("line 2 of"));
}

TEST(Detectors, AHaarSvmCanBeTrainedFromRecords) {
  const Scratch scratch;
  const std::string scenes = scratch.write(
      "records.jsonl", run("images " + solvay(640) + " " + solvay(1024) + " " + solvay(1280)).out);
  const std::string model = scratch / "faces.fkm";
  const Exit exit = command({"train", scenes, "--target", "faces", "--method", "haar-svm", "-o", model});
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(run("inspect " + model).out,
              testing::AllOf(HasSubstr("kind: haar-svm"), HasSubstr("  sigma=")));
  const Json faces = Json::parse(
      run("images --min-size 40 --method haar-svm --detector " + model + " " + solvay(2126)).out)["faces"];
  EXPECT_GE(true_faces(faces, 2126), 22);
  EXPECT_LE(faces.size(), kSolvayFaces + 9);
}

TEST(Classifiers, EachTrainsAndRunsLive) {
  const Portraits portraits;
  const std::string stranger = portraits.write("stranger.pgm", as_pgm(portrait(14, 1, true)));
  const std::vector<std::pair<std::string, std::string>> recipes{{"svm-mixture", "dct"},
                                                                 {"svm-mixture-kmeans", "haar-wavelet"},
                                                                 {"svm-cascade", "dct,dct@eyes"},
                                                                 {"lda-ensemble", "pixels:32"},
                                                                 {"rbf-tree", "pixels:32@eyes"},
                                                                 {"boosted-cascade", "haar-rect"},
                                                                 {"knn", "pixels"},
                                                                 {"parzen", "pixels"}};
  for (const auto& [classifier, descriptors] : recipes) {
    const std::string model = portraits / (classifier + ".fkm");
    const Exit exit = command({"train", portraits.labels(), "--attribute", "band", "--classifier", classifier,
                               "--descriptors", descriptors, "-o", model});
    ASSERT_EQ(exit.status, 0) << exit.err;
    const Json frame =
        records_of(joined({"filesrc location=", stranger, " ! pnmdec", kChain, " model=", model}, "")).at(0);
    EXPECT_EQ(frame["faces"].at(0)["attributes"]["band"]["label"], "banded") << classifier;
  }
}

TEST(Evaluate, KnownMakesStrangersOfTheRest) {
  const Portraits portraits;
  const Json result =
      Json::parse(run("evaluate --json --attribute person --descriptors ulbp --known 3 " + portraits.labels())
                      .out)["results"][0];
  EXPECT_EQ(result["labels"].size(), 4);
  EXPECT_EQ(result["labels"][3], "unknown");
  EXPECT_LT(result["false_accepts"], 15);
}

class Onnx : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED_DATA(); }
  static std::string peer(const std::string& prefix) {
    const auto starts = [&](const auto& entry) {
      return entry.path().filename().string().starts_with(prefix);
    };
    return std::find_if(std::filesystem::directory_iterator(shared_data() / "peers"), {}, starts)->path();
  }
  static std::string import_xception(const std::string& rest) {
    return "import " + peer("mini") + " --size 64 --channels grey --mean 127.5 --scale 127.5 " + rest;
  }
  Scratch scratch_;
};

TEST_F(Onnx, TheYunetFileIsADetector) {
  const auto frames = records_of(solvay_video(1024, 6) + " ! facedetect2 model=" + peer("face_detection") +
                                 " ! facealign ! facefeatures ! faceattr");
  EXPECT_GE(true_faces(frames.back()["faces"], 1024), 28);
  EXPECT_EQ(frames.back()["faces"].back()["id"], frames[0]["faces"].back()["id"]);
  EXPECT_THAT(run("images --detector " + peer("mini") + " " + solvay(640)).err,
              HasSubstr("not a YuNet network"));
}

TEST_F(Onnx, AClassifierIsAnAttributeModel) {
  const std::string model = scratch_ / "x.fkm";
  ASSERT_EQ(
      run(import_xception(
              "--attribute expression --labels anger,disgust,fear,happiness,sadness,surprise,neutral -o " +
              model))
          .status,
      0);
  const Json result = Json::parse(run("evaluate --json --cropped --limit 300 --model " + model + " " +
                                      (shared_data() / "ferplus/dev.csv").string())
                                      .out);
  EXPECT_GT(result["results"][0]["recognition_rate"], 50);
  EXPECT_EQ(
      records_of(solvay_video(1024, 1) + kChain + " model=" + model).at(0)["faces"][0]["attributes"].size(),
      1);
  EXPECT_THAT(run(import_xception("--attribute mood --labels a,b -o " + model)).err,
              HasSubstr("2 labels for a network with 7 outputs"));
}

TEST_F(Onnx, ANetworkIsADescriptor) {
  ASSERT_EQ(run(import_xception("-o " + scratch_ / "x.fkm")).status, 0);
  const Exit exit =
      run("train --cropped --limit 300 --attribute smile --descriptors " + scratch_ / "x.fkm -o " +
          scratch_ / "smile.fkm " + (shared_data() / "fairface/train.csv").string());
  ASSERT_EQ(exit.status, 0) << exit.err;
  std::filesystem::remove(scratch_ / "x.fkm");
  EXPECT_THAT(run("images --model " + scratch_ / "smile.fkm " + solvay(640)).out,
              HasSubstr(R"("smile":{"label":"no")"));
}

TEST(Import, TakesTheLastOfTwoOutputs) {
  // Protocol buffers, with every length in two bytes.
  const auto field = [](int number, const std::string& bytes) {
    return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size() | 128),
                       static_cast<char>(bytes.size() >> 7)} +
           bytes;
  };
  const auto node = [&](const std::string& output, const std::string& operation) {
    return field(1, field(1, "x") + field(2, output) + field(3, output) + field(4, operation));
  };
  const auto dimension = [&](char size) { return field(1, {'\x08', size}); };
  const std::string floats =
      field(1, "\x08\x01" + field(2, dimension(1) + dimension(1) + dimension(16) + dimension(16)));
  const std::string graph =
      node("a", "GlobalAveragePool") + node("b", "Relu") + field(11, field(1, "x") + field(2, floats)) +
      field(12, field(1, "a") + field(2, floats)) + field(12, field(1, "b") + field(2, floats));
  const Scratch scratch;
  const std::string onnx = scratch.write("two.onnx", "\x08\x07" + field(7, graph) + field(8, "\x10\x0b"));
  EXPECT_EQ(run("import --size 16 --channels grey -o " + scratch / "x.fkm " + onnx).err, "");
  EXPECT_THAT(run("inspect " + scratch / "x.fkm").out, HasSubstr("256 values"));
}

TEST(Import, ABadFileIsAnErrorThatNamesIt) {
  const Scratch scratch;
  EXPECT_THAT(run("import --size 64 -o " + scratch / "x.fkm " + scratch.write("bad.onnx", "text")).err,
              HasSubstr("bad.onnx': it is not an ONNX file"));
}

}  // namespace
}  // namespace facekit::test
