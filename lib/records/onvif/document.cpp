#include "records/onvif/document.h"

#include <map>

#include "base/quantity.h"
#include "base/text.h"
#include "records/xml.h"

namespace facekit {
namespace {

using pugi::xml_node;

void set_number(xml_node node, const char* name, float value, int decimals = 4) {
  node.append_attribute(name) = fixed(value, decimals).c_str();
}

const Attribute* attribute_of(const Face& face, std::string_view name) {
  const auto found = std::ranges::find(face.attributes, name, &Attribute::name);
  return found != face.attributes.end() ? &*found : nullptr;
}

std::string label_of(const Face& face, std::string_view name) {
  const Attribute* attribute = attribute_of(face, name);
  return attribute != nullptr ? lowered(attribute->label) : "";
}

/// The child of that name, which is made at its first use.
xml_node child(xml_node parent, const char* name) {
  const xml_node found = parent.child(name);
  return found.empty() ? parent.append_child(name) : found;
}

void write_flag(xml_node face, std::initializer_list<const char*> path, const std::string& label) {
  if (label == "yes" || label == "no") {
    std::ranges::for_each(path, [&](const char* name) { face = child(face, name); });
    face.text() = label == "yes";
  }
}

void write_age(xml_node node, const Attribute& age) {
  constexpr float kOldest = 100;
  const auto range =
      Quantity::parse(age.label).value_or(Quantity{age.value.value_or(0), age.value.value_or(0)});
  node.append_child("tt:Min").text() = static_cast<int>(range.low);
  node.append_child("tt:Max").text() =
      static_cast<int>(age.label.ends_with('+') ? kOldest : std::max(range.low, range.high - 1));
}

const char* expression_of(const Face& face) {
  static const std::map<std::string, const char*> kNearest{
      {"neutral", "Natural"}, {"happiness", "Smile"}, {"surprise", "RaisedEyebrows"},
      {"sadness", "Frown"},   {"anger", "Frown"},     {"disgust", "Squint"}};
  const std::string label = label_of(face, "expression");
  if (label_of(face, "smile") == "yes") {
    return "Smile";
  }
  const char* otherwise = label.empty() ? nullptr : "Other";
  return kNearest.contains(label) ? kNearest.at(label) : otherwise;
}

/// In the schema's order.
void write_face(xml_node node, const Face& face) {
  if (const Attribute* age = attribute_of(face, "age")) {
    write_age(node.append_child("fc:Age"), *age);
  }
  if (const std::string gender = label_of(face, "gender"); gender == "female" || gender == "male") {
    node.append_child("fc:Gender").text() = gender == "male" ? "Male" : "Female";
  }
  write_flag(node, {"fc:FacialHair", "fc:Mustache"}, label_of(face, "moustache"));
  write_flag(node, {"fc:FacialHair", "fc:Beard"}, label_of(face, "beard"));
  if (const char* expression = expression_of(face)) {
    node.append_child("fc:Expression").text() = expression;
  }
  if (face.pose) {
    const xml_node angles = node.append_child("fc:PoseAngle").append_child("fc:PoseAngles");
    set_number(angles, "roll", face.pose->roll, 0);
    set_number(angles, "pitch", face.pose->pitch, 0);
    set_number(angles, "yaw", face.pose->yaw, 0);
  }
  write_flag(node, {"fc:Accessory", "fc:Opticals", "fc:Wear"}, label_of(face, "glasses"));
}

void write_object(xml_node object, const Face& face, Size size) {
  // ONVIF's frame runs from -1 to 1, with y upwards.
  const Affine to_onvif = Affine::onto(size, {-1, 1, 2, -2});
  const Box box = to_onvif(face.box);
  object.append_attribute("ObjectId") = face.id;
  xml_node appearance = object.append_child("tt:Appearance");
  xml_node shape = appearance.append_child("tt:Shape");
  const xml_node bounds = shape.append_child("tt:BoundingBox");
  set_number(bounds, "left", box.x);
  set_number(bounds, "top", box.bottom());
  set_number(bounds, "right", box.right());
  set_number(bounds, "bottom", box.y);
  const xml_node centre = shape.append_child("tt:CenterOfGravity");
  set_number(centre, "x", box.centre().x);
  set_number(centre, "y", box.centre().y);
  const xml_node type = appearance.append_child("tt:Class").append_child("tt:Type");
  set_number(type, "Likelihood", face.score, 2);
  type.text() = "HumanFace";
  write_face(appearance.append_child("tt:HumanFace"), face);
}

}  // namespace

std::string onvif_document(const FrameRecord& record, const std::vector<FaceId>& ended,
                           const std::string& source) {
  pugi::xml_document document;
  xml_node root = document.append_child("tt:MetadataStream");
  root.append_attribute("xmlns:tt") = "http://www.onvif.org/ver10/schema";
  root.append_attribute("xmlns:fc") = "http://www.onvif.org/ver20/analytics/humanface";
  xml_node frame = root.append_child("tt:VideoAnalytics").append_child("tt:Frame");
  frame.append_attribute("UtcTime") = iso_time(record.stamp.utc.value_or(UtcTime())).c_str();
  if (!source.empty()) {
    frame.append_attribute("Source") = xml_text(source).c_str();
  }
  for (const Face& face : record.faces) {
    write_object(frame.append_child("tt:Object"), face, record.stamp.size);
  }
  for (const FaceId id : ended) {
    child(frame, "tt:ObjectTree").append_child("tt:Delete").append_attribute("ObjectId") = id;
  }
  return serialised(document, 0);
}

}  // namespace facekit
