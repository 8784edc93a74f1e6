#include "bindings.hpp"

namespace zdd::bindings {

void bind_rules(py::module_& module) {
  using Items = std::vector<Item>;
  py::enum_<Measure>(module, "Measure")
      .value("antecedent support", Measure::antecedent_support)
      .value("consequent support", Measure::consequent_support)
      .value("support", Measure::support)
      .value("confidence", Measure::confidence)
      .value("lift", Measure::lift)
      .value("leverage", Measure::leverage)
      .value("conviction", Measure::conviction)
      .value("zhangs_metric", Measure::zhangs_metric)
      .value("jaccard", Measure::jaccard)
      .value("certainty", Measure::certainty)
      .value("kulczynski", Measure::kulczynski)
      .value("count", Measure::count)
      .value("p_value", Measure::p_value);

  py::enum_<Side>(module, "Side")
      .value("antecedent", Side::antecedent)
      .value("consequent", Side::consequent);

  py::class_<Recommendations>(module, "Recommendations")
      .def_readonly("items", &Recommendations::items)
      .def("antecedents", [](const Recommendations& found) { return found.antecedents; })
      .def("confidences", [](const Recommendations& found) { return to_array(found.confidences); })
      .def("lifts", [](const Recommendations& found) { return to_array(found.lifts); });

  py::class_<RuleBatch>(module, "RuleBatch")
      .def(py::init<>())
      .def("__len__", &RuleBatch::size)
      .def_readonly("antecedents", &RuleBatch::antecedents)
      .def_readonly("consequents", &RuleBatch::consequents)
      .def("counts", [](const RuleBatch& rules) { return to_array(rules.counts); })
      .def("measure", [](const RuleBatch& rules, Measure what, Count total, const Limits& limits) {
        return to_array(without_gil([&] { return measure(rules, what, total, limits); }));
      });

  py::class_<Rules>(module, "Rules")
      .def(py::init<Patterns, RuleOptions>())
      .def("size", &Rules::size, WithoutGil())
      .def("empty", &Rules::empty, WithoutGil())
      .def("filter", &Rules::filter, WithoutGil())
      .def("node_count", &Rules::node_count, WithoutGil())
      .def_property_readonly("is_ranked", &Rules::is_ranked)
      .def_property_readonly("data", &Rules::data)
      .def("to_batch", &Rules::to_batch, WithoutGil())
      .def("top", py::overload_cast<const TopOptions&, const Limits&>(&Rules::top, py::const_),
           WithoutGil())
      .def("slice", &Rules::slice, WithoutGil())
      .def("at", &Rules::at, WithoutGil())
      .def("sample", &Rules::sample, WithoutGil())
      .def("evaluate", &Rules::evaluate, WithoutGil())
      .def("recommend_all", &Rules::recommend_all, WithoutGil())
      .def("non_redundant", &Rules::non_redundant, WithoutGil())
      .def(
          "recommend",
          [](const Rules& rules, const Items& basket, std::size_t k, const Limits& limits) {
            Items items;
            for (const Recommendation& found : rules.recommend(basket, k, limits))
              items.push_back(found.item);
            return items;
          },
          WithoutGil());

  module.def("best_rules", &best_rules, WithoutGil());

  py::class_<RuleCursor>(module, "RuleCursor")
      .def(py::init([](const Rules& rules, const Limits& limits) {
        const Released released;
        return std::make_unique<RuleCursor>(rules, limits);
      }))
      .def("next_batch", &RuleCursor::next_batch, WithoutGil());
}

}  // namespace zdd::bindings
