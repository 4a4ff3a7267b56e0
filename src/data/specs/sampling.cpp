#include <algorithm>
#include <cctype>
#include <limits>
#include <set>

#include "data/specs/sections.h"

namespace interlock {
namespace {

constexpr std::int64_t kMaxLength = 100'000;
constexpr std::int64_t kMaxSamples = 10'000'000;
constexpr std::size_t kMaxSplits = 100;

Spec::Length read_length(const Yaml& node) {
  const std::vector<Yaml> ends = node.is_list() ? node.items() : std::vector{node, node};
  if (ends.size() != 2) node.expected("a number or [min, max]");
  const std::int64_t min = ends[0].integer(1, kMaxLength);
  return {static_cast<std::size_t>(min), static_cast<std::size_t>(ends[1].integer(min, kMaxLength))};
}

std::vector<Spec::Split> read_splits(const Yaml& node) {
  std::vector<Spec::Split> splits;
  for (const auto& [key, value] : node.entries()) {
    if (splits.size() == kMaxSplits) throw InputError(key.where(), "more splits than the limit of {}", kMaxSplits);
    const std::string name = key.text();
    // It becomes part of a file's name.
    const auto is_safe = [](unsigned char byte) {
      return std::isalnum(byte) || byte > 127 || byte == '_' || byte == '-';
    };
    if (name.empty() || !std::ranges::all_of(name, is_safe)) key.expected("a name of letters, digits, _ and -");
    const Yaml::Fields fields = value.fields({"path", "samples"});
    const std::optional<Yaml> path = fields.find("path");
    splits.push_back({.name = name,
                      .path = path ? path->text() : "",
                      .samples = static_cast<std::size_t>(fields.at("samples").integer(1, kMaxSamples))});
  }
  return splits;
}

Avoidance read_avoidance(const std::optional<Yaml>& node) {
  if (!node) return {};
  if (const std::optional<bool> avoided = node->if_boolean()) return {.rate = *avoided ? 0.0 : 1.0};
  if (!node->is_map() || node->entries().size() != 1) node->expected("true, false, {linear: R} or {exponential: R}");
  const Yaml::Entry entry = node->entries().front();
  return {static_cast<Avoidance::Decay>(entry.key.choice({"linear", "exponential"})), entry.value.fraction()};
}

// LTLZinc documents one spelling, and its published specs have the other.
void read_truncation(const Yaml::Fields& root, Spec& spec) {
  std::optional<Yaml> node = root.find("truncate_on_sink");
  if (const std::optional<Yaml> plural = root.find("truncate_on_sinks")) {
    if (node) throw InputError(plural->where(), "truncate_on_sinks repeats truncate_on_sink; keep one of them");
    node = plural;
  }
  if (!node) return;
  const Yaml::Fields fields = node->fields({"accepting", "rejecting"});
  if (const auto value = fields.find("accepting")) spec.truncate_accepting = value->boolean();
  if (const auto value = fields.find("rejecting")) spec.truncate_rejecting = value->boolean();
}

Spec::Guarantee read_guarantee(const Yaml::Fields& root) {
  Spec::Guarantee guarantee;
  if (const auto node = root.find("guarantee_constraint_sampling")) {
    if (const std::optional<bool> both = node->if_boolean()) {
      guarantee.positive = guarantee.negative = *both;
    } else {
      const std::size_t choice = node->choice({"positive", "negative", "both"});
      guarantee.positive = choice != 1;
      guarantee.negative = choice != 0;
    }
  }
  if (const auto node = root.find("guarantee_mode")) {
    const std::size_t choice = node->choice({"strict_f", "strict_g", "best_f", "best_g"});
    guarantee.strict = choice < 2;
    guarantee.every_step = choice % 2 == 1;
  }
  return guarantee;
}

std::vector<std::uint64_t> read_seeds(const Yaml& node) {
  std::set<std::uint64_t> seeds;
  for (const Yaml& seed : node.is_list() ? node.items() : std::vector{node}) {
    seeds.insert(seed.integer(0, std::numeric_limits<std::int64_t>::max()));
  }
  if (seeds.empty()) throw InputError(node.where(), "the list of seeds is empty");
  return {seeds.begin(), seeds.end()};
}

}  // namespace

void read_sampling(const Yaml::Fields& root, Spec& spec) {
  if (const auto node = root.find("mode")) {
    spec.mode = static_cast<Spec::Mode>(node->choice({"sequential", "sequential_positive_only", "incremental"}));
  }
  if (const auto node = root.find("length")) spec.length = read_length(*node);
  if (const auto node = root.find("splits")) spec.splits = read_splits(*node);
  if (const auto node = root.find("avoid_states")) {
    const Yaml::Fields fields = node->fields({"accepting_sinks", "rejecting_sinks", "self_loops"});
    spec.accepting_sinks = read_avoidance(fields.find("accepting_sinks"));
    spec.rejecting_sinks = read_avoidance(fields.find("rejecting_sinks"));
    spec.self_loops = read_avoidance(fields.find("self_loops"));
  }
  read_truncation(root, spec);
  spec.guarantee = read_guarantee(root);
  if (const auto node = root.find("seed")) spec.seeds = read_seeds(*node);
}

}  // namespace interlock
