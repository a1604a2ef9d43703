#include "cli/claims.hpp"

#include <map>

namespace wagner::cli {
namespace {

std::map<std::string, Kind>& registered_kinds() {
  static std::map<std::string, Kind> kinds;
  return kinds;
}

}  // namespace

KindRegistration::KindRegistration(Kind kind) {
  const std::string name = kind.name;
  registered_kinds().emplace(name, std::move(kind));
}

const Kind& kind_of(const Table& problem) {
  std::vector<std::string> names;
  for (const auto& [name, kind] : registered_kinds()) names.push_back(name);
  return registered_kinds().at(problem.choice("kind", names));
}

}  // namespace wagner::cli
