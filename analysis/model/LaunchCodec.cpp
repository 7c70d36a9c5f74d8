#include "analysis/model/LaunchCodec.h"

#include "analysis/model/Arena.h"
#include "analysis/model/ExprWalk.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace dcu {
namespace {

// The text is a run of words. A shared object is 0 when absent, a number below 0 when it was
// written before, and otherwise 1 and then its members. One `members` function for each type
// serves both directions, so the two cannot drift apart.

template <typename Codec> void members(Codec &io, Place &place) {
  io(place.file, place.line, place.column, place.endLine, place.endColumn);
}
template <typename Codec> void members(Codec &io, std::string &text) { io(text); }
template <typename Codec> void members(Codec &io, Site &site) {
  io(site.place, site.caller, site.callee);
}
template <typename Codec> void members(Codec &io, Origin &origin) {
  io(origin.reason, origin.site, origin.detail);
}
template <typename Codec> void members(Codec &io, Symbol &symbol) {
  int64_t typical = symbol.typical.value_or(-1);
  Interval &usual = symbol.usualRange.emplace(symbol.usualRange.value_or(symbol.range));
  io(symbol.kind, symbol.name, symbol.range.low, symbol.range.high, usual.low, usual.high, typical,
     symbol.isCounted, symbol.origin);
  io.list(symbol.sources);
  symbol.typical = typical < 0 ? std::nullopt : std::optional(typical);
}
template <typename Codec> void members(Codec &io, Buffer &buffer) {
  io(buffer.kind, buffer.name, buffer.bytes, buffer.elementBytes, buffer.site, buffer.sizedIn64Bits,
     buffer.origin);
}
template <typename Codec> void members(Codec &io, Derivation &step) {
  io(step.kind, step.value, step.left, step.right, step.name, step.place, step.roundedUp,
     step.isWide, step.isGlobal);
}
template <typename Codec> void members(Codec &io, std::vector<const Derivation *> &steps) {
  io.list(steps);
}
template <typename Codec> void members(Codec &io, Quantity &quantity) {
  io(quantity.value, quantity.derivation);
}
template <typename Codec> void members(Codec &io, Argument &argument) {
  auto bits = std::bit_cast<int64_t>(argument.real);
  io(argument.kind, argument.name, argument.number, bits, argument.buffer, argument.elementBytes,
     argument.origin);
  io.list(argument.fields);
  argument.real = std::bit_cast<double>(bits);
}
template <typename Codec> void members(Codec &io, Launch &launch) {
  io(launch.site, launch.kernelName, launch.kernelKey, launch.sharedBytes, launch.condition,
     launch.tailUses);
  for (unsigned axis = 0; axis < 3; ++axis)
    io(launch.grid[axis], launch.block[axis]);
  io.list(launch.arguments);
}

template <typename T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

class Writer {
public:
  std::string text;

  template <typename... T> void operator()(const T &...values) { (write(values), ...); }
  template <typename List> void list(const List &values) {
    write(values.size());
    for (const auto &value : values)
      write(value);
  }

private:
  llvm::DenseMap<const void *, int64_t> written;

  template <Scalar T> void write(T value) {
    text += std::to_string(static_cast<int64_t>(value)) + " ";
  }
  void write(llvm::StringRef value) { text += "x" + llvm::toHex(value) + " "; }
  void write(const std::string &value) { write(llvm::StringRef(value)); }
  template <typename T>
    requires std::is_class_v<T>
  void write(T value) {
    members(*this, value);
  }
  template <typename T> void write(const T *object) {
    shared(object, [&] { write(*object); });
  }
  void write(Expr expr) {
    shared(expr.get(), [&] {
      (*this)(expr.op(), expr.constantPart(), expr.symbol());
      list(expr.operands());
      list(expr.get()->coefficients);
    });
  }

  void shared(const void *object, llvm::function_ref<void()> writeMembers) {
    if (!object || written.contains(object)) {
      write(-written.lookup(object));
      return;
    }
    write(1);
    writeMembers();
    written.try_emplace(object, written.size() + 1);
  }
};

class Reader {
public:
  explicit Reader(llvm::StringRef text) : rest(text) {}

  bool succeeded() const { return !failed && rest.empty(); }
  template <typename... T> void operator()(T &...values) { (read(values), ...); }
  template <typename List> void list(List &values) {
    size_t size = 0;
    read(size);
    for (; size > 0 && !failed; --size)
      read(values.emplace_back());
  }

private:
  llvm::StringRef rest;
  std::vector<const void *> objects;
  bool failed = false;

  llvm::StringRef word() {
    const auto [first, others] = rest.split(' ');
    rest = others;
    return first;
  }
  template <Scalar T> void read(T &value) {
    int64_t number = 0;
    failed |= word().getAsInteger(10, number);
    value = static_cast<T>(number);
  }
  void read(std::string &value) {
    llvm::StringRef digits = word();
    failed |= !digits.consume_front("x") || !llvm::tryGetFromHex(digits, value);
  }
  void read(llvm::StringRef &value) {
    std::string *kept = Arena::keep(std::string());
    read(*kept);
    value = *kept;
  }
  template <typename T>
    requires std::is_class_v<T>
  void read(T &value) {
    members(*this, value);
  }
  template <typename T> void read(const T *&object) {
    object = static_cast<const T *>(shared([&] {
      T *fresh = Arena::keep(T{});
      read(*fresh);
      return fresh;
    }));
  }
  void read(Expr &expr) {
    expr = Expr(static_cast<const ExprNode *>(shared([&] { return readNode().get(); })));
  }

  Expr readNode() {
    Op op = Op::Sum;
    int64_t constant = 0;
    const Symbol *symbol = nullptr;
    llvm::SmallVector<Expr> operands;
    llvm::SmallVector<int64_t> coefficients;
    (*this)(op, constant, symbol);
    list(operands);
    list(coefficients);
    if (failed)
      return {};
    return symbol ? makeSymbol(*symbol) : rebuild(op, operands, coefficients, constant);
  }

  const void *shared(llvm::function_ref<const void *()> readMembers) {
    int64_t tag = 0;
    read(tag);
    failed |= tag < -static_cast<int64_t>(objects.size());
    if (failed || tag == 0)
      return nullptr;
    return tag < 0 ? objects[-tag - 1] : objects.emplace_back(readMembers());
  }
};

} // namespace

std::string encodeLaunch(const Launch &launch) {
  Writer writer;
  writer(launch);
  return writer.text;
}

llvm::Expected<Launch *> decodeLaunch(llvm::StringRef text) {
  Launch *launch = Arena::keep(Launch{});
  Reader reader(text);
  reader(*launch);
  if (!reader.succeeded())
    return llvm::createStringError("a launch from another file is damaged");
  return launch;
}

} // namespace dcu
