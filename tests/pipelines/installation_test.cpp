#include "base/text.h"
#include "support/checks.h"

namespace facekit::test {
namespace {

/// Runs a script in bash, with an installation that was moved to a folder with a space in its name.
Exit installed(const std::string& script, const std::string& argument = {}) {
  static const Scratch kScratch;
  const std::string setup = R"sh(
      cd "$1"
      if [ ! -d 'my prefix' ]; then
        meson install -C "$0" --destdir "$1/staged" --no-rebuild --quiet
        mv "$(dirname "$(find staged -name include)")" 'my prefix'
      fi
      unset GST_PLUGIN_PATH GI_TYPELIB_PATH LD_LIBRARY_PATH
      export GST_REGISTRY=$1/registry
      . 'my prefix/share/facekit/env.sh'
  )sh";
  return execute({"bash", "-ec", setup + script, build_root(), kScratch / "", argument});
}

TEST(Installation, RunsTheMainJobWithItsOwnModels) {
  const Exit exit = installed(R"sh(facekit-analyse "$2" results)sh", solvay(1024));
  EXPECT_THAT(exit.out, HasSubstr("29 tracks")) << exit.err;
  const Exit without = installed(R"sh(
      mv 'my prefix/share/facekit/models' models
      facekit images "$2" || mv models 'my prefix/share/facekit')sh",
                                 solvay(640));
  EXPECT_THAT(without.err, HasSubstr("cannot load the model"));
}

TEST(Installation, TheCExampleBuildsAndRuns) {
  const Exit exit = installed(R"sh(
      ln -s 'my prefix' prefix
      export PKG_CONFIG_PATH=$(find "$PWD/prefix/" -name pkgconfig)
      sed -i "s|^prefix=.*|prefix=$PWD/prefix|" "$PKG_CONFIG_PATH/gstreamer-facekit-1.0.pc"
      cc -std=c11 -Wall -Wextra -Werror "$2" -o ages $(pkg-config --cflags --libs gstreamer-facekit-1.0) \
        -Wl,-rpath,"$(pkg-config --variable=libdir gstreamer-1.0)"
      ./ages file://)sh" + solvay(1024),
                              source_root() / "examples/ages.c");
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(split(exit.out, "\n"),
              testing::AllOf(testing::SizeIs(kSolvayFaces),
                             testing::Each(testing::MatchesRegex("face [0-9]+ looks .*"))));
}

TEST(Installation, HasAManualPageAndCompletion) {
  EXPECT_THAT(installed("cat 'my prefix/share/man/man1/facekit.1'").out,
              testing::AllOf(HasSubstr(".TH FACEKIT 1"), HasSubstr("enroll"), HasSubstr("classifier")));
  const auto completed = [](const std::string& line) {
    return installed(R"sh(
        . 'my prefix/share/bash-completion/completions/facekit'
        read -ra COMP_WORDS <<<"$2"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        set +e
        _facekit facekit "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}")sh",
                     line)
        .out;
  };
  EXPECT_EQ(completed("facekit ima"), "images\n");
  EXPECT_EQ(completed("facekit images --thr"), "--threshold\n");
  EXPECT_EQ(completed("facekit enroll rem"), "remove\n");
}

}  // namespace
}  // namespace facekit::test
