#include "analysis/frontend/evaluate/models/Ptx.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

using llvm::StringRef;

std::string nameOfOperand(size_t position) { return "%" + std::to_string(position); }

/// 3 of `%3`.
std::optional<unsigned> positionOf(StringRef operand) {
  unsigned position = 0;
  return operand.consume_front("%") && llvm::to_integer(operand, position, 10)
             ? std::optional(position)
             : std::nullopt;
}

} // namespace

/// `@p ld.global.v2.f32 {%0, %1}, [%2 + 8]`
struct Ptx::Instruction {
  StringRef predicate;
  /// The parts of the name, between its dots.
  llvm::SmallVector<StringRef, 6> words;
  llvm::SmallVector<StringRef, 4> operands;

  bool is(StringRef name) const { return words.front() == name; }
  bool has(StringRef word) const { return llvm::is_contained(words, word); }

  /// 4 of `v4`, for the letter `v`; else `otherwise`.
  int64_t numberAfter(StringRef letters, int64_t otherwise) const {
    for (const StringRef word : llvm::drop_begin(words))
      if (int64_t number = 0;
          word.find_first_of(letters) == 0 && llvm::to_integer(word.drop_front(), number, 10))
        return number;
    return otherwise;
  }
};

Ptx::Instruction Ptx::parse(StringRef text) {
  Instruction instruction;
  text = text.ltrim("{} \t\r\n");
  if (text.consume_front("@"))
    std::tie(instruction.predicate, text) = llvm::getToken(text);
  const auto [name, rest] = llvm::getToken(text);
  name.split(instruction.words, '.');
  for (text = rest.ltrim(); !text.empty();) {
    const size_t comma = text.find(',', text.starts_with("{") ? text.find('}') : 0);
    instruction.operands.push_back(text.take_front(comma).trim());
    text = comma == StringRef::npos ? "" : text.substr(comma + 1).ltrim();
  }
  return instruction;
}

Value Ptx::valueOf(StringRef operand) const {
  if (int64_t number = 0; llvm::to_integer(operand, number))
    return Value::integer(number);
  return operand.ltrim('%') == "laneid" ? Value::integer(lane) : registers.lookup(operand);
}

void Ptx::run(const clang::GCCAsmStmt &assembly, llvm::MutableArrayRef<Value> operands) {
  const std::string text = assembly.getAsmString();
  if (operands.empty() || StringRef(text).contains("bra"))
    return;
  statement = &assembly;
  const unsigned outputs = assembly.getNumOutputs();
  place = assembly.getNumInputs() > 0 ? assembly.getInputExpr(0) : assembly.getOutputExpr(0);
  registers.clear();
  for (size_t input = outputs; input < operands.size(); ++input)
    registers[nameOfOperand(input)] = operands[input];

  bool onlyMoves = true;
  for (const StringRef line : llvm::split(text, ';')) {
    const Instruction instruction = parse(line);
    // A declaration starts with a dot.
    if (instruction.is("") || instruction.operands.empty() || move(instruction))
      continue;
    onlyMoves = false;
    useMemory(instruction);
    compare(instruction);
  }
  for (unsigned output = 0; onlyMoves && output < outputs; ++output)
    if (const auto result = registers.find(nameOfOperand(output)); result != registers.end())
      operands[output] = result->second;
}

bool Ptx::move(const Instruction &instruction) {
  if (!instruction.predicate.empty() || instruction.operands.size() != 2)
    return false;
  const Value moved = valueOf(instruction.operands[1]);
  const bool isLane = instruction.is("mov") && instruction.operands[1].ends_with("%laneid");
  const bool isAddress =
      isSharedAddress(moved) && ((instruction.is("cvta") && instruction.has("to")) ||
                                 (instruction.is("cvt") && instruction.has("u32")));
  if (isLane || isAddress)
    registers[instruction.operands[0]] = moved;
  return isLane || isAddress;
}

/// Of any other instruction, the result is not known.
void Ptx::compare(const Instruction &instruction) {
  const bool isTest = instruction.is("setp") && instruction.predicate.empty() &&
                      instruction.operands.size() == 3 && instruction.operands[2] == "0" &&
                      (instruction.has("ne") || instruction.has("eq"));
  const Value tested = isTest ? valueOf(instruction.operands[1]) : Value{};
  registers.erase(instruction.operands[0]);
  if (tested.is(Value::Kind::Integer))
    registers[instruction.operands[0]] =
        Value::integer(instruction.has("ne") ? truthOf(tested.number) : equal(tested.number, 0));
}

void Ptx::useMemory(const Instruction &instruction) {
  StringRef predicate = instruction.predicate;
  const bool isNegated = predicate.consume_front("!");
  const Value holds = predicate.empty() ? Value::integer(1) : valueOf(predicate);
  if (!holds.is(Value::Kind::Integer) || instruction.operands.size() < 2)
    return;
  const llvm::SaveAndRestore keptPath(state.path,
                                      state.path && (isNegated ? !holds.number : holds.number));
  const int64_t bytes = instruction.numberAfter("v", 1) * instruction.numberAfter("bfsu", 0) / 8;
  if (instruction.is("cp")) {
    copyAsync(instruction);
  } else if (instruction.is("ld") || instruction.is("st")) {
    const bool isWrite = instruction.is("st");
    const bool isOrdered = llvm::any_of(instruction.words, [](StringRef word) {
      return isOneOf(word, {"relaxed", "acquire", "release", "volatile"});
    });
    record(instruction.operands[isWrite ? 0 : 1],
           {.bytes = bytes, .isWrite = isWrite, .isAtomic = isOrdered});
  } else if (instruction.has("m8n8") &&
             (instruction.is("ldmatrix") || instruction.is("stmatrix"))) {
    // The warp does it together, and eight lanes name the rows of each matrix.
    constexpr int64_t RowBytes = 16;
    const auto meet = [&] {
      recorder.run.waveOperations.emplace_back(recorder.operationAt(*place)).isInLibrary = true;
    };
    const bool isWrite = instruction.is("stmatrix");
    meet();
    record(instruction.operands[isWrite ? 0 : 1], {.bytes = RowBytes, .isWrite = isWrite},
           lane < 8 * instruction.numberAfter("x", 1));
    meet();
  }
}

/// It is taken to be done at once. A fourth operand says how much of it is read, and not zeros.
void Ptx::copyAsync(const Instruction &instruction) {
  if (!(instruction.has("ca") || instruction.has("cg")) || instruction.operands.size() < 3)
    return;
  const int64_t bytes = valueOf(instruction.operands[2]).asInteger().constant().value_or(0);
  const Expr read = instruction.operands.size() > 3 && !instruction.has("L2::cache_hint")
                        ? valueOf(instruction.operands[3]).asInteger()
                        : Expr(bytes);
  record(instruction.operands[1], {.bytes = bytes}, equal(read, bytes));
  record(instruction.operands[0], {.bytes = bytes, .isWrite = true});
}

void Ptx::record(StringRef address, Access access, Expr when) {
  if (!address.consume_front("[") || !address.consume_back("]") || access.bytes <= 0)
    return;
  const auto [written, added] = address.split('+');
  const StringRef base = written.trim();
  const Value start = valueOf(base);
  const Value further = added.empty() ? Value::integer(0) : valueOf(added.trim());
  const llvm::SaveAndRestore keptPath(state.path, state.path && when);
  if (!start.pointsIntoBuffer() || !further.is(Value::Kind::Integer) || state.isDead())
    return;
  access.isInAssembly = true;
  const unsigned outputs = statement->getNumOutputs();
  const unsigned position = positionOf(base).value_or(0);
  recorder.recordAccess(memory.advance(start, further, context.CharTy), access,
                        position >= outputs && position - outputs < statement->getNumInputs()
                            ? *statement->getInputExpr(position - outputs)
                            : *place);
  if (access.isWrite)
    memory.forget(start, originHere(Reason::InlineAssembly));
}

} // namespace dcu
