#include "logic/rules/losses.h"

#include <array>
#include <cmath>
#include <map>

#include "base/option_checks.h"
#include "logic/asp/audit.h"
#include "logic/diagram/builder.h"
#include "logic/diagram/pass.h"
#include "logic/rules/fuzzy.h"
#include "logic/rules/groups.h"

namespace interlock {
namespace {

class SemanticLoss {
 public:
  SemanticLoss(const Rules& rules, const LabelNames& names) {
    const std::vector<Circuit> circuits = to_circuits(rules, names);
    const auto add = [&](const RuleGroup& group, double weight) {
      try {
        const GroupDiagram compiled = compile_group(group, circuits, std::vector<bool>(rules.size()), 100'000);
        terms_.push_back({group.labels, Pass(compiled.diagram, 2), weight / static_cast<double>(rules.size())});
      } catch (const OverBudget&) {
        throw InputError(rules[group.rules.front()].where,
                         "this rule and those linked to it are too large for the semantic loss; use --rule-loss fuzzy");
      }
    };
    std::vector<std::size_t> hard;
    for (std::size_t i = 0; i < rules.size(); ++i) {
      rules[i].hard() ? hard.push_back(i) : add({circuits[i].inputs, {i}}, rules[i].weight.value_or(1));
    }
    for (const RuleGroup& group : group_rules(circuits, hard)) add(group, 1);
  }

  double operator()(const Matrix<float>& probabilities, const LabelMatrix& truth, Matrix<float>& gradient) {
    constexpr double kLeast = 1e-7;  // A float this near to 1 is 1.
    gradient = Matrix<float>(probabilities.rows(), probabilities.columns());
    double loss = 0;
    for (const auto& [labels, pass, weight] : terms_) {
      const double scale = weight / static_cast<double>(probabilities.rows());
      cells_.resize(pass.cells());
      adjoints_.resize(pass.cells());
      for (std::size_t row = 0; row < probabilities.rows(); ++row) {
        if (std::ranges::any_of(labels, [&](std::size_t label) { return truth(row, label) == Truth::unknown; }))
          continue;
        weights_.clear();
        for (const std::size_t label : labels) {
          const double p = std::clamp<double>(probabilities(row, label), kLeast, 1 - kLeast);
          weights_.insert(weights_.end(), {1 - p, p});
        }
        const double chance = std::max(pass.forward<SumProduct<double>>(weights_, std::array{1.0}, cells_)[1], 1e-300);
        loss -= scale * std::log(chance);
        const auto slopes =
            pass.backward<SumProduct<double>>(cells_, std::array{0.0, -scale / chance}, adjoints_).weights;
        for (std::size_t i = 0; i < labels.size(); ++i) gradient(row, labels[i]) += slopes[2 * i + 1] - slopes[2 * i];
      }
    }
    return loss;
  }

 private:
  struct Term {
    std::vector<std::size_t> labels;
    Pass pass;
    double weight;
  };

  std::vector<Term> terms_;
  std::vector<double> weights_, cells_, adjoints_;
};

RuleLoss solver_loss(const Rules& rules, const LabelNames& names) {
  // Few of the label sets that training predicts are new, so clingo's findings are kept.
  return [rules, names, fuzzy = FuzzyLoss(rules, names), found = std::map<std::vector<Truth>, std::vector<bool>>()](
             const Matrix<float>& probabilities, const LabelMatrix& truth, Matrix<float>& gradient) mutable {
    const LabelNames used = labels_of(rules);
    LabelMatrix likelier(probabilities.rows(), probabilities.columns());
    std::ranges::transform(probabilities.values(), likelier.values().begin(),
                           [](float p) { return p >= 0.5F ? Truth::yes : Truth::no; });
    likelier = align(likelier, names, used, Truth::no);
    std::vector<const std::vector<bool>*> broken;
    for (std::size_t row = 0; row < likelier.rows(); ++row) {
      const auto [entry, is_new] = found.try_emplace({likelier.row(row).begin(), likelier.row(row).end()});
      broken.push_back(&entry->second);
      if (!is_new) continue;
      for (const RuleAudit& rule : audit_rules(rules, used, likelier.select({&row, 1})).rules) {
        entry->second.push_back(!rule.violators.empty());
      }
    }
    return fuzzy(probabilities, truth, gradient,
                 [&](std::size_t row, std::size_t rule) { return (*broken[row])[rule]; });
  };
}

}  // namespace

RuleLoss make_rule_loss(std::string_view kind, const Rules& rules, const LabelNames& names) {
  require_one_of("rule-loss", kind, {"fuzzy", "semantic", "solver"});
  if (kind == "semantic") return SemanticLoss(rules, names);
  Rules weighted = rules;
  for (Rule& rule : weighted) rule.weight = rule.weight.value_or(1);
  if (kind == "solver") return solver_loss(weighted, names);
  return FuzzyLoss(weighted, names);
}

}  // namespace interlock
