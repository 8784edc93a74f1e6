#include "bindings.hpp"

namespace zdd::bindings {
namespace {

using PieceTuple = std::tuple<std::vector<std::uint32_t>, std::uint32_t, std::uint32_t>;

std::vector<PieceTuple> as_tuples(const std::vector<Piece>& pieces) {
  std::vector<PieceTuple> tuples;
  for (const Piece& piece : pieces) tuples.emplace_back(piece.route, piece.first, piece.end);
  return tuples;
}

}  // namespace

void bind_pieces(py::module_& module) {
  module.def(
      "mine_pieces",
      [](const Dataset& data, const MineOptions& options, const std::vector<PieceTuple>& tuples,
         double seconds, const Limits& limits) {
        std::vector<Piece> pieces;
        for (const PieceTuple& tuple : tuples) pieces.push_back(std::make_from_tuple<Piece>(tuple));
        const PieceResult result = mine_pieces(data, options, pieces, seconds, limits);
        return std::pair(result.sets, as_tuples(result.rest));
      },
      WithoutGil());

  // A Spread lives only during the call that it is passed to.
  py::class_<Spread>(module, "Spread")
      .def_property_readonly("min_count",
                             [](const Spread& spread) { return spread.options.min_count; })
      .def_property_readonly("pieces",
                             [](const Spread& spread) { return as_tuples(spread.pieces); })
      .def(
          "deliver", [](const Spread& spread, std::string_view saved) { spread.deliver(saved); },
          WithoutGil())
      .def("check", [](const Spread& spread, double share) { spread.check(share); }, WithoutGil());

  module.def("mine_in_pieces",
             [](const Dataset& data, const MineOptions& options, std::size_t pieces,
                const py::function& run, const Limits& limits) {
               const Released released;
               const auto run_in_python = [&](const Spread& spread) {
                 const py::gil_scoped_acquire gil;
                 call_python(run, py::cast(&spread, py::return_value_policy::reference));
               };
               return mine_in_pieces(data, options, pieces, run_in_python, limits);
             });
}

}  // namespace zdd::bindings
