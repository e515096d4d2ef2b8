#include "records/report/html.h"

#include "records/xml.h"

namespace facekit::html {
namespace {

constexpr const char* kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #f4f6f9; max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin: 0 } h2 { font-size: 1rem; margin: 0 0 .7rem } p, small, .time span { color: #566173 }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(19rem, 1fr)); gap: 1rem; margin: 1rem 0 }
section { background: #fff; border-radius: .6rem; padding: 1rem 1.2rem; box-shadow: 0 1px 2px #0002 }
section b { display: block; font-size: 1.9rem; line-height: 1.2 }
table { width: 100%; border-collapse: collapse } td { padding: .15rem 0 }
td:first-child { width: 34%; overflow-wrap: anywhere } td:last-child { width: 27%; text-align: right; white-space: nowrap }
td div, .time div div { background: #2f6fde; border-radius: 2px } td div { height: .8rem }
.time { display: flex; gap: 2px; height: 11rem; margin: 1.4rem 0 1.6rem; border-bottom: 1px solid #c8cfda }
.time div:not(.bar) { flex: 1; display: flex; flex-direction: column; justify-content: end; position: relative; min-width: 0 }
.time span { position: absolute; top: 100%; font-size: .78rem; white-space: nowrap }
.time small { text-align: center; font-size: .7rem } .bar { flex: none }
.out { background: repeating-linear-gradient(135deg, #f3c9c4 0 3px, #fff 3px 7px) }
body > section { margin: 1rem 0; overflow-x: auto } th { font-weight: 600; padding: .15rem .4rem }
.grid td, .grid th { width: auto; text-align: right; padding: .15rem .4rem } .grid tr { border-bottom: 1px solid #e6eaf0 }
.grid :is(td, th):first-child { text-align: left }
)";

}  // namespace

xml_node start_page(pugi::xml_document& document, const std::string& title) {
  xml_node html = document.append_child("html");
  html.append_attribute("lang") = "en";
  const xml_node head = add(html, "head");
  add(head, "title", title);
  add(head, "style").text() = kStyle;
  const xml_node body = add(html, "body");
  add(body, "h1", title);
  return body;
}

std::string page_text(const pugi::xml_document& document) {
  return R"(<!DOCTYPE html><meta charset="utf-8"><meta name="viewport" content="width=device-width">)" +
         serialised(document, pugi::format_no_declaration | pugi::format_no_empty_element_tags) + "\n";
}

xml_node add(xml_node parent, const char* tag, const std::string& text, const char* style_class) {
  xml_node node = parent.append_child(tag);
  if (!text.empty()) {
    node.text() = xml_text(text).c_str();
  }
  if (style_class != nullptr) {
    node.append_attribute("class") = style_class;
  }
  return node;
}

xml_node card(xml_node parent, const std::string& heading) {
  const xml_node section = add(parent, "section");
  add(section, "h2", heading);
  return section;
}

xml_node grid(xml_node section, const std::vector<std::vector<std::string>>& rows) {
  const xml_node table = add(section, "table", {}, "grid");
  for (const auto& cells : rows) {
    const xml_node row = add(table, "tr");
    for (const std::string& text : cells) {
      add(row, &cells == rows.data() ? "th" : "td", text);
    }
  }
  return table;
}

}  // namespace facekit::html
