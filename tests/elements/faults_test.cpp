// Faults while playing, and how they are reported.
#include <gst/base/base.h>

#include "base/text.h"
#include "support/checks.h"
#include "support/harness.h"
#include "support/portraits.h"

namespace facekit::test {
namespace {

TEST(Faults, ABadValueWhilePlayingWarnsAndTheLastGoodOneStays) {
  const Harness harness(
      R"(facedetect2 name=detect zones="left: 0,0 50%,0 50%,100% 0,100%" ! facealign ! facefeatures name=features ! faceattr name=attr)",
      photograph().caps);
  const std::size_t left = faces_on(harness.push(photograph().frame(0))).size();
  int index = 0;
  for (const auto& [element, property] : {std::pair("detect", "zones"),
                                          {"detect", "lines"},
                                          {"detect", "model"},
                                          {"features", "descriptors"},
                                          {"attr", "model"},
                                          {"attr", "attributes"}}) {
    g_object_set(harness.element(element), property, "mistyped", nullptr);
    const Buffer out = harness.push(photograph().frame(++index));
    EXPECT_THAT(harness.warning(), HasSubstr("mistyped")) << property;
    ASSERT_EQ(faces_on(out).size(), left);
    EXPECT_EQ(faces_on(out)[0].attributes.size(), 8);
  }
  g_object_set(harness.element("detect"), "lines", "still wrong", "zones", "", nullptr);
  EXPECT_EQ(faces_on(harness.push(photograph().frame(++index))).size(), kSolvayFaces);
  gchar* lines = nullptr;
  g_object_get(harness.element("detect"), "lines", &lines, nullptr);
  EXPECT_EQ(gst::OwnedText(lines), nullptr);
}

TEST(Faults, SettingsThatCanFindNothingSayWhy) {
  const auto warnings = [](const std::string& properties) {
    return Pipeline("videotestsrc num-buffers=3 ! facedetect2 " + properties + " ! fakesink").run().warnings;
  };
  using testing::ElementsAre;
  EXPECT_THAT(warnings("zones=\"far: 900,0 990,0 990,99\""),
              ElementsAre(HasSubstr("zone 'far' lies outside the frame")));
  EXPECT_THAT(warnings("lines=\"low: 0,500 100%,500\""),
              ElementsAre(HasSubstr("line 'low' lies outside the frame")));
  EXPECT_THAT(warnings("zones=\"thin: 0,0 50,50 99,99\""), ElementsAre(HasSubstr("zone 'thin' has no area")));
  EXPECT_THAT(warnings("zones=\"!all: 0,0 100%,0 100%,100% 0,100%\""),
              ElementsAre(HasSubstr("cover all that is searched")));
  EXPECT_THAT(warnings("min-size=500"), ElementsAre(HasSubstr("min-size of 500 is larger than the frame")));
  EXPECT_THAT(warnings("min-size=200 lines=\"sill: 0,50% 100%,50%\""), ElementsAre());
}

TEST(Faults, SnapshotsThatCannotBeWrittenNeverStopTheVideo) {
  const Scratch scratch;
  const Harness harness("facedetect2 ! facesnapshot location=" + scratch / "faces", photograph().caps);
  harness.push(photograph().frame(0));
  std::filesystem::remove_all(scratch / "faces");
  EXPECT_TRUE(std::filesystem::exists(faces_on(harness.push(photograph().frame(500))).at(0).snapshot));
  std::filesystem::remove_all(scratch / "faces");
  scratch.write("faces", "a file in the folder's place");
  EXPECT_EQ(faces_on(harness.push(photograph().frame(1000))).at(0).snapshot, "");
  EXPECT_THAT(harness.warning(), HasSubstr("snapshots are left out"));
  EXPECT_EQ(harness.error(), "");
}

TEST(Faults, SomeoneWhoIsRemovedFromAGalleryInUseIsForgotten) {
  const Scratch scratch;
  for (int i = 0; i < 18; ++i) {
    scratch.write("people/P" + std::to_string(i / 3) + "/" + std::to_string(i) + ".pgm",
                  as_pgm(portrait(i / 3, i, false)));
  }
  const Still still("filesrc location=" + scratch / "people/P1/3.pgm ! pnmdec");
  for (const bool whole_file : {false, true}) {
    command({"enroll", "add", scratch / "gallery.fkm", scratch / "people"});
    const Harness harness(std::string("identity") + kChain + " model=" + scratch / "gallery.fkm", still.caps);
    const auto name = [&](int index) {
      return faces_on(harness.push(still.frame(index))).at(0).attributes.at(0).label;
    };
    EXPECT_EQ(name(0), "P1");
    if (whole_file) {
      std::filesystem::remove(scratch / "gallery.fkm");
    } else {
      command({"enroll", "remove", scratch / "gallery.fkm", "P1"});
    }
    EXPECT_EQ(name(1), "unknown");
  }
}

TEST(Faults, ErrorsHaveTheirDomainCodeAndSourceLine) {
  const auto error = [](const std::string& elements) {
    Pipeline pipeline("videotestsrc ! " + elements + " ! fakesink");
    pipeline.start();
    const gst::OwnedMini<GstMessage> message(
        gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline.bin()), 30 * GST_SECOND, GST_MESSAGE_ERROR));
    GError* fault = nullptr;
    gchar* place = nullptr;
    gst_message_parse_error(message.get(), &fault, &place);
    const gst::Owned<GError, g_error_free> owned(fault);
    return std::tuple(fault->domain, fault->code, std::string(gst::OwnedText(place).get()));
  };
  using testing::ContainsRegex;
  using testing::FieldsAre;
  EXPECT_THAT(error("facedetect2 model=none.fkm"),
              FieldsAre(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND, ContainsRegex("files.cpp.[1-9]")));
  EXPECT_THAT(error("facedetect2 zones=a"), FieldsAre(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
                                                      ContainsRegex("outlines.cpp.[1-9]")));
  EXPECT_THAT(error("facedetect2 ! faceattr"),
              FieldsAre(GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION, ContainsRegex("faceattr.cpp.[1-9]")));
}

TEST(Faults, AHostThatLoadedAnotherUnwinderGetsAnErrorOnTheBus) {
  const Scratch scratch;
  const std::string host = scratch.write("host.py", R"(
import ctypes, sys, gi
ctypes.CDLL("libstdc++.so.6")
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
for properties in sys.argv[1:]:
    pipeline = Gst.parse_launch(f"videotestsrc ! facedetect2 {properties} ! fakesink")
    pipeline.set_state(Gst.State.PLAYING)
    print(pipeline.get_bus().timed_pop_filtered(30 * Gst.SECOND, Gst.MessageType.ERROR).parse_error()[0].message.strip())
    pipeline.set_state(Gst.State.NULL)
)");
  const Exit exit =
      execute({"sh", "-c", R"sh("$(pkg-config --variable=prefix gstreamer-1.0)/bin/python3" "$0" "$@")sh",
               host, "model=none.fkm", "zones=a", "model=" + scratch.write("bad.onnx", "text"),
               "profile=" + scratch.write("bad.xml", "text")});
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(exit.out, testing::AllOf(HasSubstr("No such file"), HasSubstr("has no name"),
                                       HasSubstr("not an ONNX"), HasSubstr("not a cascade")));
}

TEST(Faults, ASubclassIsFinalisedOnce) {
  for (const std::string name : {"facedetect2", "facemqttsink"}) {
    const gst::Owned<GstElement> plain(
        GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(name.c_str(), nullptr))));
    GTypeQuery parent;
    g_type_query(G_OBJECT_TYPE(plain.get()), &parent);
    const GType type = g_type_register_static_simple(parent.type, ("Sub" + name).c_str(), parent.class_size,
                                                     nullptr, parent.instance_size, nullptr, {});
    gpointer object = gst_object_ref_sink(g_object_new(type, nullptr));
    int finalised = 0;
    g_object_set_data_full(G_OBJECT(object), "count", &finalised,
                           [](gpointer count) { ++*static_cast<int*>(count); });
    gst_object_unref(object);
    EXPECT_EQ(finalised, 1);
  }
}

TEST(Faults, TheDebugLogSaysWhyEachTrackBeganAndEnded) {
  const Exit exit = execute(split("env GST_DEBUG=face*:5 GST_DEBUG_NO_COLOR=1 gst-launch-1.0 -q " +
                                      solvay_video(1024, 2) + kChain + " ! fakesink",
                                  " "));
  const auto lines = [&](const std::string& text) {
    return std::ranges::count_if(
        split(exit.err, "\n"), [&](const std::string& line) { return line.find(text) != std::string::npos; });
  };
  EXPECT_EQ(lines(" began: a face of "), kSolvayFaces);
  EXPECT_EQ(lines(" ended: the stream ended"), kSolvayFaces);
  EXPECT_EQ(lines("scanned all of 1024x705"), 1);
  EXPECT_GE(lines("is cut out to be classified"), kSolvayFaces - 2);
}

}  // namespace
}  // namespace facekit::test
