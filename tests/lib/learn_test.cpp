#include <set>

#include "base/text.h"
#include "support/blobs.h"
#include "support/checks.h"
#include "train/experiment.h"
#include "train/label_table.h"
#include "vision/features/projection.h"

namespace facekit::test {
namespace {

using testing::ElementsAre;

/// Blobs as the vectors of a descriptor: `ulbp`'s bytes or `embedding`'s floats.
struct Described {
  Described(const std::string& name, std::size_t samples, float gap)
      : descriptor(named_descriptors(name)[0]), problem(blobs(samples, 3, descriptor->length, gap, 1)) {
    values.reserve(samples);
    Vectors vectors;
    for (std::size_t i = 0; i < samples; ++i) {
      std::vector<float> floats(descriptor->length);
      std::ranges::transform(problem.views[0][i], floats.begin(),
                             [](float value) { return std::round(20 + 2 * value); });
      vectors.push_back(&values.emplace_back(
          descriptor->bytes ? Values(std::vector<std::uint8_t>(floats.begin(), floats.end())) : floats));
    }
    problem.views.clear();
    spaces.emplace_back(descriptor, vectors, 0);
  }

  std::shared_ptr<const Descriptor> descriptor;
  Problem problem;
  std::vector<Values> values;
  std::vector<Space> spaces;
};

Targets targets_of(const std::string& attribute, const std::vector<std::string>& cells) {
  return {attribute, cells, std::vector<std::string>(cells.size(), "line 9")};
}

TEST(Reduction, OneProjectionGivesWhatTrainingSaw) {
  for (const char* name : {"ulbp", "embedding"}) {
    Described data(name, 120, 20);
    for (const Reducer reducer : {Reducer::kLda, Reducer::kPca, Reducer::kNone}) {
      Space& space = data.spaces[0];
      space.prepare(reducer);
      const Space::View view = space.fit({data.problem}, first_rows(90), {reducer});
      const Projection project(space.projection(view).node(), *data.descriptor);
      const float tolerance = 0.1F * std::sqrt(view.subspace.coordinates.scatter());
      const Matrix unseen = view.subspace.coordinates.pick_rows({119});
      EXPECT_THAT(project(data.values[119]), testing::Pointwise(testing::FloatNear(tolerance), unseen.values))
          << name;
    }
  }
}

TEST(Experiment, FindsASignalAndNoneInNoise) {
  for (const float gap : {0.F, 20.F}) {
    Described data("ulbp", 240, gap);
    std::vector<std::string> cells;
    std::ranges::transform(data.problem.labels, std::back_inserter(cells),
                           [](int label) { return std::to_string(label); });
    const Experiment experiment(data.spaces, 240, first_rows(240), targets_of("kind", cells), {}, false, 0);
    const Metrics metrics(experiment.labelling(),
                          experiment.cross_validate({{{0}, &experiment.learner("svm")}}, 5)[0]);
    EXPECT_NEAR(metrics.recognition_rate, gap > 0 ? 100 : 33, 11);
  }
}

TEST(Folds, AreStratifiedAndKeepGroupsWhole) {
  std::vector<int> labels(200);
  std::vector<int> groups(200);
  for (int i = 0; i < 200; ++i) {
    groups[i] = i % 50;
    labels[i] = groups[i] < 10 ? 1 : 0;
  }
  std::multiset<std::size_t> tested;
  for (const Fold& fold : make_folds(first_rows(200), labels, groups, 5, 7)) {
    EXPECT_EQ(std::tuple(fold.train.size(), fold.test.size(), std::ranges::count(pick(labels, fold.test), 1)),
              std::tuple(160, 40, 8));
    const auto trained = pick(groups, fold.train);
    EXPECT_EQ(std::ranges::find_first_of(trained, pick(groups, fold.test)), trained.end());
    tested.insert(fold.test.begin(), fold.test.end());
  }
  EXPECT_TRUE(std::ranges::equal(tested, first_rows(200)));
}

TEST(Metrics, MatchAWorkedExample) {
  const Metrics metrics(targets_of("age", {"5", "60"}).labelling, {{0, 0}, {0, 1}, {0, 2}, {2, 2}, {4, 4}});
  EXPECT_DOUBLE_EQ(metrics.recognition_rate, 60);
  EXPECT_DOUBLE_EQ(metrics.map, (100.0 / 3 + 100 + 100) / 3);
  EXPECT_DOUBLE_EQ(metrics.utmvp.value(), (3 + 1 + 0 + 2 + 3) / 5.0);
  EXPECT_THAT(metrics.confusion[0], ElementsAre(1, 1, 1, 0, 0));
}

TEST(Targets, AgesJoinTheFiveGroupsWhereTheyNest) {
  EXPECT_THAT(targets_of("Age", {"3-9", "19,5", "20 – 29", "49", "70+", "more than 70"}).labels,
              ElementsAre(0, 0, 1, 3, 4, 4));
  const Targets own = targets_of("age", {"13-25", "0-12", "26+"});
  EXPECT_THAT(own.labelling.labels, ElementsAre("0-12", "13-25", "26+"));
  EXPECT_THAT(own.labelling.edges, ElementsAre(0, 13, 26, 36));
  EXPECT_THAT(error_of([] { targets_of("age", {"20-29", "Oct-19"}); }),
              HasSubstr("'Oct-19' in line 9 is not an age"));
  EXPECT_THAT(error_of([] { targets_of("age", {"0-25", "20-45"}); }), HasSubstr("overlap"));
}

TEST(Targets, AnOpenRangeKeepsItsName) {
  EXPECT_THAT(targets_of("age", {"under 20", "20+"}).labelling.labels,
              testing::ElementsAre("under 20", "20+"));
}

TEST(Targets, ManyNumbersAreAQuantityAndFewAreClasses) {
  EXPECT_THAT(targets_of("hat", {"1", "0", "1"}).labelling.labels, ElementsAre("0", "1"));
  const Targets heights = targets_of("height", split("150 155 160 165 170 175 180 185 190 195 200", " "));
  EXPECT_TRUE(heights.exact);
  EXPECT_EQ(heights.labelling.labels.front(), "150.0 to 160.0");
}

TEST(LabelTable, ReadsAFileHoweverItWasSaved) {
  const Scratch scratch;
  for (const char* text : {"file,hard_hat\na.png,yes\nb/c.png,\"no, not\"\nd.png,yes\ne.png,\n",
                           "\uFEFFMy file, of hats\r\n\r\nHard Hat ; FILE ;\r\nYES;a.png\r\n;;\r\nno, "
                           "not;b\\c.png\r\nyes ;./d.png;\r\nN/A;e.png",
                           "sep=\t\r\"file\"\t\"hard-hat\"\r\"a.png\"\t\"yes\"\rb/c.png\tno, "
                           "not\rfile\thard-hat\rd.png\tyes\re.png\r"}) {
    const LabelTable table = LabelTable::from_csv(scratch.write("labels.csv", text));
    EXPECT_THAT(table.column("hard_hat"), ElementsAre("yes", "no, not", "yes", ""));
    EXPECT_EQ(table.rows().at(1).file, scratch / "b/c.png");
  }
}

TEST(LabelTable, FaultsAreNamed) {
  const Scratch scratch;
  const auto fault = [&](const std::string& text) {
    return error_of([&] { LabelTable::from_csv(scratch.write("l.csv", text)).column("hat"); });
  };
  EXPECT_THAT(fault("picture,hat\na,b\n"), HasSubstr("names a 'file' column"));
  EXPECT_THAT(fault("file,cap\na,b\n"), HasSubstr("has no column 'hat'; its columns are file, cap"));
  EXPECT_THAT(fault("file,hat,Hat\na,b,c\n"), HasSubstr("more than one column 'hat'"));
  EXPECT_THAT(fault("file,hat\na,b\nc,d,e\n"), HasSubstr("line 3 has more cells"));
  EXPECT_THAT(fault("file,hat\na,\"b\nc,d\n"), HasSubstr("a quote on line 2"));
  EXPECT_THAT(fault("file,hat\na,b\xE9ret\n"), HasSubstr("is not UTF-8"));
  EXPECT_THAT(fault(std::string("f\0i\0", 4)), HasSubstr("UTF-8"));
}

}  // namespace
}  // namespace facekit::test
