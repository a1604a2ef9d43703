#include <memory>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/units.hpp"
#include "cli/claims.hpp"
#include "cli/command.hpp"

namespace wagner::cli {
namespace {

struct VerifyRequest {
  std::string file;
  std::optional<std::string> problem;
  std::vector<std::string> overrides;
  bool json = false;
};

Table read_document(const std::string& text, const std::filesystem::path& path) {
  Json content;
  try {
    // The parser has no recursion, but copying a document has.
    content = Json::parse(text, [&](int depth, Json::parse_event_t, Json&) {
      if (depth > 32) refuse("{} is nested too deeply to be a solutions.json", path.string());
      return true;
    });
  } catch (const Json::exception& error) {
    const std::string_view detail = error.what();
    refuse("{} is not JSON ({}); use the whole solutions.json, or type only the positions",
           path.string(), trim(detail.substr(detail.find(']') + 1, 200)));
  }
  Table document(std::move(content),
                 {.name = path.string(), .directory = path.parent_path(), .may_have_moved = true});
  if (document.has("version") && document.integer("version", 1, INT32_MAX) > 1) {
    document.refuse_key("version", "is from a later release of wagner; verify it with that one");
  }
  return document;
}

Verdict check(const VerifyRequest& request) {
  std::filesystem::path path = request.file == "-" ? "/dev/stdin" : request.file;
  if (std::filesystem::is_directory(path)) path /= "solutions.json";
  const std::string text = normalize_text(read_file(path, 256 * MiB));
  std::optional<Table> problem;
  if (request.problem) problem = read_toml(*request.problem, request.overrides).table("problem");
  if (!request.problem && !request.overrides.empty()) refuse("--set needs --problem CONFIG");

  // A list of positions may come in braces too, but without quotes.
  if (trim(text).starts_with('{') && trim(trim(text).substr(1)).starts_with('"')) {
    const Table document = read_document(text, path);
    if (!problem && !document.has("problem")) {
      refuse("{} does not say which problem it solves; add --problem CONFIG", path.string());
    }
    if (!problem) problem = document.table("problem");
    return kind_of(*problem).verify_document(*problem, document);
  }
  if (!problem) problem = parse_toml("kind = 'fsb'\nvariant = 48", {"the default problem", {}, {}});
  const Kind& kind = kind_of(*problem);
  if (!kind.verify_typed)
    refuse("{}: a {} is verified from its solutions.json", path.string(), kind.name);
  Verdict verdict = kind.verify_typed(*problem, text, path.string());
  if (!verdict.valid && !request.problem) {
    verdict.text += " (checked against FSB48; name another problem with --problem CONFIG)";
  }
  return verdict;
}

void declare_verify(Command command) {
  const auto request = std::make_shared<VerifyRequest>();
  command.required("FILE", request->file, "A solutions.json, its run directory, or typed positions")
      .text("--problem", "CONFIG", request->problem,
            "The problem (default: the one in FILE, or an FSB48 collision)")
      .overrides(request->overrides)
      .json_flag(request->json)
      .on_one_rank([request](const World& world) {
        const Verdict verdict = check(*request);
        if (request->json) {
          print_json(world, {{"valid", verdict.valid},
                             {verdict.valid ? "statement" : "reason", verdict.text}});
        } else {
          print(world, (verdict.valid ? "Valid: " : "Not valid: ") + verdict.text);
        }
        return verdict.valid ? ExitStatus::done : ExitStatus::negative;
      });
}

const Registration verify_command(20, "verify", "Check a solution, and print what it proves",
                                  declare_verify);

}  // namespace
}  // namespace wagner::cli
