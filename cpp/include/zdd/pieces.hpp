// The default miner's search, in pieces that other processes can run. These are the subtrees that
// threads share. Every process must have the same version, dataset and options.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "zdd/mine.hpp"

namespace zdd {

/// The branches from `first` up to `end` of the loop that `route` leads to.
struct Piece {
  std::vector<std::uint32_t> route;
  std::uint32_t first, end;
};

struct PieceResult {
  Family sets;
  /// What was left when the time was up.
  std::vector<Piece> rest;
};

/// Runs pieces in turn on one thread. After `seconds` it ends the branch that it is in, and hands
/// back the rest, so a piece whose cost was underestimated holds nothing up. Unless `seconds` is 0,
/// it goes on for at least 20 times as long as laying out the rows took.
PieceResult mine_pieces(const Dataset& data, const MineOptions& options,
                        std::span<const Piece> pieces, double seconds, const Limits& limits = {});

/// One search that is being spread. `top_k` takes several, at falling thresholds.
struct Spread {
  /// For `mine_pieces`.
  const MineOptions& options;
  /// They are of about equal estimated cost.
  std::vector<Piece> pieces;
  /// Merges a PieceResult's sets, as `to_bytes` gives them, into the answer. They may come in any
  /// order, and twice.
  std::function<void(std::string_view)> deliver;
  /// Takes the share that is done, and throws once a limit is reached. Call it while waiting.
  std::function<void(double)> check;
};

/// Gives what `mine` gives. `run` must deliver the sets of all pieces, and of all that they hand
/// back.
Patterns mine_in_pieces(const Dataset& data, const MineOptions& options, std::size_t pieces,
                        const std::function<void(const Spread&)>& run, const Limits& limits = {});

}  // namespace zdd
