#include "vision/classify/svm.h"

#include "base/math/probability.h"
#include "vision/classify/scorer.h"

namespace facekit {

Svm::Svm(const Node& settings, std::size_t length, std::size_t classes)
    : classes_(classes), starts_{0}, gamma_(settings["gamma"].number(0)) {
  for (const Node& label : settings["labels"].items(0, classes)) {
    labels_.push_back(label.integer(0, static_cast<int>(classes) - 1));
  }
  const std::size_t seen = labels_.size();
  offsets_ = settings["offsets"].floats(seen == 0 ? 1 : seen * (seen - 1) / 2);
  if (gamma_ == 0) {
    coefficients_ = {offsets_.size(), length, settings["weights"].floats(offsets_.size() * length)};
    return;
  }
  const std::size_t runs = std::max<std::size_t>(seen, 1);
  for (const Node& count : settings["counts"].items(runs, runs)) {
    starts_.push_back(starts_.back() + count.integer(0, 1 << 24));
  }
  const std::size_t count = starts_.back();
  const std::size_t rows = seen == 0 ? 1 : seen - 1;
  vectors_ = Points({count, length, settings["vectors"].floats(count * length)});
  coefficients_ = {rows, count, settings["coefficients"].floats(rows * count)};
}

std::vector<float> Svm::decisions(std::span<const float> x) const {
  std::vector<float> result = offsets_;
  if (gamma_ == 0) {
    for (std::size_t i = 0; i < result.size(); ++i) {
      result[i] += dot(coefficients_[i], x);
    }
    return result;
  }
  thread_local std::vector<float> kernel;
  vectors_.similarities(x, gamma_, kernel);
  const auto part = [&](std::size_t run, std::size_t row) {
    return dot(std::span(kernel).subspan(starts_[run], starts_[run + 1] - starts_[run]),
               coefficients_[row].subspan(starts_[run]));
  };
  if (labels_.empty()) {
    result[0] += part(0, 0);
  }
  auto next = result.begin();
  for (std::size_t i = 0; i < labels_.size(); ++i) {
    for (std::size_t j = i + 1; j < labels_.size(); ++j) {
      *next++ += part(i, j - 1) + part(j, i);
    }
  }
  return result;
}

std::vector<float> Svm::scores(std::span<const float> x) const {
  std::vector<float> result(classes_, kUnseenScore);
  for (const int label : labels_) {
    result[label] = 0;
  }
  const auto pairs = decisions(x);
  auto next = pairs.begin();
  for (std::size_t i = 0; i < labels_.size(); ++i) {
    for (std::size_t j = i + 1; j < labels_.size(); ++j, ++next) {
      const float wins = log_sigmoid(2 * *next);
      result[labels_[i]] += wins;
      result[labels_[j]] += wins - 2 * *next;
    }
  }
  return result;
}

float Svm::margin(std::span<const float> x) const {
  const auto both = scores(x);
  return std::clamp((both[1] - both[0]) / 2, -20.F, 20.F);
}

Scorer read_svm(const Node& settings, const Shape& shape) {
  return [machine = Svm(settings, shape.length(), shape.classes)](const Views& views) {
    return machine.scores(joined(views));
  };
}

Scorer read_svr(const Node& settings, const Shape& shape) {
  return [machine = Svm(settings, shape.length(), 0)](const Views& views) {
    return machine.decisions(joined(views));
  };
}

}  // namespace facekit
