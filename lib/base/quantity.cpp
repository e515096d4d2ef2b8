#include "base/quantity.h"

#include <algorithm>

#include "base/text.h"

namespace facekit {

std::optional<Quantity> Quantity::parse(std::string_view text) {
  constexpr float kOpenRange = 10;  // the width taken for "70+"
  std::string plain = lowered(text);
  std::ranges::replace(plain, ',', '.');
  if (const auto number = parse_number(plain)) {
    return Quantity{*number, *number};
  }
  const auto numbers = split(plain, "abcdefghijklmnopqrstuvwxyz+-<>= \u2013");
  const std::string words = joined(split(plain, "0123456789. "), "");
  const auto first = numbers.empty() ? std::nullopt : parse_number(numbers.front());
  const auto last = numbers.empty() ? std::nullopt : parse_number(numbers.back());
  const auto says = [&](std::initializer_list<std::string_view> forms) {
    return std::ranges::count(forms, words) > 0;
  };
  if (first && last && numbers.size() == 2 && *first <= *last && says({"-", "\u2013", "to"})) {
    return Quantity{*first, *last + 1};
  }
  if (first && numbers.size() == 1 && says({"+", ">", ">=", "over", "morethan"})) {
    return Quantity{*first, *first + kOpenRange, true};
  }
  return first && numbers.size() == 1 && says({"<", "under", "lessthan"}) ? std::optional(Quantity{0, *first})
                                                                          : std::nullopt;
}

}  // namespace facekit
