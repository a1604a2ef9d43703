// A user's parity-check matrix. The engine sees it in a random basis of its column space, so that
// dependent, sparse or constant rows do not skew the lists.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/error.hpp"
#include "base/units.hpp"
#include "problems/kinds.hpp"
#include "problems/linear_algebra.hpp"
#include "problems/list_file.hpp"
#include "problems/syndrome.hpp"

namespace wagner {
namespace {

constexpr uint64_t max_matrix_bytes = 2 * GiB;

class MatrixProblem : public SyndromeProblem {
 public:
  // Without columns, for pricing.
  MatrixProblem(uint64_t columns, int blocks, int rows, const SyndromeGoal& goal)
      : SyndromeProblem(columns, blocks, rows, goal), words_(words_for(rows)) {}

  void load(const ListFile& file, Purpose purpose) {
    input_ = file.input();
    columns_.resize(file.size() * words_);
    file.read(0, file.size(), columns_.data());
    if (purpose == Purpose::verify) return;
    for (size_t block = 0; block < shape_.blocks.size(); ++block) {
      list_columns(block, purpose == Purpose::solve_all);
    }
    choose_basis();
    shape_.memory_bytes = 8 * (columns_.size() + file.size());
  }

  std::string title() const override {
    const std::string rank = shape_.bits < rows_ ? fmt::format(", of rank {}", shape_.bits) : "";
    return fmt::format("a {} in {}{}", goal_.name(), subject(), rank);
  }

  void values(uint64_t /*instance*/, size_t block, std::span<const uint64_t> indices,
              uint64_t* words) const override {
    for (const uint64_t index : indices) {
      map_.apply(&columns_[positions_[block][index] * words_], words);
      words += words_for(shape_.bits);
    }
  }

  Wide target(uint64_t /*instance*/) const override { return map_(goal_.target.value_or(Wide{})); }
  std::vector<Solution> evident_solutions() const override { return evident_; }
  std::optional<std::string> obstacle() const override { return obstacle_; }
  std::vector<InputFile> inputs() const override { return {input_}; }

 private:
  std::span<const uint64_t> words_of(uint64_t position) const {
    return {&columns_[position * words_], words_};
  }
  Wide column(uint64_t position) const override { return Wide::of(words_of(position)); }
  uint64_t position_of(const Pick& pick) const override {
    return positions_[pick.block][pick.index];
  }

  std::string subject() const override {
    return fmt::format("a matrix of {} rows and {} blocks of {} columns", rows_,
                       shape_.blocks.size(), block_size_);
  }

  void list_columns(size_t block, bool keep_repeats) {
    auto& positions = positions_.emplace_back(block_size_);
    std::iota(positions.begin(), positions.end(), block * block_size_);
    if (keep_repeats) return;
    std::ranges::stable_sort(positions, [&](uint64_t first, uint64_t second) {
      return std::ranges::lexicographical_compare(words_of(first), words_of(second));
    });
    const auto same = [&](uint64_t first, uint64_t second) {
      return std::ranges::equal(words_of(first), words_of(second));
    };
    const auto twin = std::ranges::adjacent_find(positions, same);
    if (twin != positions.end() && !goal_.target) {
      Solution& solution = evident_.emplace_back();
      for (size_t other = 0; other < shape_.blocks.size(); ++other) {
        solution.positions.push_back(other == block ? twin[0] : other * block_size_);
        solution.positions.push_back(other == block ? twin[1] : other * block_size_);
      }
    }
    positions.erase(std::ranges::unique(positions, same).begin(), positions.end());
    std::ranges::sort(positions);
    shape_.blocks[block].size = positions.size();
  }

  // Every sum lies in one coset of the span of the differences within blocks.
  void choose_basis() {
    Basis basis;
    Wide first_columns;
    for (const auto& positions : positions_) {
      const Wide first = column(positions[0]);
      first_columns = first_columns ^ first;
      for (size_t at = 1; at < positions.size() && basis.size() < rows_; ++at) {
        basis.add(column(positions[at]) ^ first);
      }
    }
    if (goal_.target && !basis.spans(*goal_.target ^ first_columns)) {
      obstacle_ = "the target lies outside the space that the matrix's inputs reach";
    }
    shape_.bits = std::max(basis.size(), 1);
    std::vector<Wide> images = span_first_images(basis, rows_);
    for (Wide& image : images) image = image.low(shape_.bits);
    map_ = LinearMap(images, shape_.bits);
  }

  size_t words_;
  InputFile input_;
  std::vector<uint64_t> columns_;
  std::vector<std::vector<uint64_t>> positions_;  // of the columns that the engine sees, by block
  LinearMap map_;
  std::vector<Solution> evident_;
  std::optional<std::string> obstacle_;
};

}  // namespace

StatedProblem read_matrix(const Table& table, const ReadOptions& options) {
  table.allow_only(with_file_keys({"kind", "r", "w", "n", "goal", "target", "file"}));
  const int rows = static_cast<int>(table.integer("r", 1, max_value_bits));
  const SyndromeGoal goal = SyndromeGoal::read(table, rows);
  Json stated{{"kind", "matrix"}, {"r", rows}};
  std::unique_ptr<ListFile> file;
  if (table.has("file") || options.purpose != Purpose::price) {
    if (!table.has("file"))
      table.refuse_key("file", "is missing; with n alone a matrix can only be priced");
    file = open_list_file(table.path("file"), FileFormat::read(table, rows, 0, 1), options.note);
    if (file->size() * 8 * words_for(rows) > max_matrix_bytes) {
      table.refuse_key("file", "holds a matrix of over 2 GiB; state it as lists of kind \"xor\"");
    }
    stated["file"] = file->input().path.string();
    FileFormat::write(table, stated);
  }
  const uint64_t columns =
      table.has("n") || !file ? table.integer("n", 2, int64_t{1} << 38) : file->size();
  if (file && file->size() != columns) {
    table.refuse_key("n",
                     fmt::format("is {}, but the file holds {} columns", columns, file->size()));
  }
  const int blocks = read_block_count(table, columns);
  stated.update({{"n", columns}, {"w", blocks}});
  goal.write(stated, rows);
  auto problem = std::make_unique<MatrixProblem>(columns, blocks, rows, goal);
  if (file) problem->load(*file, options.purpose);
  return {std::move(problem), Table(stated, {})};
}

}  // namespace wagner
