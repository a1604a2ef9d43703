#include "cli/attack_options.hpp"

#include "base/text.hpp"
#include "engine/root_results.hpp"

namespace wagner::cli {

void declare_store_options(Command& command, StoreChoice& store) {
  command
      .texts(
          "--store", "PATH", store.paths,
          "A directory or a formatted device, with {rank}, {host}, {job} or {env:NAME}; repeat it "
          "to stripe (default: the run directory)")
      .bytes("--capacity", store.capacity_bytes,
             "Store space of all ranks together (default: half of the free space, or the whole "
             "device)");
}

void declare_solutions_option(Command& command, std::optional<Wanted>& wanted) {
  const auto take = [&wanted](const std::string& text) {
    const Wanted count = parse_unsigned(trim(text));
    if (count ? *count == 0 || *count > max_solutions : lower_case(trim(text)) != "all") {
      refuse("--solutions must be 'all' or a number from 1 to {}, not '{}'", max_solutions,
             excerpt(text));
    }
    wanted.emplace(count);
  };
  command.custom("--solutions", "N|all", take, "How many solutions to find (default: 1)");
}

}  // namespace wagner::cli
