#include <sched.h>

#include <regex>

#include "base/text.h"
#include "support/checks.h"
#include "support/pipeline.h"
#include "support/portraits.h"

namespace facekit::test {
namespace {

const Portraits& portraits() {
  static const Portraits kPortraits;
  return kPortraits;
}

Exit train(const std::string& labels, const std::string& model, const std::string& options) {
  auto arguments = split(options, " ");
  arguments.insert(arguments.begin(), {"train", labels, "-o", model});
  return command(arguments);
}

Json evaluate(const std::string& options) {
  const Exit exit = command(split("evaluate --json " + portraits().labels() + " " + options, " "));
  EXPECT_EQ(exit.status, 0) << exit.err;
  return Json::parse(exit.out)["results"];
}

TEST(Train, AFolderOfClassesBecomesAModelThatRunsBesideOthers) {
  const Scratch scratch;
  const Exit exit = train(portraits() / "", scratch / "band.fkm", "--attribute band");
  ASSERT_EQ(exit.status, 0) << exit.err;
  for (const bool banded : {false, true}) {
    const std::string stranger = scratch.write("stranger.pgm", as_pgm(portrait(14, 1, banded)));
    const auto frames = records_of("filesrc location=" + stranger + " ! pnmdec" + kChain +
                                   " ! faceattr model=" + scratch / "band.fkm");
    const Json attributes = frames.at(0)["faces"].at(0)["attributes"];
    EXPECT_EQ(attributes.size(), 9);
    EXPECT_EQ(attributes["band"]["label"], banded ? "banded" : "plain");
  }
}

TEST(Train, IsRepeatableOnAnyNumberOfCores) {
  const Scratch scratch;
  const std::string options =
      "--attribute band,age --descriptors ulbp,eltp --classifier adaboost-svm --seed 5";
  ASSERT_EQ(train(portraits().labels(), scratch / "a.fkm", options).status, 0);
  execute(split(joined({"taskset -c", std::to_string(sched_getcpu()), FACEKIT_COMMAND, "train",
                        portraits().labels(), "-o", scratch / "b.fkm", options},
                       " "),
                " "));
  EXPECT_TRUE(contents(scratch / "a.fkm") == contents(scratch / "b.fkm"));
}

TEST(Train, AnAgeHasAValueWhateverTheClassifier) {
  const Scratch scratch;
  for (const std::string classifier : {"svm", "svm-linear", "two-stage"}) {
    ASSERT_EQ(train(portraits().labels(), scratch / "age.fkm",
                    "--attribute age --descriptors ulbp --classifier " + classifier)
                  .status,
              0);
    const Json result = evaluate("--model " + scratch / "age.fkm").at(0);
    EXPECT_LT(result["mean_error"], 6) << classifier;
  }
}

TEST(Train, InspectShowsWhatWasSetAndChosen) {
  const Scratch scratch;
  const Exit exit =
      train(portraits().labels(), scratch / "m.fkm",
            "--attribute band --descriptors ulbp,dct --classifier svm-cascade --set order=plain "
            "--set descriptors=dct --set components=12,8 --set directions=3 --set C=2");
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(
      command({"inspect", scratch / "m.fkm"}).out,
      HasSubstr(
          "  components=12,8\n  directions=3\n  order=plain,banded\n  descriptors=dct\n  C=2\n  sigma="));
  EXPECT_THAT(command({"inspect", source_root() / "tests/stored/1/knn.fkm"}).out, HasSubstr("\n  k="));
}

TEST(Train, ListsThePicturesItCannotUseAndCarriesOn) {
  const Portraits own(4);
  own.write("broken.png", "not a picture");
  own.write("empty.pgm", as_pgm(Scene({64, 64}).image()));
  const std::string labels = own.write(
      "more.csv", contents(own.labels()) + "broken.png,plain\nempty.pgm,plain\ngone.png,plain\nx.png,\n");
  const Exit exit = train(labels, own / "m.fkm", "--attribute band");
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.err, testing::AllOf(HasSubstr("broken.png': it is damaged"),
                                       HasSubstr("empty.pgm': no face"), HasSubstr("gone.png': No such file"),
                                       HasSubstr("16 faces; 3 pictures left out, 1 unlabelled")));
}

TEST(Train, FaultsAreNamedAndNothingIsWritten) {
  const Portraits own(2);
  const std::string table = contents(own.labels());
  const auto fault = [&](const std::string& more, const std::string& options,
                         const std::string& model = "m.fkm") {
    const Exit exit = train(own.write("t.csv", table + more), own / model, options);
    return exit.status == 1 && !std::filesystem::exists(own / "m.fkm") ? exit.err : "";
  };
  own.write("extra.pgm", as_pgm(portrait(3, 0, false)));
  EXPECT_THAT(fault("extra.pgm,plane\n", "--attribute band"),
              HasSubstr("only one face has the band 'plane'"));
  EXPECT_THAT(fault("plain/1.pgm,banded\n", "--attribute band"), HasSubstr("has other labels in line 10"));
  EXPECT_THAT(fault("", "--attribute band --classifier forest"), HasSubstr("no classifier 'forest'"));
  EXPECT_THAT(fault("", "--attribute band --classifier svr"), HasSubstr("svr needs"));
  EXPECT_THAT(fault("", "--attribute band", "missing/m.fkm"), HasSubstr("cannot write"));
  EXPECT_THAT(fault("", "--attribute band", "labels.csv"), HasSubstr("is not a model"));
}

TEST(Train, CtrlCLeavesTheEarlierModelWhole) {
  const Scratch scratch;
  const std::string earlier = contents(source_root() / "models/default.fkm");
  const std::string model = scratch.write("m.fkm", earlier);
  const Exit exit =
      execute({"timeout", "-s", "INT", "0.3", FACEKIT_COMMAND, "train", portraits().labels(), "--attribute",
               "band,age,person", "--descriptors", "lgbp,lgbp@eyes,lgbp@nose,lgbp@mouth", "-o", model});
  EXPECT_EQ(exit.status, 124);
  EXPECT_TRUE(contents(model) == earlier);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / ""), {}), 1);
}

TEST(Evaluate, ComparesEveryCombination) {
  const Json results = evaluate(
      "--attribute band --descriptors ulbp,ldp,gabor --classifier svm,adaboost-svm --combinations --group "
      "person --by person");
  ASSERT_EQ(results.size(), 14);
  EXPECT_EQ(results[13]["descriptors"], "ulbp+ldp+gabor");
  EXPECT_GT(results[13]["recognition_rate"], 90);
  EXPECT_EQ(results[13]["by"].size(), 12);
}

TEST(Evaluate, AGroupKeepsAPersonOutOfTheirOwnTraining) {
  EXPECT_GT(evaluate("--attribute person --descriptors ulbp").at(0)["recognition_rate"], 90);
  EXPECT_GT(evaluate("--attribute age --descriptors ulbp --group person").at(0)["mean_error"], 8);
}

TEST(Evaluate, PrintsATableAndAConfusionMatrix) {
  EXPECT_THAT(command({"evaluate", portraits().labels(), "--model", "default"}).out,
              testing::AllOf(HasSubstr("right %  MAP %  UTMVP  mean error"),
                             HasSubstr("true \\ given  0-19  20-29")));
}

TEST(Evaluate, WritesAPageOnWhichLabelsStayText) {
  const Portraits own(6);
  const std::string labels =
      own.write("t.csv", std::regex_replace(contents(own.labels()), std::regex(",banded,"), ",<b>&,"));
  const std::string recipe = " " + labels + " --attribute band --descriptors pixels:32 --classifier ";
  ASSERT_EQ(command(split("train -o " + own / "m.fkm" + recipe + "parzen", " ")).status, 0);
  for (const std::string& subject : {recipe + "knn,parzen", " " + labels + " --model " + own / "m.fkm"}) {
    const Exit exit = command(split("evaluate --html " + own / "page.html" + subject, " "));
    ASSERT_EQ(exit.status, 0) << exit.err;
    EXPECT_THAT(contents(own / "page.html"),
                testing::AllOf(HasSubstr("Confusion matrix"), HasSubstr("evidence for &lt;b&gt;&amp;"),
                               HasSubstr("<polyline"), HasSubstr("Eigenfaces of pixels:32"),
                               HasSubstr("data:image/png;base64,iVBOR"), testing::Not(HasSubstr("<b>"))));
  }
  EXPECT_THAT(command(split("evaluate --html " + labels + recipe + "knn", " ")).err,
              HasSubstr("must end in .html"));
}

TEST(Features, AreWrittenAsLibsvmText) {
  const Exit exit =
      command({"features", portraits().labels(), "--attribute", "band", "--descriptors", "ulbp,eltp"});
  const auto lines = split(exit.out, "\n");
  ASSERT_EQ(lines.size(), 48);
  EXPECT_THAT(exit.err, HasSubstr("class 2 is 'plain'"));
  const auto numbers = split(lines.back(), " :");
  int sum = 0;
  for (std::size_t i = 2; i < numbers.size(); i += 2) {
    sum += std::stoi(numbers[i]);
  }
  EXPECT_EQ(std::tuple(numbers[0], sum), std::tuple("2", 2 * 57 * 76));
  EXPECT_GT(std::stoi(numbers[numbers.size() - 2]), 3776);
}

}  // namespace
}  // namespace facekit::test
