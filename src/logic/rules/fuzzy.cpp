#include "logic/rules/fuzzy.h"

namespace interlock {
namespace {

double sign(Literal literal) { return literal > 0 ? 1 : -1; }

// A circuit's nodes under Lukasiewicz logic, for one report at a time.
class Evaluation {
 public:
  explicit Evaluation(const Circuit& circuit)
      : circuit_(circuit), values_(circuit.inputs.size() + circuit.gates.size()), slopes_(values_.size()) {}

  // 1 - the output's value. Negation is 1 - x, and conjunction is max(0, 1 - the sum of 1 - x).
  double violation(std::span<const float> probabilities) {
    std::size_t node = 0;
    for (const std::size_t column : circuit_.inputs) values_[node++] = probabilities[column];
    for (const std::vector<Literal>& gate : circuit_.gates) {
      // The whole numbers are summed apart, so that a small p_a - p_b is not rounded away.
      double sum = 0;
      double whole = 1;
      for (const Literal literal : gate) {
        sum += sign(literal) * values_[node_of(literal)];
        whole -= literal > 0 ? 1 : 0;
      }
      values_[node++] = std::max(sum + whole, 0.0);
    }
    const double output = values_[node_of(circuit_.output)];
    return circuit_.output > 0 ? 1 - output : output;
  }

  // Adds `scale` times the derivative of the last violation. A conjunction at 0 passes none.
  void add_gradient(double scale, std::span<float> gradient) {
    const std::size_t inputs = circuit_.inputs.size();
    std::ranges::fill(slopes_, 0);
    slopes_[node_of(circuit_.output)] = -sign(circuit_.output) * scale;
    for (std::size_t node = values_.size(); node-- > inputs;) {
      if (values_[node] <= 0) continue;
      for (const Literal literal : circuit_.gates[node - inputs]) {
        slopes_[node_of(literal)] += sign(literal) * slopes_[node];
      }
    }
    for (std::size_t i = 0; i < inputs; ++i) gradient[circuit_.inputs[i]] += static_cast<float>(slopes_[i]);
  }

 private:
  const Circuit& circuit_;
  std::vector<double> values_;
  std::vector<double> slopes_;
};

}  // namespace

FuzzyLoss::FuzzyLoss(const Rules& rules, const LabelNames& names) : labels_(names.size()) {
  require_labels(rules, names);
  for (const Rule& rule : rules) {
    if (rule.weight) terms_.push_back({to_circuit(rule.formula, names), *rule.weight});
  }
}

double FuzzyLoss::operator()(const Matrix<float>& probabilities, const LabelMatrix& truth, Matrix<float>& gradient,
                             const std::function<bool(std::size_t, std::size_t)>& counts) const {
  const std::size_t reports = probabilities.rows();
  if (probabilities.columns() != labels_ || truth.columns() != labels_ || truth.rows() != reports) {
    throw std::invalid_argument("the fuzzy loss needs a probability and a truth for each report and label");
  }
  gradient = Matrix<float>(reports, labels_);
  double loss = 0;
  for (const Term& term : terms_) {
    Evaluation evaluation(term.circuit);
    for (std::size_t row = 0; row < reports; ++row) {
      const auto is_unknown = [&](std::size_t column) { return truth(row, column) == Truth::unknown; };
      if (std::ranges::any_of(term.circuit.inputs, is_unknown) || (counts && !counts(row, &term - terms_.data())))
        continue;
      const double scale = term.weight / static_cast<double>(reports * terms_.size());
      const double violation = evaluation.violation(probabilities.row(row));
      loss += scale * violation;
      if (violation > 0) evaluation.add_gradient(scale, gradient.row(row));
    }
  }
  return loss;
}

}  // namespace interlock
