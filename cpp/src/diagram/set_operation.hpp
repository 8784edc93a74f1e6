#pragma once

#include <stdexcept>

#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "zdd/family.hpp"

namespace zdd::detail {

inline NodeId apply(Forest& forest, SetOperation operation, NodeId f, NodeId g) {
  switch (operation) {
    case SetOperation::unite:
      return unite(forest, f, g);
    case SetOperation::intersect:
      return intersect(forest, f, g);
    case SetOperation::subtract:
      return subtract(forest, f, g);
    case SetOperation::symmetric_difference:
      return symmetric_difference(forest, f, g);
    case SetOperation::union_max:
      return union_max(forest, maximal(forest, f), maximal(forest, g));
    case SetOperation::meet:
      return meet(forest, f, g);
    case SetOperation::join:
      return join(forest, f, g);
  }
  throw std::invalid_argument("unknown set operation");
}

}  // namespace zdd::detail
