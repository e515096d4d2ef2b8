#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

// A page in one file, with no script. Whatever text is added stays text.
namespace facekit::html {

using pugi::xml_node;

/// Gives an empty document its head and heading, and returns its body.
xml_node start_page(pugi::xml_document& document, const std::string& title);
std::string page_text(const pugi::xml_document& document);

xml_node add(xml_node parent, const char* tag, const std::string& text = {},
             const char* style_class = nullptr);
xml_node card(xml_node parent, const std::string& heading);
/// The first row is the heading. Returns the table.
xml_node grid(xml_node section, const std::vector<std::vector<std::string>>& rows);

}  // namespace facekit::html
