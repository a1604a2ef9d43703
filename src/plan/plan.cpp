#include "plan/plan.hpp"

namespace wagner {

bool Plan::needs_recovery() const {
  const auto lacks_positions = [&](int list) {
    const Layout& layout = lists[list].layout;
    return !layout.has_all_positions() && layout.representation != Representation::references;
  };
  return method == Method::pollard || lacks_positions(lists.back().left) ||
         lacks_positions(lists.back().right);
}

Plan recovery_plan(const Plan& plan, int top, int bits) {
  Plan subtree{.method = Method::wagner,
               .lists = {plan.lists.begin(), plan.lists.begin() + top + 1}};
  for (List& list : subtree.lists) {
    list.layout = list.recovery;
    if (list.keep == Keep::kept) list.keep = Keep::round;
  }
  subtree.lists.back().zero_bits = bits;
  return subtree;
}

std::vector<int> leaves_below(const Plan& plan, int list) {
  std::vector<int> leaves;
  for (std::vector<int> waiting{list}; !waiting.empty();) {
    const int next = waiting.back();
    waiting.pop_back();
    if (plan.lists[next].is_leaf()) {
      leaves.push_back(next);
    } else {
      waiting.insert(waiting.end(), {plan.lists[next].right, plan.lists[next].left});
    }
  }
  return leaves;
}

}  // namespace wagner
