#include <fcntl.h>
#include <fmt/format.h>

#include <cstring>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "base/vector_target.hpp"
#include "cli/hash_options.hpp"
#include "crypto/digest_list.hpp"
#include "crypto/fsb_hash.hpp"

namespace wagner::cli {
namespace {

struct HashRequest {
  std::optional<int> variant;
  std::vector<std::string> files;
  bool check = false;
  bool quiet = false;
  bool status = false;
  bool strict = false;
  bool ignore_missing = false;
  bool json = false;
};

// As in sha256sum, a file that cannot be read does not keep the others from being hashed.
class FileHasher {
 public:
  FileHasher(const World& world, const HashRequest& request) : world_(world), request_(request) {}

  ExitStatus run() {
    if (!request_.check && !request_.variant) {
      refuse("name the hash with --variant: one of {}", fmt::join(fsb_variants, ", "));
    }
    if (!request_.check && (request_.status || request_.strict || request_.ignore_missing)) {
      refuse("--status, --strict and --ignore-missing need --check");
    }
    for (const std::string& name :
         request_.files.empty() ? std::vector<std::string>{"-"} : request_.files) {
      try {
        request_.check ? check_list(name) : hash(name);
      } catch (const Error& error) {
        if (error.status() != ExitStatus::bad_input) throw;
        complain(ExitStatus::bad_input, error.what());
      }
    }
    if (request_.json) print_json(world_, {{"ok", status_ == ExitStatus::done}, {"files", rows_}});
    return status_;
  }

 private:
  std::vector<uint8_t> digest_of(int variant, const std::string& name) {
    const Descriptor file(name == "-" ? dup(STDIN_FILENO)
                                      : open(name.c_str(), O_RDONLY | O_CLOEXEC));
    FsbHash hash = fresh_hashes_.try_emplace(variant, variant).first->second;
    for (;;) {
      const ssize_t count = file.is_open() ? read(file.get(), buffer_.data(), buffer_.size()) : -1;
      if (count == 0) return hash.digest();
      if (count > 0) hash.update(std::span(buffer_).first(count));
      if (count < 0 && errno != EINTR) refuse("cannot read {}: {}", name, std::strerror(errno));
    }
  }

  void hash(const std::string& name) {
    const DigestLine line{digest_of(*request_.variant, name), name};
    if (request_.json) {
      rows_.push_back({{"name", name}, {"digest", to_hex(line.digest)}});
    } else {
      print(world_, format_digest_line(line));
    }
  }

  void check_list(const std::string& list) {
    const std::string bytes = read_file(list == "-" ? "/dev/stdin" : list, GiB);
    // Names are bytes, which only a list that an editor has saved may have had recoded.
    const bool is_recoded = bytes.starts_with('\xef') || bytes.find('\0') != std::string::npos ||
                            bytes.find('\r') != std::string::npos;
    const std::string text = is_recoded ? normalize_text(bytes) : bytes;
    uint64_t number = 0, sound = 0, checked = 0, failed = 0;
    std::vector<uint64_t> malformed;
    for (const std::string_view row : split(text, '\n')) {
      ++number;
      if (trim(row).empty() || trim(row).starts_with('#')) continue;
      const auto line = parse_digest_line(row);
      const int bits = line ? static_cast<int>(8 * line->digest.size()) : 0;
      if (!fsb_variant(bits) || bits != request_.variant.value_or(bits)) {
        malformed.push_back(number);
        continue;
      }
      ++sound;
      if (request_.ignore_missing && line->name != "-" && access(line->name.c_str(), F_OK) != 0 &&
          errno == ENOENT) {
        continue;
      }
      ++checked;
      if (!check_file(bits, *line)) ++failed;
    }
    if (sound == 0) {
      refuse("{} has no line with an FSB{} digest, two spaces and a name; see 'wagner hash --help'",
             list, request_.variant ? std::to_string(*request_.variant) : "");
    }
    if (!malformed.empty()) {
      complain(request_.strict ? ExitStatus::negative : ExitStatus::done,
               fmt::format("{}:{}: skipped this improperly formatted line, and {} more", list,
                           malformed.front(), malformed.size() - 1));
    }
    if (checked == 0) complain(ExitStatus::negative, list + ": none of its files is there");
    if (failed > 0) {
      complain(ExitStatus::negative,
               fmt::format("{}: {} of {} files FAILED", list, failed, checked));
    }
  }

  bool check_file(int variant, const DigestLine& line) {
    std::string verdict;
    try {
      verdict = digest_of(variant, line.name) == line.digest ? "OK" : "FAILED";
    } catch (const Error& error) {
      complain(ExitStatus::negative, error.what());
      verdict = "FAILED open or read";
    }
    const bool is_ok = verdict == "OK";
    if (request_.json) {
      rows_.push_back({{"name", line.name}, {"ok", is_ok}});
    } else if (!request_.status && !(is_ok && request_.quiet)) {
      print(world_, line_with_name("", line.name, ": " + verdict));
    }
    return is_ok;
  }

  void complain(ExitStatus status, const std::string& message) {
    status_ = std::max(status_, status);
    if (request_.status && status != ExitStatus::bad_input) return;
    std::fprintf(stderr, "wagner: %s\n", message.c_str());
  }

  const World& world_;
  const HashRequest& request_;
  std::map<int, FsbHash> fresh_hashes_;
  // Small, so that it leaves the L2 cache to the matrix.
  std::vector<uint8_t> buffer_ = std::vector<uint8_t>(32 * KiB);
  Json rows_ = Json::array();
  ExitStatus status_ = ExitStatus::done;
};

void declare_hash(Command command) {
  const auto request = std::make_shared<HashRequest>();
  command.texts("FILE", "", request->files,
                "Files, or lists with --check (default: -, standard input)");
  declare_variant_option(command, request->variant);
  command.flag("-c,--check", request->check, "Read lists of digests, and check their files")
      .flag("--quiet", request->quiet, "With --check, print only failures")
      .flag("--status", request->status, "With --check, let the exit status speak alone")
      .flag("--strict", request->strict, "With --check, fail on a malformed line")
      .flag("--ignore-missing", request->ignore_missing, "With --check, skip files that are absent")
      .custom("--vectors", "TARGET", limit_vector_target, "The widest vector code, as for collide")
      .json_flag(request->json)
      .examples(
          "  printf abc | wagner hash --variant 48\n"
          "  wagner hash --variant 256 *.tar > FSB256SUMS\n"
          "  wagner hash --check FSB256SUMS")
      .on_one_rank([request](const World& world) { return FileHasher(world, *request).run(); });
}

const Registration hash_command(75, "hash", "Print or check FSB digests, as sha256sum does",
                                declare_hash);

}  // namespace

void declare_variant_option(Command& command, std::optional<int>& target) {
  const std::string variants = fmt::format("{}", fmt::join(fsb_variants, ", "));
  const auto take = [variants, &target](const std::string& value) {
    target = fsb_variant_named(value);
    if (!target) refuse("--variant must be one of {}, not '{}'", variants, excerpt(value));
  };
  command.custom("--variant", "N", take, "The FSB variant: " + variants);
}

}  // namespace wagner::cli
