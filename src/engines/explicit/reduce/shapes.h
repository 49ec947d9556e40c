#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engines/explicit/reduce/error_freedom.h"
#include "engines/explicit/reduce/group.h"
#include "system/system.h"

namespace unwedge {

/// Two steps or expressions with the same shape mean the same. They may differ in names, and in the order
/// of parts where that cannot matter. Shapes are compared whole, never by a hash.
using Shape = std::int64_t;

class Shapes {
 public:
  explicit Shapes(const System& system) : system_(system), safety_(system) {}

  /// The shapes of a system's parts after a renaming.
  class Renamed {
   public:
    Renamed(Shapes& shapes, Renaming renaming)
        : shapes_(shapes), expressions_(shapes.system_.expressions), renaming_(std::move(renaming)) {}

    Shape of(const Step& step);
    Shape of(ExprId condition) { return of(condition, nullptr); }
    /// False once a pointer was met where a plain number is, since renaming would change that number.
    bool is_consistent() const { return consistent_; }

   private:
    using ValueMap = const std::vector<Value>*;

    ValueMap map_of(VariableId variable) const;
    ValueMap natural_map(ExprId id);
    Shape renamed(VariableId variable) const;
    Shape of(ExprId id, ValueMap map);
    Shape compute(const Expr& expr, ValueMap map);
    Shape of_junction(Op op, const std::vector<ExprId>& operands);
    Shape of(const std::vector<Effect>& effects);

    Shapes& shapes_;
    const Expressions& expressions_;
    Renaming renaming_;
    std::map<std::pair<ExprId, ValueMap>, Shape> known_;
    std::unordered_map<ExprId, ValueMap> natural_maps_;
    bool consistent_ = true;
  };

 private:
  struct PartsHash {
    std::size_t operator()(const std::vector<Shape>& parts) const noexcept;
  };

  Shape intern(std::vector<Shape> parts);
  /// For each effect, how many it must come after. Those at one level can run in any order.
  const std::vector<Shape>& levels(const std::vector<Effect>& effects);

  const System& system_;
  ErrorFreedom safety_;
  std::unordered_map<std::vector<Shape>, Shape, PartsHash> interned_;
  std::map<const std::vector<Effect>*, std::vector<Shape>> levels_;
};

}  // namespace unwedge
