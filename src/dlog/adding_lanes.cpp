#include "dlog/adding_lanes.hpp"

#include "curves/invert_all.hpp"
#include "curves/isa.hpp"
#include "curves/prime_fields.hpp"

namespace wagner::dlog {
namespace {

// Watches the keys of the lanes for distinguished points and for cycles.
class AddingLanes : public Lanes {
 public:
  AddingLanes(const AddingWalk& walk, int criterion, size_t count)
      : walk_(walk), keys_(count), marks_(count), mask_(walk.distinguishing_mask(criterion)) {}

  void put(size_t lane, const Point& point) final {
    move_to(lane, walk_.chosen(point));
    marks_[lane] = keys_[lane];
  }

  void step(std::vector<size_t>& arrived) final {
    if (clock_++ % AddingWalk::mark_steps == 0) marks_ = keys_;
    const size_t count = keys_.size();
    if (!add_entries()) {
      for (size_t lane = 0; lane < count; ++lane) move_to(lane, walk_.next(get(lane)));
    }
    const uint64_t *keys = keys_.data(), *marks = marks_.data(), mask = mask_;
    for (size_t lane = 0; lane < count; ++lane) {
      if ((keys[lane] & mask) != 0 && keys[lane] != marks[lane]) [[likely]] {
        continue;
      }
      if ((keys[lane] & mask) != 0) {
        if (const std::optional<Point> exit = walk_.escape(get(lane))) move_to(lane, *exit);
      }
      if ((keys[lane] & mask) == 0) arrived.push_back(lane);
    }
  }

 protected:
  // Also sets the key.
  virtual void move_to(size_t lane, const Point& point) = 0;
  // Takes a step in all lanes. Returns false, and moves none, if a point is ± its entry.
  virtual bool add_entries() = 0;

  const AddingWalk& walk_;
  std::vector<uint64_t> keys_;

 private:
  std::vector<uint64_t> marks_;
  const uint64_t mask_;
  uint64_t clock_ = 0;
};

// Leaves every step to the walk's own definition.
class PlainLanes final : public AddingLanes {
 public:
  using AddingLanes::AddingLanes;

  Point get(size_t lane) const override { return points_[lane]; }

 private:
  void move_to(size_t lane, const Point& point) override {
    points_[lane] = point;
    keys_[lane] = walk_.key(point);
  }
  bool add_entries() override { return false; }

  std::vector<Point> points_{keys_.size()};
};

template <typename Field>
class PrimeLanes final : public AddingLanes {
 public:
  PrimeLanes(const AddingWalk& walk, int criterion, size_t count)
      : AddingLanes(walk, criterion, count),
        field_(walk.instance().curve.field().size()),
        points_(count),
        runs_(count),
        rises_(count),
        slopes_(count) {
    for (const Point& entry : walk.table()) table_.push_back(affine(entry));
  }

  Point get(size_t lane) const override {
    return {field_.value(points_[lane].x), field_.value(points_[lane].y)};
  }

 private:
  using Element = typename Field::Element;
  struct Affine {
    Element x, y;
  };

  Affine affine(const Point& point) const {
    return {field_.element(point.x), field_.element(point.y)};
  }

  void move_to(size_t lane, const Point& point) override {
    points_[lane] = affine(point);
    keys_[lane] = AddingWalk::key_of_limb(points_[lane].x[0]);
  }

  // The loops are short, so that the processor overlaps the carry chains of several lanes.
  bool add_entries() override {
    const size_t count = points_.size();
    const int shift = walk_.entry_shift();
    const Affine* const table = table_.data();
    Affine* const points = points_.data();
    Element *const runs = runs_.data(), *const rises = rises_.data(),
                   *const slopes = slopes_.data();
    uint64_t* const keys = keys_.data();

    for (size_t i = 0; i < count; ++i) {
      const Affine& entry = table[keys[i] >> shift];
      runs[i] = field_.difference(entry.x, points[i].x);
      rises[i] = field_.difference(entry.y, points[i].y);
    }
    curves::invert_all(field_, runs, slopes, count);
    if (slopes[0] == Element{}) return false;
    for (size_t i = 0; i < count; ++i) slopes[i] = field_.multiply_short(slopes[i], rises[i]);
    for (size_t i = 0; i < count; ++i) rises[i] = field_.multiply(slopes[i], slopes[i]);
    for (size_t i = 0; i < count; ++i) {
      const Element x = field_.reduce(
          field_.subtract(field_.subtract(rises[i], points[i].x), table[keys[i] >> shift].x));
      runs[i] = field_.difference(points[i].x, x);
      points[i].x = x;
      keys[i] = AddingWalk::key_of_limb(x[0]);
    }
    for (size_t i = 0; i < count; ++i) rises[i] = field_.multiply_short(slopes[i], runs[i]);
    for (size_t i = 0; i < count; ++i) {
      points[i].y = field_.make_even(field_.reduce(field_.subtract(rises[i], points[i].y)));
    }
    return true;
  }

  const Field field_;
  std::vector<Affine> table_, points_;
  std::vector<Element> runs_, rises_, slopes_;
};

template <typename Kernel>
std::unique_ptr<Lanes> make_lanes(const AddingWalk& walk, int criterion, size_t count) {
  return std::make_unique<Kernel>(walk, criterion, count);
}

template <typename Multiplier>
AddingKernel kernel_of_limbs(const Integer& prime, const std::string& multiplier) {
  if (curves::is_secp112r1_prime(prime)) {
    return {multiplier + " modulo 2^128 - 3",
            make_lanes<PrimeLanes<curves::Secp112Field<Multiplier>>>};
  }
  const int limbs = curves::limb_count(prime);
  const std::array makers{make_lanes<PrimeLanes<curves::Montgomery<2, Multiplier>>>,
                          make_lanes<PrimeLanes<curves::Montgomery<3, Multiplier>>>,
                          make_lanes<PrimeLanes<curves::Montgomery<4, Multiplier>>>};
  return {multiplier + " on " + std::to_string(limbs) + " limbs", makers.at(limbs - 2)};
}

}  // namespace

AddingKernel adding_kernel(const curves::Field& field) {
  if (field.binary()) return {"plain arithmetic", make_lanes<PlainLanes>};
  if (curves::limb_count(field.size()) == 1) {
    return {"one limb", make_lanes<PrimeLanes<curves::Montgomery<1>>>};
  }
#if defined(__x86_64__)
  if (curves::may_use_mulx()) return kernel_of_limbs<curves::MulxRows>(field.size(), "mulx");
#endif
  return kernel_of_limbs<curves::Comba>(field.size(), "Comba");
}

}  // namespace wagner::dlog
