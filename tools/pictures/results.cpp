#include "tools/pictures/results.h"

#include "base/text.h"
#include "records/json_writer.h"

namespace facekit::cli {
namespace {

std::map<std::string, Metrics> parts_of(const Result& result) {
  std::map<std::string, std::vector<Verdict>> parts;
  for (std::size_t i = 0; i < result.by.size(); ++i) {
    parts[result.by[i]].push_back(result.verdicts[i]);
  }
  std::map<std::string, Metrics> metrics;
  for (const auto& [name, verdicts] : parts) {
    metrics.try_emplace(name, result.labelling, verdicts);
  }
  return metrics;
}

Table without_empty_columns(Table table) {
  Rows filled = first_rows(table[0].size());
  std::erase_if(filled, [&](std::size_t c) {
    return std::all_of(table.begin() + 1, table.end(), [&](const auto& row) { return row[c].empty(); });
  });
  std::ranges::for_each(table, [&](auto& row) { row = pick(row, filled); });
  return table;
}

void write_metrics(JsonWriter& json, const Metrics& metrics) {
  json.key("faces").integer(static_cast<std::int64_t>(metrics.faces));
  json.key("recognition_rate").number(metrics.recognition_rate, 2).key("map").number(metrics.map, 2);
  if (metrics.utmvp) {
    json.key("utmvp").number(*metrics.utmvp, 3);
  }
  if (metrics.mean_error) {
    json.key("mean_error").number(*metrics.mean_error, 4);
  }
  if (metrics.false_accepts) {
    json.key("false_accepts").number(*metrics.false_accepts, 2);
  }
  json.key("confusion").open('[');
  for (const auto& row : metrics.confusion) {
    json.open('[');
    std::ranges::for_each(row, [&](std::size_t count) { json.integer(static_cast<std::int64_t>(count)); });
    json.close(']');
  }
  json.close(']');
}

void write_result(JsonWriter& json, const Result& result) {
  json.open('{').key("attribute").text(result.labelling.name).key("descriptors").text(result.descriptors);
  json.key("classifier").text(result.classifier).key("labels").open('[');
  std::ranges::for_each(result.labelling.labels, [&](const std::string& label) { json.text(label); });
  write_metrics(json.close(']'), {result.labelling, result.verdicts});
  if (!result.by.empty()) {
    json.key("by").open('{');
    for (const auto& [name, metrics] : parts_of(result)) {
      write_metrics(json.user_key(name).open('{'), metrics);
      json.close('}');
    }
    json.close('}');
  }
  json.close('}');
}

}  // namespace

Table summary_table(std::span<const Result> results) {
  Table table{{"descriptors", "classifier", "part", "faces", "right %", "MAP %", "UTMVP", "mean error",
               "false accepts %"}};
  const auto add = [&](const Result& result, const std::string& part, const Metrics& metrics) {
    const auto optional = [](std::optional<double> value) { return value ? fixed(*value, 2) : ""; };
    table.push_back({result.descriptors, result.classifier, part, std::to_string(metrics.faces),
                     fixed(metrics.recognition_rate, 1), fixed(metrics.map, 1), optional(metrics.utmvp),
                     optional(metrics.mean_error), optional(metrics.false_accepts)});
  };
  for (const Result& result : results) {
    add(result, "", {result.labelling, result.verdicts});
    for (const auto& [name, metrics] : parts_of(result)) {
      add(result, name.empty() ? "(none)" : name, metrics);
    }
  }
  return without_empty_columns(table);
}

Table confusion_table(const Result& result) {
  const auto& labels = result.labelling.labels;
  const Metrics metrics(result.labelling, result.verdicts);
  Table table{{"true \\ given"}};
  table[0].insert(table[0].end(), labels.begin(), labels.end());
  for (std::size_t truth = 0; truth < labels.size(); ++truth) {
    auto& row = table.emplace_back(1, labels[truth]);
    std::ranges::transform(metrics.confusion[truth], std::back_inserter(row),
                           [](std::size_t count) { return std::to_string(count); });
  }
  return table;
}

std::string aligned(const Table& table) {
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table) {
    std::ranges::transform(widths, row, widths.begin(), [](std::size_t width, const std::string& cell) {
      return std::max(width, cell.size() + 2);
    });
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t c = 0; c < widths.size(); ++c) {
      text += row[c] + std::string(widths[c] - row[c].size(), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text + '\n';
}

std::vector<std::span<const Result>> by_attribute(const std::vector<Result>& results) {
  std::vector<std::span<const Result>> runs;
  for (auto first = results.begin(); first != results.end(); first += std::ssize(runs.back())) {
    runs.emplace_back(first, std::find_if(first, results.end(), [&](const Result& result) {
                        return result.labelling.name != first->labelling.name;
                      }));
  }
  return runs;
}

std::string as_text(const std::vector<Result>& results) {
  std::string text;
  for (const auto same : by_attribute(results)) {
    const Result& best = *std::ranges::max_element(same, {}, [](const Result& result) {
      return Metrics(result.labelling, result.verdicts).recognition_rate;
    });
    text += best.labelling.name + "\n" + aligned(summary_table(same)) + "Confusion of " + best.descriptors +
            " with " + best.classifier + "\n" + aligned(confusion_table(best));
  }
  return text;
}

std::string as_json(const std::vector<Result>& results, const Dataset& dataset) {
  std::string text;
  JsonWriter json(text);
  json.open('{').key("results").open('[');
  std::ranges::for_each(results, [&](const Result& result) { write_result(json, result); });
  json.close(']').key("left_out").open('[');
  for (const auto& [file, reason] : dataset.omissions()) {
    json.open('{').key("file").text(file).key("reason").text(reason).close('}');
  }
  json.close(']').close('}');
  return text + '\n';
}

}  // namespace facekit::cli
