#include "analysis/frontend/evaluate/Cover.h"

#include "analysis/model/Arena.h"
#include "analysis/solver/Polynomial.h"

#include <map>
#include <numeric>

namespace dcu {
namespace {

/// One entry for each launch.
template <typename T> using Row = std::vector<T>;

template <typename T, typename Get> auto each(const Row<T> &row, Get get) {
  Row<decltype(get(row.front()))> parts;
  llvm::transform(row, std::back_inserter(parts), get);
  return parts;
}

class Coverer {
public:
  explicit Coverer(const Origin *origin) : origin(origin) {}

  Launch cover(const Row<const Launch *> &launches) {
    Launch all = *launches.front();
    all.notFollowed = nullptr;
    all.constants.clear();
    if (!llvm::all_equal(each(launches, [](auto *one) { return one->templateNumbers; })))
      all.templateNumbers.clear();
    for (unsigned axis = 0; axis < 3; ++axis) {
      all.grid[axis] = {cover(each(launches, [&](auto *one) { return one->grid[axis].value; }))};
      all.block[axis] = {cover(each(launches, [&](auto *one) { return one->block[axis].value; }))};
    }
    all.sharedBytes = cover(each(launches, [](auto *one) { return one->sharedBytes; }));
    all.arguments = cover(each(launches, [](auto *one) { return &one->arguments; }));
    ExprSet common(llvm::from_range, conjunctsOf(all.condition));
    for (const Launch *one : launches) {
      const llvm::SmallVector<Expr, 8> own = conjunctsOf(one->condition);
      common.remove_if([&](Expr part) { return !llvm::is_contained(own, part); });
    }
    all.condition = allOf(common.getArrayRef());
    return all;
  }

private:
  /// `start + unit * u`, with the same unknown `u` for all rows that have one shape.
  Expr cover(const Row<Expr> &values) {
    if (llvm::all_equal(values))
      return values.front();
    // A size is taken not to be negative, so `u` must not be where the values are not.
    int64_t start = 0;
    if (llvm::all_of(values, std::mem_fn(&Expr::isConstant)))
      start = *llvm::min_element(each(values, [](Expr value) { return value.constantPart(); }));
    int64_t unit = 0;
    for (const Expr value : values)
      unit = std::gcd(unit, contentOf(value - start));
    const Row<Expr> shape =
        each(values, [&](Expr value) { return *exactQuotient(value - start, unit); });
    Expr &unknown = unknowns[each(shape, [](Expr part) { return part.id(); })];
    if (!unknown.exists()) {
      Interval range = shape.front().range();
      for (const Expr part : shape)
        range = hull(range, part.range());
      unknown = makeUnknown(origin, {}, range);
    }
    return unknown * unit + start;
  }

  const Buffer *cover(const Row<const Buffer *> &buffers) {
    if (llvm::all_equal(buffers))
      return buffers.front();
    const Buffer *&known = covered[buffers];
    if (known)
      return known;
    const Buffer &first = *buffers.front();
    Buffer any{.elementBytes = first.elementBytes, .isEither = true};
    if (llvm::all_of(buffers, [](auto *one) { return one->bytes.exists() && !one->choice; })) {
      any.kind = first.kind;
      any.site = first.site;
      any.bytes = cover(each(buffers, [](auto *one) { return one->bytes; }));
    } else if (!llvm::all_of(buffers, [](auto *one) { return one->isCallers() && !one->origin; })) {
      any.origin = origin;
    }
    return known = Arena::keep(std::move(any));
  }

  void coverPointer(Argument &all, Row<const Argument *> pointers) {
    const bool mayBeNull =
        llvm::any_of(pointers, [](auto *one) { return !one->buffer || one->isNull.exists(); });
    const bool agreeOnNull = llvm::all_of(pointers, [&](auto *one) {
      return !one->buffer == !all.buffer && one->isNull == all.isNull;
    });
    llvm::erase_if(pointers, [](auto *one) { return !one->buffer; });
    if (pointers.empty())
      return;
    all.buffer = cover(each(pointers, [](auto *one) { return one->buffer; }));
    all.number = {cover(each(pointers, [](auto *one) { return one->number.value; }))};
    if (mayBeNull && !agreeOnNull)
      all.isNull = truthOf(makeUnknown(origin, {}, {0, 1}));
  }

  Argument cover(const Row<const Argument *> &arguments) {
    Argument all = *arguments.front();
    if (!llvm::all_equal(each(arguments, [](auto *one) { return one->kind; })))
      return {.name = all.name, .origin = origin};
    if (all.kind == Argument::Kind::Integer)
      all.number = {cover(each(arguments, [](auto *one) { return one->number.value; }))};
    else if (all.kind == Argument::Kind::Pointer)
      coverPointer(all, arguments);
    else if (all.kind == Argument::Kind::Record)
      all.fields = cover(each(arguments, [](auto *one) { return &one->fields; }));
    return all;
  }

  /// As many as the shortest list has; a kernel takes the rest as unknown.
  std::vector<Argument> cover(const Row<const std::vector<Argument> *> &lists) {
    std::vector<Argument> all(
        *llvm::min_element(each(lists, [](auto *list) { return list->size(); })));
    for (size_t position = 0; position < all.size(); ++position)
      all[position] = cover(each(lists, [&](auto *list) { return &(*list)[position]; }));
    return all;
  }

  const Origin *origin;
  std::map<Row<unsigned>, Expr> unknowns;
  std::map<Row<const Buffer *>, const Buffer *> covered;
};

} // namespace

Launch *coverOf(llvm::ArrayRef<const Launch *> launches, const Origin *origin) {
  return Arena::keep(Coverer(origin).cover(launches.vec()));
}

} // namespace dcu
