#include "analysis/frontend/evaluate/DeviceLaunches.h"

#include "analysis/model/Arena.h"

namespace dcu {
namespace {

constexpr Interval Sizes{0, Interval::Infinity};

/// Makes unknown, for the reason `origin`, all that is not the same in another launch and fixed by
/// the host.
class Widener {
public:
  explicit Widener(const Origin *origin) : origin(origin) {}

  /// Returns whether that changed anything.
  bool widen(Launch &all, const Launch &other) {
    for (unsigned axis = 0; axis < 3; ++axis) {
      widen(all.grid[axis].value, other.grid[axis].value, Sizes);
      widen(all.block[axis].value, other.block[axis].value, Sizes);
      all.grid[axis].derivation = all.block[axis].derivation = nullptr;
    }
    widen(all.sharedBytes, other.sharedBytes, Sizes);
    for (const auto [argument, given] : llvm::zip(all.arguments, other.arguments))
      widen(argument, given);
    if (!all.condition.is(1) && all.condition != other.condition)
      change(all.condition, Expr(1));
    return isChanged;
  }

private:
  template <typename T> void change(T &part, T wider) {
    part = std::move(wider);
    isChanged = true;
  }

  static bool isKept(Expr value, Expr other) {
    return value == other && !value.has(trait::Varying | trait::Unreadable);
  }

  void widen(Expr &all, Expr other, Interval values) {
    if (!isKept(all, other) && !(all.symbol() && all.symbol()->origin == origin))
      change(all, makeUnknown(origin, {}, values));
  }

  void widenPointer(Argument &all, const Argument &other) {
    const Buffer *buffer = all.buffer;
    if (!buffer && !other.buffer)
      return;
    const bool mayBeNull = !buffer || !other.buffer || all.isNull.exists() || other.isNull.exists();
    const bool isOwnMemory =
        buffer && (buffer->kind == Buffer::Kind::Local || buffer->isShared() || buffer->choice);
    if (!buffer || ((buffer != other.buffer || isOwnMemory) && buffer->origin != origin))
      change<const Buffer *>(all.buffer, Arena::keep(Buffer{.name = all.name,
                                                            .elementBytes = all.elementBytes,
                                                            .origin = origin}));
    widen(all.number.value, other.number.value, {});
    if (mayBeNull) {
      all.isNull = all.isNull.exists() ? all.isNull : 0;
      widen(all.isNull, Expr(), {0, 1});
    }
  }

  void widen(Argument &all, const Argument &other) {
    using Kind = Argument::Kind;
    all.number.derivation = nullptr;
    if (all.kind == Kind::Pointer && other.kind == Kind::Pointer) {
      widenPointer(all, other);
    } else if (all.kind == Kind::Record && other.kind == Kind::Record) {
      for (const auto [field, given] : llvm::zip(all.fields, other.fields))
        widen(field, given);
    } else if (all.origin != origin && (all.kind != Kind::Integer || other.kind != Kind::Integer ||
                                        !isKept(all.number.value, other.number.value))) {
      change(all, Argument{.name = all.name, .origin = origin});
    }
  }

  const Origin *origin;
  bool isChanged = false;
};

} // namespace

void DeviceLaunches::add(const Launch &launch) {
  const auto [known, isNew] = byKernel.try_emplace(launch.kernelKey, launch, nullptr);
  auto &[all, origin] = known->second;
  if (isNew)
    origin = originAt(launch.site, Reason::NotModelled, "a launch from device code");
  if (Widener(origin).widen(all, launch) || isNew)
    widened.insert(&all);
}

Launch *DeviceLaunches::takeWidened() {
  return widened.empty() ? nullptr : Arena::keep(*widened.pop_back_val());
}

} // namespace dcu
