#pragma once

#include <span>
#include <vector>

#include "trace/classes.h"
#include "trace/data/sequences.h"

namespace interlock {

// What the training data could teach.
struct Supervision {
  std::vector<bool> classes;     // Whether any stimulus was annotated with it.
  std::vector<bool> predicates;  // Whether any step was.
};

Supervision supervision_of(const Sequences& annotated, const Classes& classes);

// Which classes no learner could have told apart: exchanging them changes no annotation that it was given.
// The arguments must outlive it.
class Likeness {
 public:
  Likeness(const Knowledge& knowledge, const Classes& classes, const Supervision& supervision);

  // By class: the first class that is like it.
  const std::vector<std::size_t>& leaders() const { return leaders_; }
  // The names in each group of two or more.
  std::vector<std::vector<std::string>> groups() const;
  // Whether the predicate depends on a difference within a group.
  bool is_open(std::size_t predicate) const { return open_[predicate]; }

  // Whether calling each class c `renaming[c]` changes no such annotation.
  bool allows(std::span<const std::size_t> renaming) const;

 private:
  // For each root, whether the renaming leaves it as it is.
  std::vector<bool> unchanged(const Diagram& diagram, std::span<const std::size_t> renaming) const;

  const Knowledge& knowledge_;
  const Classes& classes_;
  const Supervision& supervision_;
  std::vector<std::size_t> leaders_;
  std::vector<bool> open_;
};

}  // namespace interlock
