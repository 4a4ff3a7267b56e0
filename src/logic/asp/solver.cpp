#include "logic/asp/solver.h"

#include <clingo.h>

#include <array>
#include <utility>

#include "base/error.h"

namespace interlock {
namespace {

constexpr int kConflictBudget = 200'000;

void must(bool succeeded) {
  if (succeeded) return;
  const char* message = clingo_error_message();
  throw Failure("clingo failed: {}", message != nullptr ? message : "no reason given");
}

clingo_control_t* new_control() {
  const std::string limit = fmt::format("--solve-limit={}", kConflictBudget);
  // Equivalence preprocessing costs more than the searches that it would shorten.
  const std::array arguments{"--heuristic=Domain", "--eq=0", limit.c_str()};
  clingo_control_t* control = nullptr;
  must(clingo_control_new(arguments.data(), arguments.size(), nullptr, nullptr, 0, &control));
  return control;
}

}  // namespace

Solver::Solver() : control_(new_control(), clingo_control_free) {
  must(clingo_control_backend(control_.get(), &backend_));
  must(clingo_backend_begin(backend_));
  truth_ = define(false, {});
}

Literal Solver::define(bool free, std::span<const Literal> body) {
  if (backend_ == nullptr) throw std::logic_error("the program cannot grow once solving has begun");
  clingo_atom_t head = 0;
  must(clingo_backend_add_atom(backend_, nullptr, &head));
  must(clingo_backend_rule(backend_, free, &head, 1, body.data(), body.size()));
  return static_cast<Literal>(head);
}

Literal Solver::choice() { return define(true, {}); }

Literal Solver::add(const Circuit& circuit, const std::function<Literal(std::size_t)>& input) {
  std::vector<Literal> nodes;
  nodes.reserve(circuit.inputs.size() + circuit.gates.size());
  const auto translate = [&](Literal literal) {
    return literal > 0 ? nodes[node_of(literal)] : -nodes[node_of(literal)];
  };
  for (const std::size_t column : circuit.inputs) nodes.push_back(input(column));
  for (std::vector<Literal> body : circuit.gates) {
    std::ranges::transform(body, body.begin(), translate);
    nodes.push_back(define(false, body));
  }
  return translate(circuit.output);
}

void Solver::prefer(Literal literal) {
  const Literal atom = define(false, {&literal, 1});
  must(clingo_backend_heuristic(backend_, atom, clingo_heuristic_type_true, 1, 1, nullptr, 0));
}

Solver::Answer Solver::solve(std::span<const Literal> assumptions, std::span<const Literal> watched) {
  if (backend_ != nullptr) must(clingo_backend_end(std::exchange(backend_, nullptr)));
  clingo_solve_handle_t* handle = nullptr;
  must(clingo_control_solve(control_.get(), clingo_solve_mode_yield, assumptions.data(), assumptions.size(), nullptr,
                            nullptr, &handle));
  const std::unique_ptr<clingo_solve_handle_t, bool (*)(clingo_solve_handle_t*)> closer(handle,
                                                                                        clingo_solve_handle_close);
  const clingo_model_t* model = nullptr;
  must(clingo_solve_handle_model(handle, &model));
  Answer answer{.satisfiable = model != nullptr};
  if (answer.satisfiable) {
    for (const Literal literal : watched) {
      bool value = false;
      must(clingo_model_is_true(model, literal, &value));
      answer.values.push_back(value);
    }
    return answer;
  }

  clingo_solve_result_bitset_t result = 0;
  must(clingo_solve_handle_get(handle, &result));
  if ((result & clingo_solve_result_unsatisfiable) == 0) {
    throw InputError("clingo gave up on these rules after {} conflicts; simplify them", kConflictBudget);
  }
  const clingo_literal_t* core = nullptr;
  std::size_t size = 0;
  must(clingo_solve_handle_core(handle, &core, &size));
  answer.core.assign(core, core + size);
  return answer;
}

}  // namespace interlock
