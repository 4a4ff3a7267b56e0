#include "logic/automata/progression.h"

namespace interlock {
namespace {

using Literal = Terms::Literal;
using Kind = Terms::Kind;

constexpr NodeId kFalse = Nodes::kFalse;
constexpr NodeId kTrue = Nodes::kTrue;

// One Boolean diagram holds everything. Its variables are the atoms of this step; then `end`, which says that this
// step is the last; then the promises, each of which says that one atom or temporal term holds at the next step.
//
// A state is a function of the promises, so states that are propositionally equal are one node. To step it, each
// promise is replaced by what its term asks of this step and of the next. Under the atoms of the result lie the moves.
//
// A bound in time that has started to run has a promise for each number of ticks that may be left. A step keeps that
// number, and a tick replaces each such promise by the one before it.
class Progression {
 public:
  Progression(const Terms& terms, std::span<const std::uint32_t> levels, const CompileOptions& options)
      : terms_(terms),
        levels_(levels),
        options_(options),
        end_(levels.size()),
        bdd_(std::vector<std::uint32_t>(levels.size(), 2), options.max_nodes) {
    bdd_.add_variable(2);
  }

  std::size_t work() const { return bdd_.node_count(); }

  Machine run(Literal literal) {
    Exploration states(std::vector<std::uint32_t>(end_, 2), options_);
    states.state(Nodes::bits(canonical(promised(literal))));
    const auto expand = [&](std::uint32_t state, std::uint32_t /*unused*/) {
      const NodeId on_step = moves(step(NodeId{state}), states);
      if (terms_.clock_atoms() == 0) return on_step;
      const auto on_tick = [&](std::size_t forgives) {
        const State later = states.state(Nodes::bits(canonical(tick(NodeId{state}, forgives != 0))));
        return states.builder().constant(move_to(later, false));
      };
      return states.builder().node(0, on_step,
                                   terms_.clock_atoms() == 1 ? on_tick(0) : states.builder().branch(1, on_tick));
    };
    return std::move(states).run(expand);
  }

 private:
  // `wait` is the bound of a `within`, or what is left of a running one in time.
  struct Promise {
    Literal literal;
    std::uint32_t wait;
    std::size_t chain;  // The first of some neighbouring promises, of which each implies the later ones.
    bool is_running;
  };

  // A result for each node or term, worked out once.
  class Memo {
   public:
    NodeId operator()(std::size_t key, auto&& make) {
      if (key >= done_.size()) done_.resize(key + key / 2 + 1, kNotDone);
      if (done_[key] != kNotDone) return done_[key];
      const NodeId made = make();
      return done_[key] = made;
    }

   private:
    static constexpr NodeId kNotDone{PairMap::kAbsent};
    LargeVector<NodeId> done_;
  };

  NodeId once(PairMap& done, std::uint32_t key, auto&& make) {
    std::uint32_t known = done.find(key, 0);
    if (known == PairMap::kAbsent) done.insert(key, 0, known = Nodes::bits(make()));
    return NodeId{known};
  }

  NodeId is_set(std::size_t variable) { return bdd_.node(variable, kFalse, kTrue); }
  NodeId strong_next(NodeId state) { return bdd_.node(end_, state, kFalse); }
  const Promise& promise_of(std::size_t variable) const { return promises_[variable - end_ - 1]; }

  std::size_t add_promise(Literal literal, std::uint32_t wait = 0, bool follows = false, bool is_running = false) {
    promises_.push_back({literal, wait, follows ? promises_.back().chain : promises_.size(), is_running});
    bdd_.check_budget(promises_.size());
    return bdd_.add_variable(2);
  }

  // The conjunction of `of(operand)`, or for a negated conjunction the disjunction of `of(!operand)`.
  // Operands without time come first, since they often rule out most of what the others would spell out. Those
  // that share no atoms are joined from the last, or each would copy all that came before it.
  NodeId junction(Literal literal, auto&& of) {
    const Literal sign = Terms::is_negated(literal) ? 1 : 0;
    const auto join = [&](NodeId a, NodeId b) { return sign != 0 ? bdd_.disjunction(a, b) : bdd_.conjunction(a, b); };
    std::vector<NodeId> runs{sign != 0 ? kFalse : kTrue};
    const auto join_runs = [&] {
      for (; runs.size() > 1; runs.pop_back()) runs[runs.size() - 2] = join(runs[runs.size() - 2], runs.back());
    };
    for (const bool temporal : {false, true}) {
      std::uint32_t last_atom = 0;
      for (const Literal operand : terms_[literal].operands) {
        const Terms::Extent extent = terms_.extent(operand);
        if (extent.temporal != temporal) continue;
        runs.push_back(of(operand ^ sign));
        if (extent.first_atom <= last_atom) join_runs();
        last_atom = std::max(last_atom, extent.last_atom);
      }
      join_runs();
    }
    return runs[0];
  }

  // Follows the connectives, with `of` for their operands and `leaf` for a term that is an atom or temporal.
  NodeId boolean(Literal literal, auto&& of, auto&& leaf) {
    const Terms::Term& term = terms_[literal];
    if (term.kind == Kind::conjunction) return junction(literal, of);
    if (Terms::is_negated(literal)) return bdd_.negation(of(Terms::negation(literal)));
    if (term.kind == Kind::truth) return kTrue;
    if (term.kind != Kind::equivalence) return leaf(term);
    const NodeId first = of(term.operands[0]);
    const NodeId second = of(term.operands[1]);
    return bdd_.if_then_else(first, second, bdd_.negation(second));
  }

  // The state in which the term must hold. A promise counts only between what is known to imply its term and what
  // that implies, so that a U (b U c) absorbs b U c, and F c absorbs F(b & X F c). Without that, the states of both
  // chains would be sets of their links.
  NodeId promised(Literal literal) {
    const auto leaf = [&](const Terms::Term& term) {
      if (term.kind == Kind::within) return is_set(first_of_waits(literal) + term.number);
      const NodeId promise = is_set(add_promise(literal));
      if (term.kind == Kind::atom) return promise;
      const NodeId at_most = bdd_.conjunction(promise, eventualities(term.operands.back()));
      return term.kind == Kind::until ? bdd_.disjunction(at_most, sufficient(term.operands.back())) : at_most;
    };
    return once(promised_, literal,
                [&] { return boolean(literal, [&](Literal part) { return promised(part); }, leaf); });
  }

  std::size_t first_of_waits(Literal within) {
    const Literal operand = terms_[within].operands.front();
    const auto [entry, added] = first_waits_.try_emplace(operand, bdd_.sizes().size());
    for (std::uint32_t wait = 0; added && wait <= terms_.longest_wait(operand); ++wait)
      add_promise(within, wait, wait > 0);
    return entry->second;
  }

  // A longer wait is the weaker one only once its window has opened.
  std::size_t first_running(Literal timed) {
    const Terms::Term& term = terms_[timed];
    const auto [entry, added] = first_running_.try_emplace(timed, bdd_.sizes().size());
    for (std::uint32_t wait = 0; added && wait <= term.number; ++wait)
      add_promise(timed, wait, wait > 0 && wait <= term.number - term.first, /*is_running=*/true);
    return entry->second;
  }

  // Terms of the form F x that hold now if the literal holds now or later.
  NodeId eventualities(Literal literal) {
    return once(eventualities_, literal, [&] {
      const Terms::Term& term = terms_[literal];
      if (term.kind == Kind::conjunction) return junction(literal, [&](Literal part) { return eventualities(part); });
      if (Terms::is_negated(literal) || term.kind < Kind::next) return kTrue;
      const bool is_eventually = term.kind == Kind::until && term.operands.front() == Terms::kTrue;
      return is_eventually ? promised(literal) : eventualities(term.operands.back());
    });
  }

  // Unbounded temporal terms that imply the literal.
  NodeId sufficient(Literal literal) {
    return once(sufficient_, literal, [&] {
      const Kind kind = terms_[literal].kind;
      if (kind == Kind::conjunction) return junction(literal, [&](Literal part) { return sufficient(part); });
      return kind == Kind::until ? promised(literal) : kFalse;
    });
  }

  // What the term asks of this step and of the next.
  NodeId unfolded(Literal literal) {
    const auto leaf = [&](const Terms::Term& term) {
      if (term.kind == Kind::atom) return is_set(levels_[term.number]);
      if (term.kind == Kind::next) return strong_next(promised(term.operands[0]));
      if (term.kind == Kind::within) return kept(first_of_waits(literal) + term.number);
      if (term.kind == Kind::timed) return kept(first_running(literal) + term.number);
      const NodeId later = strong_next(promised(literal));
      const NodeId waiting = bdd_.conjunction(unfolded(term.operands[0]), later);
      return bdd_.disjunction(unfolded(term.operands[1]), waiting);
    };
    return once(unfolded_, literal,
                [&] { return boolean(literal, [&](Literal part) { return unfolded(part); }, leaf); });
  }

  // The same for the term of a promise.
  NodeId kept(std::size_t variable) {
    return kept_(variable, [&] {
      const auto [literal, wait, chain, is_running] = promise_of(variable);
      if (is_running) {
        const Terms::Term& term = terms_[literal];
        const NodeId found = wait <= term.number - term.first ? unfolded(term.operands.front()) : kFalse;
        return bdd_.disjunction(found, strong_next(is_set(variable)));
      }
      if (terms_[literal].kind != Kind::within) return unfolded(literal);
      const NodeId now = unfolded(terms_[literal].operands.front());
      return wait == 0 ? now : bdd_.disjunction(now, strong_next(is_set(variable - 1)));
    });
  }

  NodeId step(NodeId state) {
    if (Nodes::is_terminal(state)) return state;
    return stepped_(Nodes::slot(state), [&] {
      const NodeId condition = kept(bdd_.variable(state));
      const NodeId otherwise = step(bdd_.child(state, 0));
      return bdd_.if_then_else(condition, step(bdd_.child(state, 1)), otherwise);
    });
  }

  // A promise that runs out is false, or if the tick forgives, whichever suits the state.
  NodeId tick(NodeId state, bool forgives) {
    if (Nodes::is_terminal(state)) return state;
    return ticked_(2 * Nodes::slot(state) + (forgives ? 1 : 0), [&] {
      const std::size_t variable = bdd_.variable(state);
      const Promise promise = promise_of(variable);
      const bool runs_out = promise.is_running && promise.wait == 0;
      const NodeId otherwise = tick(bdd_.child(state, 0), forgives);
      if (runs_out && !forgives) return otherwise;
      const NodeId then = tick(bdd_.child(state, 1), forgives);
      if (runs_out) return bdd_.disjunction(then, otherwise);
      return bdd_.if_then_else(is_set(promise.is_running ? variable - 1 : variable), then, otherwise);
    });
  }

  // The state, given that the promise `variable` holds and so every longer wait for the same operand does.
  NodeId with_longer_waits(NodeId state, std::size_t variable) const {
    while (!Nodes::is_terminal(state) && promise_of(bdd_.variable(state)).chain == promise_of(variable).chain) {
      state = bdd_.child(state, 1);
    }
    return state;
  }

  // Drops the tests that the order among waits decides: F[0..3] a & F[0..5] a is F[0..3] a.
  NodeId canonical(NodeId state) {
    if (Nodes::is_terminal(state) || (first_waits_.empty() && first_running_.empty())) return state;
    return canonical_(Nodes::slot(state), [&] {
      const std::size_t variable = bdd_.variable(state);
      const NodeId low = canonical(bdd_.child(state, 0));
      const NodeId high = canonical(with_longer_waits(bdd_.child(state, 1), variable));
      return with_longer_waits(low, variable) == high ? low : bdd_.node(variable, low, high);
    });
  }

  NodeId moves(NodeId stepped, Exploration& states) {
    const auto make = [&] {
      const std::size_t variable = bdd_.variable(stepped);
      if (variable < end_) {
        return states.builder().branch(variable, [&](std::size_t i) { return moves(bdd_.child(stepped, i), states); });
      }
      const State next = states.state(Nodes::bits(canonical(bdd_.cofactor(stepped, end_, 0))));
      return states.builder().constant(move_to(next, bdd_.cofactor(stepped, end_, 1) == kTrue));
    };
    return moves_(Nodes::is_terminal(stepped) ? bdd_.value(stepped) : 2 + Nodes::slot(stepped), make);
  }

  const Terms& terms_;
  std::span<const std::uint32_t> levels_;
  const CompileOptions& options_;
  std::size_t end_;
  DiagramBuilder bdd_;
  std::vector<Promise> promises_;
  std::unordered_map<Literal, std::size_t> first_waits_;  // By operand.
  std::unordered_map<Literal, std::size_t> first_running_;
  PairMap promised_;
  PairMap eventualities_;
  PairMap sufficient_;
  PairMap unfolded_;
  Memo kept_;
  Memo stepped_;
  Memo ticked_;
  Memo canonical_;
  Memo moves_;
};

}  // namespace

Machine progress(const Terms& terms, Terms::Literal literal, std::span<const std::uint32_t> levels,
                 const CompileOptions& options, std::size_t& work) {
  Progression progression(terms, levels, options);
  Machine machine = progression.run(literal);
  work += progression.work();
  return machine;
}

}  // namespace interlock
