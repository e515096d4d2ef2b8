#include "fuzz/parsers.h"

#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <numeric>

#include "base/files.h"
#include "base/model/container.h"
#include "base/model/store.h"
#include "records/archive.h"
#include "records/json.h"
#include "records/onvif/document.h"
#include "records/report/page.h"
#include "train/label_table.h"
#include "train/pictures/analyser.h"
#include "train/targets.h"
#include "vision/cascade/mct.h"
#include "vision/detect/haar_svm.h"
#include "vision/detect/network_detector.h"
#include "vision/detect/verifier.h"

namespace facekit::test {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPreambleBytes = 32;
constexpr std::size_t kLongestSeed = 24000;

/// A file in memory.
class Memo {
 public:
  explicit Memo(std::string_view bytes) {
    if (write(file_, bytes.data(), bytes.size()) < 0) {
      throw std::runtime_error("cannot write a file in memory");
    }
  }
  Memo(const Memo&) = delete;
  Memo& operator=(const Memo&) = delete;
  ~Memo() { close(file_); }
  std::string path() const { return "/proc/self/fd/" + std::to_string(file_); }

 private:
  int file_ = memfd_create("input", MFD_CLOEXEC);
};

template <class Number>
std::string bytes_of(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// Mutants would all fail the checksum, so an input is a description, a zero byte and the first of the
/// data. The rest of the data is filled in.
std::string as_model(std::string_view input) {
  const std::string description(input.substr(0, input.find('\0')));
  std::string data(input.substr(std::min(input.size(), description.size() + 1)));
  data.resize(description.size() > 1500 || data.size() > 8000 ? 1500000 : 20000, 0x3c);
  const std::string body = description + data;
  return "FACEKIT\n" + bytes_of(kModelVersion) + bytes_of(libdeflate_crc32(0, body.data(), body.size())) +
         bytes_of(description.size()) + bytes_of(data.size()) + body;
}

void exercise_model(std::string_view input) {
  const Node root = decode_model(input.starts_with("FACEKIT\n") ? std::string(input) : as_model(input));
  Image image({48, 48});
  for (Plane& plane : image.planes) {
    std::iota(plane.row(0), plane.row(0) + plane.count(), 0);
  }
  const Box box = Box::of(image.size());
  if (const std::string kind = root["kind"].text(); kind == DetectorModel::kKind) {
    NetworkDetector(std::make_shared<DetectorModel>(root), false).scan(image.view(), {.min_size = 24});
  } else if (kind == LandmarkModel::kKind) {
    const LandmarkModel model(root);
  } else if (kind == MctModel::kKind) {
    MctModel(root).detect(image.planes[0], 24, 48);
  } else if (kind == HaarSvmModel::kKind) {
    HaarSvmModel(root).detect(image.planes[0], 24, 48);
  } else if (kind == VerifierModel::kKind) {
    VerifierModel(root).margin(image.view(), box);
  } else {
    const Memo file(encode_model(root));
    StillAnalyser analyser({.aligned = true, .models = {file.path()}});
    FrameFaces frame = analyser.find(image.view());
    analyser.describe(image.view(), frame);
    std::string line;
    append_json(FrameRecord{{.size = image.size()}, frame.faces}, "", line);
  }
}

std::vector<std::string> model_seeds() {
  std::vector<std::string> seeds;
  for (const char* folder : {"tests/stored/1", "models"}) {
    for (const auto& entry : fs::directory_iterator(fs::path(FACEKIT_SOURCE_ROOT) / folder)) {
      if (entry.path().extension() == ".fkm") {
        const std::string file = read_file(entry.path(), kMaxModelBytes);
        std::size_t length = 0;
        std::memcpy(&length, &file[16], sizeof length);
        const std::string seed =
            file.substr(kPreambleBytes, length) + '\0' + file.substr(kPreambleBytes + length);
        seeds.push_back(seed.substr(0, seed.size() > kLongestSeed ? length + 8192 : seed.size()));
      }
    }
  }
  std::ranges::sort(seeds);
  seeds.push_back(encode_model(NodeBuilder::object({{"kind", "mct"}})));
  return seeds;
}

void exercise_records(std::string_view input) {
  const Memo file(input);
  const Archive archive(file.path());
  for_each_record(file.path(), [&](std::string_view line, std::uint64_t) {
    const RecordHead head = read_head(line);
    if (const auto frame = archive.find(head.time.value_or(Time()), std::chrono::milliseconds(20))) {
      std::string again;
      append_json(*frame, "", again);
      onvif_document(*frame, {}, "");
    }
  });
  Tally tally;
  tally.add_file(file.path());
  tally.finish();
  report_page(tally, {});
}

std::vector<std::string> record_seeds() {
  std::vector<std::string> seeds;
  for_each_record(fs::path(FACEKIT_SOURCE_ROOT) / "tests/stored/1/records.jsonl",
                  [&](std::string_view line, std::uint64_t) { seeds.push_back(std::string(line) + '\n'); });
  seeds.push_back(seeds.front() + seeds[seeds.size() / 2] + seeds.back());
  return seeds;
}

void exercise_labels(std::string_view input) {
  const Memo file(input);
  const LabelTable table = LabelTable::from_csv(file.path());
  auto cells = table.column("age");
  std::erase(cells, "");
  const Targets targets("age", cells, std::vector<std::string>(cells.size()));
  if (!targets.values.empty()) {
    targets.with_fine_bins().builder();
  }
}

std::vector<std::string> label_seeds() {
  std::string years = "file\tage\n";
  for (int age = 1; age < 80; age += 3) {
    years += std::to_string(age) + ".png\t" + std::to_string(age) + ",5\n";
  }
  return {years, "file,age\na.png,young\n\"b, \"\"c\"\".png\",Old\nd.png,old\ne.png,young\n",
          "\xEF\xBB\xBFOur labels\r\n\r\nFile;Age\r\na.png;under 3\r\nb.png;20-29\r\nc.png;70+\r\n;\r\n"};
}

void exercise_zones(std::string_view input) {
  Zones zones(input);
  for (Outline& outline : zones.outlines) {
    outline.fit({.size = {640, 360}});
  }
  std::vector<ZoneStay> stays;
  for (const Point point : {Point{0, 0}, Point{100, 100}, Point{639, 359}}) {
    zones.admit(point);
    zones.record(point, std::chrono::seconds(1), stays);
  }
}

std::vector<std::string> zone_seeds() {
  return {"door: 0,0 50%,0 50%,100%; !poster: 10,10 20.5,10 20,20 10,20", "all:0,0 100%,0 100%,100% 0,100%"};
}

}  // namespace

const std::map<std::string, Parser>& parsers() {
  static const std::map<std::string, Parser> kParsers{{"labels", {exercise_labels, label_seeds}},
                                                      {"models", {exercise_model, model_seeds}},
                                                      {"records", {exercise_records, record_seeds}},
                                                      {"zones", {exercise_zones, zone_seeds}}};
  return kParsers;
}

}  // namespace facekit::test
