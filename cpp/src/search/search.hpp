// The default miner.
#pragma once

#include "runtime/dispatch.hpp"
#include "search/query.hpp"
#include "zdd/pieces.hpp"

namespace zdd::detail {

/// A part of a search to do in place of the whole. See `mine_pieces`.
struct Assignment {
  std::span<const Piece> pieces;
  double seconds;
  std::vector<Piece>& rest;
};

ZDD_DECLARE_PER_LEVEL(NodeId search(const Query& query, Forest& forest, Stats& stats,
                                    const Assignment* assignment))

}  // namespace zdd::detail
