#include "monitor/check/episodes.h"

#include <algorithm>

namespace interlock {
namespace {

// Just above a half, so that rounding does not turn a missing reading into an episode.
constexpr double kMoreLikelyThanNot = 0.5 + 1e-9;
// The weight of a corrected reading, and the share below which a state needed more corrections than others.
constexpr double kCorrection = 1e-12;
constexpr double kNegligible = 1e-6;

std::vector<Share> survivors(const Automaton& automaton, const Belief& belief) {
  std::vector<Share> shares(belief.shares().begin(), belief.shares().end());
  std::erase_if(shares, [&](const Share& share) { return automaton.verdict(share.state) == Verdict::violated; });
  return shares;
}

// Where the nearest readings that break nothing lead from the state. If there are none, the initial state.
Belief corrected_step(const Filter& filter, State from, Evidence evidence) {
  std::vector<double> weights;
  for (std::size_t variable = 0; variable < evidence.variables(); ++variable) {
    weights.assign(evidence.weights(variable).begin(), evidence.weights(variable).end());
    for (double& weight : weights) weight += kCorrection;
    evidence.set_distribution(variable, weights);
  }
  Belief belief(from);
  filter.advance(belief, evidence);
  std::vector<Share> shares = survivors(filter.automaton(), belief);
  if (shares.empty()) return Belief();
  const Wide least = std::ranges::max(shares, std::less(), &Share::mass).mass * Wide(kNegligible);
  std::erase_if(shares, [&](const Share& share) { return share.mass < least; });
  return Belief(std::move(shares));
}

}  // namespace

void EpisodeFinder::advance(const Filter& filter, const Evidence& evidence) {
  const std::uint64_t step = steps_++;
  const State before = belief_.likeliest();
  filter.advance(belief_, evidence);
  Wide broken;
  for (const auto& [state, mass] : belief_.shares()) {
    if (filter.automaton().verdict(state) == Verdict::violated) broken += mass;
  }
  if (broken.is_zero()) return;

  std::vector<Share> shares = survivors(filter.automaton(), belief_);
  if (broken.to_double() > kMoreLikelyThanNot) {
    if (episodes_.empty() || episodes_.back().end + 1 < step) episodes_.push_back({.start = step});
    episodes_.back().end = step;
    const Belief corrected = corrected_step(filter, before, evidence);
    for (const auto& [state, mass] : corrected.shares()) shares.push_back({state, mass * broken});
  }
  belief_ = Belief(std::move(shares));
}

std::optional<State> EpisodeFinder::pending(const Automaton& automaton) const {
  const State state = belief_.likeliest();
  return automaton.verdict(state) == Verdict::currently_violated ? std::optional(state) : std::nullopt;
}

}  // namespace interlock
