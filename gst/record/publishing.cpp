#include "gst/record/publishing.h"

#include "base/text.h"
#include "gst/base/bytes.h"
#include "records/json_reader.h"

namespace facekit::gst {

Publishing::Publishing(Host& host) : Recorder(host) {
  host.expose("published", {outbox, &outbox->published});
  host.expose("dropped", {outbox, &outbox->dropped});
  host.expose("waiting", {outbox, &outbox->waiting});
  host.expose("connected", {outbox, &outbox->connected});
}

void Publishing::configure(const PublishingSettings& settings, const Needs& downstream) {
  Recorder::configure(settings, downstream);
  outbox->set_capacity(settings.queue_size);
  if (!std::exchange(configured_, true) && !settings.spool.empty()) {
    outbox->use_spool(settings.spool);
  }
}

void Publishing::write(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) {
  for (auto& line : split(wanted().json(tracks, frame), "\n")) {
    outbox->put({wanted().source_id, std::move(line)});
  }
}

void Publishing::process(Frame& frame) {
  finished_ = false;
  if (frame.stream().is_video()) {
    Recorder::process(frame);
  } else {
    for (auto& line : split(bytes_in(frame.buffer()), "\n")) {
      const RecordHead head = read_head(line);
      if ((wanted().records &
           (head.type == "frame" ? RecorderSettings::kFrames : RecorderSettings::kTracks)) != 0) {
        outbox->put({head.source, std::move(line)});
      }
    }
  }
  pass_on_faults();
}

void Publishing::pass_on_faults() {
  for (const Error& fault : outbox->take_faults()) {
    host().warn(fault);
  }
}

void Publishing::finish() {
  constexpr std::chrono::milliseconds kPatience(2500);
  if (std::exchange(finished_, true)) {
    return;
  }
  const std::size_t lost = outbox->drain(kPatience);
  pass_on_faults();
  FACEKIT_LOG("%" G_GUINT64_FORMAT " records were published, and %" G_GUINT64_FORMAT " dropped",
              guint64{outbox->published}, guint64{outbox->dropped});
  if (lost > 0 || (outbox->published == 0 && outbox->dropped > 0)) {
    throw outbox->latest_fault()
        .value_or(Error("the broker does not answer", Cause::kWrite))
        .within(std::to_string(std::max<std::uint64_t>(lost, outbox->dropped)) +
                " records were not published");
  }
}

}  // namespace facekit::gst
