#pragma once

#include <span>
#include <string>
#include <vector>

#include "monitor/generate/labels.h"
#include "monitor/generate/stimuli.h"

namespace interlock {

// One split's rows of LTLZinc's CSV. The knowledge and the stimuli must outlive it.
class RowWriter {
 public:
  struct Step {
    std::size_t sequence = 0;
    std::size_t time = 0;
    bool accepted = false;
    State from = 0;
    const EdgeLabel& edge;
    std::span<const std::uint32_t> values;
  };

  RowWriter(const Spec& spec, const Knowledge& knowledge, const Stimuli& stimuli, std::size_t split);

  std::string header() const;
  // Draws the stimuli, and the variable that a shared stream shows when none of its own matters.
  // Throws an InputError if two variables of one stream both do.
  void append(const Step& step, Random& random, std::string& text);

  std::size_t rows() const { return rows_; }

 private:
  struct Stream {
    std::string name;
    std::vector<std::size_t> variables;
    bool has_stimuli = false;
  };

  std::size_t shown_by(const Stream& stream, const Step& step, Random& random) const;

  const Knowledge& knowledge_;
  std::string file_;
  std::vector<Stream> streams_;                           // Sorted by name.
  std::vector<std::vector<const Stimuli::Pool*>> pools_;  // By variable and value; null where there is none.
  std::vector<bool> matters_;                             // By variable, at the current step.
  std::size_t rows_ = 0;
};

}  // namespace interlock
