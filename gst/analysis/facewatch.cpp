#include "gst/analysis/elements.h"
#include "gst/base/consumer.h"
#include "vision/track/picture_watch.h"
#include "vision/track/stream_clock.h"

namespace facekit::gst {
namespace {

using namespace std::chrono_literals;

class FaceWatch : public Consumer {
 public:
  struct Settings {
    guint black_after = 5;
    guint frozen_after = 20;
  };

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::black_after,
                   {"black-after", "Black after", "Seconds of a black picture that are a fault; 0 for never"},
                   0, 86400);
    properties.add(
        &Settings::frozen_after,
        {"frozen-after", "Frozen after", "Seconds of an unchanging picture that are a fault; 0 for never"}, 0,
        86400);
    properties.counter("frames", "Frames that have passed");
    properties.counter("lateness",
                       "Milliseconds by which the latest live frame was behind the pipeline's clock");
    properties.counter("black", "1 while the picture is black");
    properties.counter("frozen", "1 while the picture is frozen");
  }

  explicit FaceWatch(Host& host) : Consumer(host) {
    host.expose("frames", frames_);
    host.expose("lateness", lateness_);
    host.expose("black", black_);
    host.expose("frozen", frozen_);
  }

  void configure(const Settings& settings, const Needs& /*downstream*/) { settings_ = settings; }

  void process(Frame& frame) override {
    ++*frames_;
    *lateness_ = std::max(frame.age().value_or(Time{}), Time{}) / 1ms;
    const Time time = clock_.tick(frame.running_time(), frame.interval()).time;
    if (watch_.is_due(time)) {
      const auto [black, frozen] = watch_.observe(frame.stored_pixels(), time);
      report(*black_, black, settings_.black_after, "black");
      report(*frozen_, black > 0s ? 0s : frozen, settings_.frozen_after, "frozen");
    }
  }

  void interrupt(const char* /*reason*/) override {
    watch_ = {};
    *lateness_ = *black_ = *frozen_ = 0;
  }

 private:
  void report(std::atomic<std::uint64_t>& flag, Time lasted, guint limit, const std::string& state) {
    const bool faulty = limit > 0 && lasted >= std::chrono::seconds(limit);
    if ((flag.exchange(faulty ? 1 : 0) > 0) != faulty) {
      post_fault(host().element, faulty ? GST_MESSAGE_WARNING : GST_MESSAGE_INFO,
                 Error((faulty ? "the picture is " : "the picture is no longer ") + state));
    }
  }

  Settings settings_;
  StreamClock clock_;
  PictureWatch watch_;
  Host::OwnCounter frames_ = Host::new_counter();
  Host::OwnCounter lateness_ = Host::new_counter();
  Host::OwnCounter black_ = Host::new_counter();
  Host::OwnCounter frozen_ = Host::new_counter();
};

}  // namespace

const ElementInfo kFaceWatch{"facewatch",     "GstFacekitWatch",
                             "Picture watch", "Warns of a black or frozen picture",
                             Role::kAnalyse,  implemented_by<FaceWatch>()};

}  // namespace facekit::gst
