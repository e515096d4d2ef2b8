#include "base/files.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace facekit {
namespace {

/// Holds back Ctrl-C and its kin, which would leave the temporary file behind.
class Uninterrupted {
 public:
  Uninterrupted() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      sigaddset(&signals, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals, &before_);
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = write(file, bytes.data(), bytes.size());
    if (written < 0) {
      return false;
    }
    bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace

const std::filesystem::path& library_folder() {
  static const auto kFolder = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&write_all), &library);
    return std::filesystem::weakly_canonical(library.dli_fname).parent_path();
  }();
  return kFolder;
}

std::string read_file(const std::filesystem::path& path, std::uintmax_t most_bytes) {
  std::error_code fault;
  const auto size = std::filesystem::file_size(path, fault);
  if (fault) {
    throw Error::of_system({}, Cause::kRead, fault.value());
  }
  if (size > most_bytes) {
    throw Error("it is larger than the limit of " + std::to_string(most_bytes >> 20) + " MiB");
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Error::of_system({}, Cause::kRead);
  }
  return bytes;
}

std::string read_secret(const std::filesystem::path& path) {
  const std::string text = read_file(path, 65536);
  return text.substr(0, text.find_first_of("\r\n"));
}

void require_unused(const std::filesystem::path& path) {
  if (exists(path)) {
    throw Error(in_quotes(path.string()) + " already holds results; name another", Cause::kSettings);
  }
}

void replace_file(const std::filesystem::path& path, std::string_view bytes, Writing writing) {
  const Uninterrupted guard;
  struct stat before{};
  const bool exists = stat(path.c_str(), &before) == 0;
  const std::string target = exists ? canonical(path) : path;
  const std::string temporary = target + "." + std::to_string(gettid()) + ".part";
  unlink(temporary.c_str());  // a killed run with the same id may have left it
  const int file =
      open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, writing.secret ? 0600 : 0666);
  const bool done = file >= 0 && (!exists || fchmod(file, before.st_mode) == 0) && write_all(file, bytes) &&
                    (!writing.synced || fsync(file) == 0) && rename(temporary.c_str(), target.c_str()) == 0;
  const int fault = errno;
  if (file >= 0) {
    close(file);
    unlink(temporary.c_str());
  }
  if (!done) {
    throw Error::of_system("cannot write " + in_quotes(path.string()), Cause::kWrite, fault);
  }
}

}  // namespace facekit
