#include "logic/automata/machine.h"
#include "logic/diagram/sweep.h"

namespace interlock {
namespace {

// Partition refinement. A state's signature is a hash of its root with each next state replaced by its class, reduced
// as the diagram itself would be, so that equal functions always get equal hashes. A collision can only leave two
// states together that differ, which `quotient` finds out.
//
// When a class splits, its largest part keeps its number. So a state changes class at most log n times, and a long
// chain of states takes linear time, though it takes a round for each.
class Refinement {
 public:
  struct Member {
    std::uint64_t signature = 0;
    State state = 0;
  };

  Refinement(const Machine& machine, std::uint64_t seed)
      : machine_(machine),
        seed_(seed),
        class_of_(machine.roots().size()),
        members_(class_of_.size()),
        places_(class_of_.size()),
        classes_{{0, static_cast<std::uint32_t>(class_of_.size()), 0}} {
    for (State state = 0; state < class_of_.size(); ++state) members_[state].state = places_[state] = state;
    Sweep<std::uint64_t, Refinement> signatures(machine, 2 * class_of_.size(), *this);
    do {
      const std::vector<State> stale = signatures.update(changed_);
      changed_.clear();
      for (const State state : stale) note(state, signatures(machine_.roots()[state]));
      for (const std::uint32_t number : std::exchange(touched_, {})) split(number);
    } while (!changed_.empty() && !all_differ());
  }

  bool all_differ() const { return classes_.size() == class_of_.size(); }
  std::uint32_t class_of(State state) const { return class_of_[state]; }
  std::span<const Member> members(std::uint32_t number) const {
    return {members_.data() + classes_[number].begin, members_.data() + classes_[number].end};
  }

  std::uint64_t leaf(Terminal move) const { return seed_ + move_to(class_of_[state_of(move)], accepts(move)); }

  static std::uint64_t join(std::size_t variable, std::span<const NodeId> children, const auto& signature_of) {
    const std::uint64_t first = signature_of(children.front());
    std::uint64_t hash = scramble(first + variable * 0x9e3779b97f4a7c15);
    bool redundant = true;
    for (const NodeId child : children.subspan(1)) {
      const std::uint64_t signature = signature_of(child);
      redundant &= signature == first;
      hash = scramble(hash ^ signature);
    }
    return redundant ? first : hash;
  }

 private:
  // A range of `members_`. The first `moved` of them have a new signature, and the others still share the old one.
  struct Class {
    std::uint32_t begin;
    std::uint32_t end;
    std::uint32_t moved;
  };

  static std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93;
    bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93;
    return bits ^ (bits >> 32);
  }

  void note(State state, std::uint64_t signature) {
    Class& group = classes_[class_of_[state]];
    if (group.end - group.begin == 1 || members_[places_[state]].signature == signature) return;
    if (group.moved == 0) touched_.push_back(class_of_[state]);
    const std::uint32_t front = group.begin + group.moved++;
    members_[places_[state]] = members_[front];
    places_[members_[front].state] = places_[state];
    members_[front] = {signature, state};
    places_[state] = front;
  }

  void split(std::uint32_t number) {
    const auto [begin, end, moved] = classes_[number];
    std::ranges::sort(std::span(members_).subspan(begin, moved), {}, &Member::signature);
    parts_.clear();
    for (std::uint32_t i = begin; i < begin + moved; ++i) {
      places_[members_[i].state] = i;
      if (i == begin || members_[i].signature != members_[i - 1].signature) parts_.push_back({i, i, 0});
      ++parts_.back().end;
    }
    if (begin + moved < end) parts_.push_back({begin + moved, end, 0});
    classes_[number] = std::ranges::max(parts_, {}, [](const Class& part) { return part.end - part.begin; });
    for (const Class& part : parts_) {
      if (part.begin == classes_[number].begin) continue;
      for (std::uint32_t i = part.begin; i < part.end; ++i) {
        class_of_[members_[i].state] = static_cast<std::uint32_t>(classes_.size());
        for (const bool verdict : {false, true}) changed_.push_back(move_to(members_[i].state, verdict));
      }
      classes_.push_back(part);
    }
  }

  const Machine& machine_;
  std::uint64_t seed_;
  std::vector<std::uint32_t> class_of_;
  std::vector<Member> members_;
  std::vector<std::uint32_t> places_;  // Of each state in `members_`.
  std::vector<Class> classes_;
  std::vector<Class> parts_;
  std::vector<std::uint32_t> touched_;  // Classes.
  std::vector<std::uint32_t> changed_;  // Moves.
};

// A state for each class, or nothing if two members of a class turn out to move differently.
std::optional<Machine> quotient(const Machine& machine, const Refinement& classes, const CompileOptions& options) {
  Exploration merged(machine.sizes(), options);
  Mapping image(merged.builder(), machine,
                [&](Terminal move) { return move_to(merged.state(classes.class_of(state_of(move))), accepts(move)); });
  merged.state(classes.class_of(0));
  bool exact = true;
  Machine result = std::move(merged).run([&](std::uint32_t number, std::uint32_t /*unused*/) {
    const NodeId root = image(machine.roots()[classes.members(number).front().state]);
    for (const auto& member : classes.members(number)) exact &= image(machine.roots()[member.state]) == root;
    return root;
  });
  return exact ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace

Machine minimal(Machine machine, const CompileOptions& options) {
  for (std::uint64_t seed = 1;; seed += std::uint64_t{1} << 40) {
    const Refinement classes(machine, seed);
    if (classes.all_differ()) return machine;
    if (std::optional<Machine> merged = quotient(machine, classes, options)) return std::move(*merged);
  }
}

}  // namespace interlock
