#pragma once

#include <algorithm>
#include <cstdint>

namespace zdd::detail {

/// An item's height in a diagram: 1 for the item nearest the sinks, 0 for the sinks themselves.
using Level = std::uint32_t;
using NodeId = std::uint32_t;

inline constexpr NodeId kEmpty = 0;  // the family with no sets
inline constexpr NodeId kUnit = 1;   // the family whose one set is empty

/// The sets of `hi`, each with this level's item, and the sets of `lo`. `hi` is never kEmpty.
///
/// In a weighted diagram an edge carries the total weight of the sets below it, so only an edge
/// into the 1-sink says anything new. Such an edge is stored as a leaf: a node {0, kUnit, kEmpty}
/// with a weight of its own. kUnit is the leaf of weight 1, so a plain family is a weighted one.
struct Node {
  Level level;
  NodeId hi, lo;
};

/// `node`, whose number is `id`, as a node at `level`, which must not be below its own.
inline Node split(Node node, NodeId id, Level level) {
  return node.level == level ? node : Node{level, kEmpty, id};
}

/// Of the sets of a node. By default, of kEmpty.
struct LengthRange {
  std::int32_t shortest = INT32_MAX / 2, longest = 0;

  static LengthRange of_node(LengthRange hi, LengthRange lo) {
    return {std::min(hi.shortest + 1, lo.shortest), std::max(hi.longest + 1, lo.longest)};
  }
};

/// Spreads a key of up to 128 bits over all 64 bits of the result.
inline std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = Wide{a ^ 0x2d358dccaa6c78a5u} * (b ^ 0x8bb84b93962eacc9u);
  return (static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64)) *
         0x9e3779b97f4a7c15u;
}

inline std::uint64_t pack(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32 | low;
}

}  // namespace zdd::detail
