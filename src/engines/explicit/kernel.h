#pragma once

// Every guard, effect and property of a system is compiled into one Boolean circuit over the bits of a
// packed state, and the circuit into a straight run of bitwise instructions. A batch of states is
// transposed so that each bit of the state becomes a plane with one lane per state. One instruction then
// evaluates a gate for hundreds of states, with no branch and no compiler at run time.

#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.h"
#include "engines/explicit/layout.h"
#include "system/system.h"

namespace unwedge {

struct Kernel {
  /// Where a result is left: in a plane, to be flipped by `flip`.
  struct Output {
    std::uint32_t plane = 0;
    Word flip = 0;
  };

  struct Instruction {
    enum class Kind : std::uint8_t { And, AndNot, Nor, Xor };

    Kind kind = Kind::And;
    std::uint32_t result = 0;
    std::uint32_t left = 0;
    std::uint32_t right = 0;
  };

  /// Clears the bits that a step writes in one word, and sets those that it writes with a constant 1.
  struct WordPatch {
    std::size_t word = 0;
    Word keep = ~Word{0};
    Word set = 0;
  };

  /// A written bit whose new value depends on the state.
  struct BitPatch {
    std::size_t position = 0;
    Output value;
  };

  struct Move {
    StepId step;
    bool is_own = true;
    Output enabled;
    Output changes_state;  ///< Enabled, and leads to another state.
    Output may_be_new;     ///< That, and the state is not known to be stored: see diamonds.h.
    std::vector<WordPatch> words;
    std::vector<BitPatch> bits;
  };

  enum class Diamonds { Close, LookUp };

  /// The probes are further conditions to evaluate.
  Kernel(const System& system, const Layout& layout, std::span<const ExprId> probed, Diamonds diamonds,
         Budget& budget);

  /// The planes start with the inputs: the state's bits, whether it is quiet, so that timeouts may fire,
  /// and for each of the first `arrivals` moves whether it led to the state. A plane of zeros follows.
  std::size_t quiet_plane() const { return words * kWordBits; }
  std::size_t arrival_plane(std::size_t move) const { return quiet_plane() + 1 + move; }
  std::size_t zero_plane() const { return arrival_plane(arrivals); }

  std::size_t words = 0;
  std::size_t arrivals = 0;
  std::size_t planes = 0;
  std::vector<Instruction> instructions;
  std::vector<Move> moves;  ///< The explored steps that can ever be enabled, in declaration order.
  Table<PropertyId, Output> properties;
  std::vector<Output> probes;  ///< False where one cannot be evaluated.
  Output fails;                ///< A property or a step cannot be evaluated.
  Output alarm;                ///< That, or an invariant is false.
  Output has_own_move;         ///< One of the system's own steps leads to another state.
};

}  // namespace unwedge
