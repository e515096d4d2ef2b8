#include "vision/track/assignment.h"

#include <map>
#include <queue>
#include <utility>

namespace facekit {

// Each row is added by the cheapest chain of displacements (Jonker and Volgenant 1987). Taking nothing is a
// column too, which only that row is offered.
std::vector<std::optional<std::size_t>> assign(const std::vector<std::vector<Offer>>& rows,
                                               std::size_t columns) {
  struct Step {
    float cost;
    std::size_t row;
    Offer offer;

    bool operator<(const Step& other) const { return cost > other.cost; }
  };
  std::vector<float> prices(columns + rows.size());
  std::vector<std::optional<std::size_t>> owners(prices.size());
  std::vector<Offer> taken(rows.size());
  for (std::size_t newcomer = 0; newcomer < rows.size(); ++newcomer) {
    std::priority_queue<Step> frontier;
    std::map<std::size_t, Step> reached;
    const auto offer_to = [&](std::size_t row, float cost) {
      frontier.push({cost + prices[columns + row], row, {columns + row, 0}});
      for (const Offer& offer : rows[row]) {
        frontier.push({cost - offer.gain + prices[offer.column], row, offer});
      }
    };
    offer_to(newcomer, 0);
    while (owners[frontier.top().offer.column]) {
      const Step step = frontier.top();
      frontier.pop();
      if (const std::size_t column = step.offer.column; reached.emplace(column, step).second) {
        offer_to(*owners[column], step.cost + taken[*owners[column]].gain - prices[column]);
      }
    }
    Step step = frontier.top();
    for (const auto& [column, passed] : reached) {
      prices[column] += step.cost - passed.cost;
    }
    while (true) {
      owners[step.offer.column] = step.row;
      const Offer given_up = std::exchange(taken[step.row], step.offer);
      if (step.row == newcomer) {
        break;
      }
      step = reached.at(given_up.column);
    }
  }
  std::vector<std::optional<std::size_t>> result(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (taken[row].column < columns) {
      result[row] = taken[row].column;
    }
  }
  return result;
}

}  // namespace facekit
