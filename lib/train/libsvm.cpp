#include "train/libsvm.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "infer/products.h"

namespace facekit {
namespace {

constexpr std::size_t kTuningSamples = 1200;

float deviation(const std::vector<float>& values) {
  return std::sqrt(Matrix(values.size(), 1, values).scatter());
}

/// Sums each decision's support vectors into one weight vector.
Matrix linear_weights(const Matrix& vectors, const Matrix& coefficients, const std::vector<int>& counts) {
  if (counts.size() == 1) {
    return multiply(coefficients, vectors);
  }
  std::vector<std::size_t> starts(counts.size() + 1);
  std::inclusive_scan(counts.begin(), counts.end(), starts.begin() + 1);
  Matrix weights(counts.size() * (counts.size() - 1) / 2, vectors.columns);
  const auto add = [&](std::size_t pair, std::size_t run, std::size_t row) {
    for (std::size_t v = starts[run]; v < starts[run + 1]; ++v) {
      std::ranges::transform(
          weights[pair], vectors[v], weights[pair].begin(),
          [share = coefficients[row][v]](float sum, float value) { return sum + share * value; });
    }
  };
  for (std::size_t i = 0, pair = 0; i < counts.size(); ++i) {
    for (std::size_t j = i + 1; j < counts.size(); ++j, ++pair) {
      add(pair, i, j - 1);
      add(pair, j, i);
    }
  }
  return weights;
}

}  // namespace

std::vector<svm_node> Libsvm::nodes(std::span<const float> x) {
  std::vector<svm_node> result(x.size() + 1, {-1, 0});
  std::ranges::transform(x, result.begin(),
                         [index = 0](float value) mutable { return svm_node{++index, value}; });
  return result;
}

Libsvm::Libsvm(const Problem& problem, const SvmSettings& settings)
    : length_(problem.views[0].columns), cost_(settings.cost) {
  [[maybe_unused]] static const bool kSilent = (svm_set_print_string_function([](const char*) {}), true);
  std::vector<svm_node*> rows;
  std::vector<double> targets;
  std::vector<int> weighted;
  std::vector<double> weights;
  const auto shares = problem.weights();
  for (std::size_t i = 0; i < problem.size(); ++i) {
    rows.push_back(samples_.emplace_back(nodes(problem.views[0][i])).data());
    targets.push_back(settings.regression ? problem.values[i] : static_cast<float>(problem.labels[i]));
    if (!settings.regression && std::ranges::find(weighted, problem.labels[i]) == weighted.end()) {
      weighted.push_back(problem.labels[i]);
      weights.push_back(shares[i] * static_cast<double>(problem.size()));
    }
  }
  // Regression's cost and tolerances are in the unit of its values.
  const double unit = settings.regression ? std::max(deviation(problem.values), 1e-9F) : 1;
  svm_parameter parameters{};
  parameters.svm_type = settings.regression ? EPSILON_SVR : C_SVC;
  parameters.kernel_type = settings.gamma == 0 ? LINEAR : RBF;
  parameters.gamma = settings.gamma;
  parameters.cache_size = 200;
  parameters.eps = 1e-2 * unit;
  parameters.C = settings.cost * unit;
  parameters.nr_weight = static_cast<int>(weights.size());
  parameters.weight_label = weighted.data();
  parameters.weight = weights.data();
  parameters.p = 0.1 * unit;
  parameters.shrinking = 1;
  const svm_problem samples{static_cast<int>(rows.size()), targets.data(), rows.data()};
  model_.reset(svm_train(&samples, &parameters),
               [](svm_model* model) { svm_free_and_destroy_model(&model); });
}

NodeBuilder Libsvm::builder() const {
  const svm_model& model = *model_;
  const bool regression = model.label == nullptr;
  const std::size_t classes = model.nr_class;
  Matrix vectors(model.l, length_);
  Matrix coefficients(classes - 1, model.l);
  for (std::size_t v = 0; v < vectors.rows; ++v) {
    std::ranges::transform(std::span(model.SV[v], length_), vectors[v].begin(), &svm_node::value);
    for (std::size_t row = 0; row < coefficients.rows; ++row) {
      coefficients[row][v] = static_cast<float>(model.sv_coef[row][v]);
    }
  }
  std::vector<float> offsets(classes * (classes - 1) / 2);
  std::transform(model.rho, model.rho + offsets.size(), offsets.begin(), std::negate());
  const auto counts = regression ? std::vector{model.l} : std::vector(model.nSV, model.nSV + classes);
  NodeBuilder builder = NodeBuilder::object(
      {{"gamma", model.param.gamma},
       {"cost", cost_},
       {"labels", NodeBuilder::list(std::vector(model.label, model.label + (regression ? 0 : classes)))},
       {"offsets", offsets}});
  return model.param.kernel_type == LINEAR
             ? builder.set("weights", linear_weights(vectors, coefficients, counts).values)
             : builder.set("counts", NodeBuilder::list(counts))
                   .set("vectors", vectors.values)
                   .set("coefficients", coefficients.values);
}

Svm fit_svm(const Problem& problem, const SvmSettings& settings) {
  return {Libsvm(problem, settings).builder().node(), problem.views[0].columns, problem.classes};
}

SvmSettings usual_svm(const Problem& problem, Kernel kernel, bool regression) {
  const float scatter = std::max(problem.views[0].scatter(), 1e-12F);
  return kernel == Kernel::kLinear ? SvmSettings{0, 3 / scatter, regression}
                                   : SvmSettings{0.5F / scatter, 1, regression};
}

float svm_merit(const Problem& problem, const SvmSettings& settings) {
  return two_fold(problem, kTuningSamples, [&](const Problem& train, const Problem& test) {
    const Svm machine = fit_svm(train, settings);
    if (!settings.regression) {
      return accuracy(score_all([&](const Views& views) { return machine.scores(views[0]); }, test), test);
    }
    float error = 0;
    for (std::size_t i = 0; i < test.size(); ++i) {
      error += std::abs(machine.decisions(test.views[0][i])[0] - test.values[i]);
    }
    return -error / static_cast<float>(test.size());
  });
}

SvmSettings tuned_svm(const Problem& problem, Kernel kernel, bool regression, std::size_t index) {
  const SvmSettings usual = usual_svm(problem, kernel, regression);
  // Factors of gamma and cost. The first wins a tie.
  using Factors = std::vector<std::pair<float, float>>;
  const Factors factors = kernel == Kernel::kLinear
                              ? Factors{{0, 1}, {0, 0.1F}, {0, 10}}
                              : Factors{{1, 1}, {0.25F, 1}, {3, 1}, {1, 10}, {0.25F, 10}, {3, 10}};
  const auto gamma = kernel == Kernel::kLinear ? std::nullopt : problem.tuning.gamma(index);
  std::vector<SvmSettings> candidates;
  for (const auto& [of_gamma, of_cost] : factors) {
    const SvmSettings candidate{gamma.value_or(usual.gamma * of_gamma),
                                problem.tuning.number("C", index).value_or(usual.cost * of_cost), regression};
    if (std::ranges::count(candidates, candidate) == 0) {
      candidates.push_back(candidate);
    }
  }
  std::vector<float> merits(candidates.size());
  if (candidates.size() > 1) {
    parallel_for(candidates.size(),
                 [&](std::size_t i, std::size_t) { merits[i] = svm_merit(problem, candidates[i]); });
  }
  return candidates[std::ranges::max_element(merits) - merits.begin()];
}

}  // namespace facekit
