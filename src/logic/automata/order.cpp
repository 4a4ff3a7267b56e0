#include "logic/automata/order.h"

#include <algorithm>
#include <list>

namespace interlock {

std::vector<std::uint32_t> order_atoms(const Terms& terms) {
  constexpr std::size_t kSmall = 4;
  std::list<std::uint32_t> order;
  std::vector<std::list<std::uint32_t>::iterator> places(terms.atoms().size(), order.end());
  const auto is_placed = [&](std::uint32_t atom) { return places[atom] != order.end(); };
  const auto place = [&](const std::vector<std::uint32_t>& atoms) {
    const auto met = std::find_if(atoms.rbegin(), atoms.rend(), is_placed);
    const auto before = met == atoms.rend() ? order.end() : std::next(places[*met]);
    for (const std::uint32_t atom : atoms) {
      if (!is_placed(atom)) places[atom] = order.insert(before, atom);
    }
  };

  // The atoms of each term, or more than kSmall of them. Terms come after their operands.
  std::vector<std::vector<std::uint32_t>> atoms_of(terms.size());
  for (Terms::Literal literal = 0; literal < 2 * terms.size(); literal += 2) {
    std::vector<std::uint32_t>& atoms = atoms_of[literal / 2];
    if (terms[literal].kind == Terms::Kind::atom) atoms.push_back(terms[literal].number);
    for (const Terms::Literal operand : terms[literal].operands) {
      for (const std::uint32_t atom : atoms_of[operand / 2]) {
        if (atoms.size() <= kSmall && std::ranges::count(atoms, atom) == 0) atoms.push_back(atom);
      }
    }
    std::ranges::sort(atoms);
  }

  std::vector<bool> seen(terms.size());
  const auto visit = [&](const auto& self, Terms::Literal literal) -> void {
    if (seen[literal / 2]) return;
    seen[literal / 2] = true;
    if (atoms_of[literal / 2].size() <= kSmall) return place(atoms_of[literal / 2]);
    for (const Terms::Literal operand : terms[literal].operands) self(self, operand);
  };
  for (std::uint32_t atom = 0; atom < terms.clock_atoms(); ++atom) place({atom});
  visit(visit, terms.root());
  for (std::uint32_t atom = 0; atom < places.size(); ++atom) place({atom});

  std::vector<std::uint32_t> levels(places.size());
  std::uint32_t level = 0;
  for (const std::uint32_t atom : order) levels[atom] = level++;
  return levels;
}

}  // namespace interlock
