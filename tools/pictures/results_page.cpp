#include "tools/pictures/results_page.h"

#include <glib.h>

#include <numeric>

#include "base/scoped.h"
#include "base/text.h"
#include "records/report/html.h"
#include "train/choices.h"
#include "train/pictures/picture.h"

namespace facekit::cli {
namespace {

using html::add;
using html::card;
using pugi::xml_node;

xml_node with(xml_node node, std::initializer_list<std::pair<const char*, std::string>> attributes) {
  for (const auto& [name, value] : attributes) {
    node.append_attribute(name) = value.c_str();
  }
  return node;
}

/// A cell is the darker, the larger its share of its row.
void add_confusion(xml_node parent, const Result& result) {
  const Metrics metrics(result.labelling, result.verdicts);
  xml_node row = html::grid(card(parent, "Confusion matrix"), confusion_table(result)).first_child();
  for (const auto& counts : metrics.confusion) {
    const auto total =
        static_cast<double>(std::max<std::size_t>(1, std::reduce(counts.begin(), counts.end())));
    row = row.next_sibling();
    for (xml_node cell = row.first_child(); const std::size_t count : counts) {
      cell = with(cell.next_sibling(),
                  {{"style", "background:rgba(47,111,222," +
                                 fixed(0.6 * static_cast<double>(count) / total, 2) + ")"}});
    }
  }
}

/// The axis is logarithmic where training chose among widely spaced values.
void add_curve(xml_node parent, const Curve& curve) {
  constexpr Box kPlot{56, 10, 230, 120};
  if (curve.at.empty() || curve.at.front() <= 0) {
    return;
  }
  const auto [low, high] = std::ranges::minmax(curve.values);
  const auto share = [](float value, float from, float to) {
    return to > from ? std::clamp((value - from) / (to - from), 0.F, 1.F) : 0.5F;
  };
  const auto warp = [&](float at) { return curve.chosen ? std::log(at) : at; };
  const auto x_of = [&](float at) {
    return fixed(kPlot.x + kPlot.width * share(warp(at), warp(curve.at.front()), warp(curve.at.back())), 1);
  };
  const xml_node svg =
      with(add(card(parent, curve.title), "svg"), {{"viewBox", "0 0 300 165"}, {"font-size", "10"}});
  std::string points;
  for (std::size_t i = 0; i < curve.at.size(); ++i) {
    points += x_of(curve.at[i]) + "," +
              fixed(kPlot.bottom() - kPlot.height * share(curve.values[i], low, high), 1) + " ";
  }
  with(add(svg, "path"), {{"d", "M52 6V134H290"}, {"fill", "none"}, {"stroke", "#c8cfda"}});
  with(add(svg, "polyline"),
       {{"points", points}, {"fill", "none"}, {"stroke", "#2f6fde"}, {"stroke-width", "2"}});
  const auto label = [&](const std::string& text, const std::string& x, float y, const char* anchor) {
    with(add(svg, "text", text), {{"x", x}, {"y", fixed(y, 0)}, {"text-anchor", anchor}});
  };
  const auto tick = [](float at) { return fixed(at, at == std::floor(at) ? 0 : 3); };
  label(fixed(high, 3), "48", kPlot.y + 4, "end");
  label(fixed(low, 3), "48", kPlot.bottom() + 4, "end");
  for (const float end : {curve.at.front(), curve.at.back()}) {
    label(tick(end), x_of(end), 146, "middle");
  }
  label(curve.axis + (curve.chosen ? "; chosen: " + tick(*curve.chosen) : ""), "171", 160, "middle");
  if (curve.chosen) {
    with(add(svg, "path"),
         {{"d", "M" + x_of(*curve.chosen) + " 6V134"}, {"stroke", "#d9482b"}, {"stroke-dasharray", "3"}});
  }
}

/// The leading directions of a projection of `pixels`, as pictures.
void add_eigenfaces(xml_node parent, const Node& view, const Descriptor& descriptor) {
  constexpr std::size_t kMostShown = 16;
  if (!is_picture_like(descriptor) || !view.has("directions")) {
    return;
  }
  const std::size_t count = view["scales"].count();
  const auto weights = view["directions"].signed_bytes(count * descriptor.length);
  const bool principal = view.has("principal") && view["principal"].flag();
  const xml_node section =
      card(parent, (principal ? "Eigenfaces of " : "Leading directions of ") + descriptor.name);
  for (std::size_t i = 0; i < std::min(count, kMostShown); ++i) {
    Plane face(descriptor.chip.size);
    std::ranges::transform(std::span(weights).subspan(i * descriptor.length, descriptor.length), face.row(0),
                           [](std::int8_t weight) { return static_cast<std::uint8_t>(128 + weight); });
    const auto png = encode_png(face);
    const Handle<void, g_free> text(g_base64_encode(png.data(), png.size()));
    with(add(section, "img"),
         {{"src", std::string("data:image/png;base64,") + static_cast<const char*>(text.get())},
          {"alt", "Direction " + std::to_string(i + 1)},
          {"width", "64"},
          {"style", "margin:1px"}});
  }
}

void add_learnt(xml_node cards, const Result& result, const Descriptors& descriptors) {
  const Node& classifier = *result.learnt;
  const Names names = names_for(classifier, result.labelling.labels, descriptors);
  const xml_node section = card(cards, "What training chose");
  for (const auto& line : choices_of(classifier, names)) {
    with(add(section, "div", line), {{"style", "overflow-wrap:anywhere"}});
  }
  for (const Curve& curve : curves_of(classifier["learnt"], names)) {
    add_curve(cards, curve);
  }
  for (const Node& view : classifier["views"].items()) {
    add_eigenfaces(cards, view,
                   *descriptors[view["descriptor"].integer(0, static_cast<int>(descriptors.size()) - 1)]);
  }
}

}  // namespace

std::string as_page(const std::vector<Result>& results, const Descriptors& descriptors,
                    const std::string& note) {
  pugi::xml_document document;
  const xml_node body = html::start_page(document, "Evaluation");
  add(body, "p", note);
  for (const auto same : by_attribute(results)) {
    html::grid(card(body, same[0].labelling.name), summary_table(same));
    for (const Result& result : same) {
      add(body, "h2", result.labelling.name + ": " + result.descriptors + " with " + result.classifier);
      add_confusion(body, result);
      if (result.learnt) {
        add_learnt(add(body, "div", {}, "cards"), result, descriptors);
      }
    }
  }
  return html::page_text(document);
}

}  // namespace facekit::cli
