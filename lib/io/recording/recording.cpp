#include "io/recording/recording.h"

#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "io/recording/sound.h"
#include "io/recording/take.h"
#include "records/fragment.h"

namespace facekit {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::size_t kMostEarly = 500;  ///< packets or records that may come before the first frame

}  // namespace

bool RecordingSettings::single() const {
  const std::string ending = lowered(location.extension().string());
  return fragment == Time{} || ending == ".mp4" || ending == ".mkv";
}

Recording::Recording(RecordingSettings settings) : settings_(std::move(settings)), silent_(!settings_.sound) {
  if (settings_.location.empty()) {
    throw Error("set location to a folder, or to an .mp4 or .mkv file", Cause::kSettings);
  }
  if (single()) {
    require_unused(settings_.location);
  }
  const fs::path folder = single() ? absolute(settings_.location).parent_path() : settings_.location;
  // A full disk may get room again.
  if (std::error_code fault; !create_directories(folder, fault) && fault && fault.value() != ENOSPC) {
    throw Error::of_system("cannot make the folder " + in_quotes(folder.string()), Cause::kWrite,
                           fault.value());
  }
}

Recording::~Recording() {
  try {
    attempt([&] { finish_take(); });
  } catch (const std::exception& error) {
    FACEKIT_LOG("the file's index is missing: %s", error.what());
  }
}

void Recording::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error&) {
    counts->lost += take_ ? take_->frames() - counted_ : 1;
    take_.reset();
    previous_.reset();
    counts->failing = 1;
    throw;
  }
  if (take_ && take_->safe_frames() > counted_) {
    counts->frames += take_->safe_frames() - std::exchange(counted_, take_->safe_frames());
    counts->failing = 0;
  }
  if (take_ && unannounced_ && counts->failing == 0) {
    unannounced_ = false;
    begin_sidecar(take_->path(), take_->start());
  }
}

void Recording::begin_sidecar(const fs::path& video, Time start) {
  if (records_) {
    sidecar_start_ = start;
    try {
      sidecars_.begin_fragment(video, start);
    } catch (const Error& error) {
      FACEKIT_LOG("%s", error.what());  // the next record reports it
    }
  }
}

void Recording::finish_previous() {
  if (const auto previous = std::move(previous_)) {
    previous->finish();
  }
}

void Recording::retire_take() {
  finish_previous();
  if (take_) {
    take_->flush(true);
    counts->frames += take_->frames() - counted_;
    previous_ = std::move(take_);
  }
}

void Recording::finish_take() {
  if (const auto sound = std::move(sound_)) {
    for (Packet& packet : sound->drain()) {
      place_sound(sound->output(), std::move(packet));
    }
  }
  early_sound_.clear();
  retire_take();
  finish_previous();
}

void Recording::place_sound(const TrackFormat& format, Packet packet) {
  if (previous_ && (!take_ || packet.pts < take_->start())) {
    previous_->add_sound(format, std::move(packet));
  } else if (take_) {
    outgrown_ = !take_->add_sound(format, std::move(packet));
  } else if (early_sound_.push_back(std::move(packet)); early_sound_.size() > kMostEarly) {
    early_sound_.pop_front();
  }
}

fs::path Recording::new_name() {
  if (fs::path name = settings_.location; single()) {
    return ++files_ == 1 ? name
                         : name.replace_filename(name.stem().string() + "-" + std::to_string(files_) +
                                                 name.extension().string());
  }
  std::error_code fault;
  create_directories(settings_.location, fault);
  for (UtcTime time = std::chrono::system_clock::now(); true; time += 1ms) {
    const std::string stem = settings_.location / time_in_name(time);
    if (!fs::exists(stem + ".jsonl", fault) && !fs::exists(stem + ".mp4", fault)) {
      return stem + ".mp4";
    }
  }
}

void Recording::open_take(const TrackFormat& format, const Packet& key_frame) {
  retire_take();
  const fs::path name = new_name();
  const Time wait_for_sound = silent_ ? 0s : single() ? 3000ms : 800ms;
  take_ = std::make_unique<Take>(name, Take::Contents{format, records_ && single(), single(), wait_for_sound},
                                 key_frame);
  FACEKIT_LOG("writing '%s'", name.c_str());
  counted_ = 0;
  outgrown_ = false;
  unannounced_ = !single();
  for (const auto& [time, render] : std::exchange(early_records_, {})) {
    take_->add_text(time, render(take_->start()));
  }
  for (Packet& packet : std::exchange(early_sound_, {})) {
    take_->add_sound(sound_->output(), std::move(packet));
  }
}

void Recording::add_video(const TrackFormat& format, Packet packet) {
  const std::scoped_lock lock(mutex_);
  const bool fits = take_ && (single() ? take_->video().codec == format.codec : take_->video() == format);
  const bool due =
      take_ && !single() && (outgrown_ || packet.pts - take_->start() >= settings_.fragment - 1ms);
  const bool opens = packet.key && (!fits || due) && !(single() && counts->failing > 0);
  if (!opens && !take_) {
    counts->lost += counts->failing;
    return;
  }
  attempt([&] {
    if (opens) {
      open_take(format, packet);
    }
    if (silent_ || packet.pts - take_->start() > 1s) {
      finish_previous();
    }
    video_end_ = counts->failing == 0 ? packet.pts : video_end_;
    take_->add_video(std::move(packet));
  });
}

void Recording::add_sound(const TrackFormat& format, Packet packet) {
  const std::scoped_lock lock(mutex_);
  if (!sound_ || sound_->input() != format) {
    early_sound_.clear();
    sound_ = std::make_unique<SoundConverter>(format);
  }
  silent_ = false;
  for (Packet& converted : sound_->convert(std::move(packet))) {
    attempt([&] { place_sound(sound_->output(), std::move(converted)); });
  }
}

void Recording::expect_no_sound() {
  const std::scoped_lock lock(mutex_);
  silent_ = true;
  if (take_) {
    take_->expect_no_sound();
  }
}

void Recording::expect_records() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(records_, true) && take_ && !single()) {
    begin_sidecar(take_->path(), take_->start());
  }
}

void Recording::add_records(Time time, Sidecars::Render render) {
  std::unique_lock lock(mutex_);
  if (single()) {
    return attempt([&] {
      if (take_) {
        take_->add_text(time, render(take_->start()));
      } else if (files_ == 0 && early_records_.size() < kMostEarly) {
        early_records_.emplace_back(time, std::move(render));
      }
    });
  }
  // Another stream of the camera may be analysed while this one is away, or the disk may refuse video alone.
  if (!sidecar_start_ ||
      (!take_ && (time > video_end_ + 1s || time - *sidecar_start_ >= settings_.fragment + 5s))) {
    video_end_ = Time::max() - 1s;
    begin_sidecar(new_name(), time);
  }
  lock.unlock();
  sidecars_.write(time, std::move(render));
}

void Recording::pause() {
  const std::scoped_lock lock(mutex_);
  attempt([&] { single() && take_ ? take_->flush(false) : finish_take(); });
}

void Recording::end() {
  const std::scoped_lock lock(mutex_);
  attempt([&] { single() && records_&& take_ ? take_->flush(true) : finish_take(); });
}

}  // namespace facekit
