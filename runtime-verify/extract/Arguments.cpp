#include "runtime-verify/extract/Arguments.h"

#include "runtime-verify/experiment/Contents.h"
#include "runtime-verify/extract/NumberTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

namespace dcu {
namespace {

using namespace clang;
using Argument = Experiment::Argument;

constexpr int64_t OpenInteger = 4;
constexpr double OpenReal = 0.75;
/// A prime, so that a pattern does not repeat in step with a block or a row.
constexpr int64_t PatternElements = 251;
constexpr int64_t MostPatternBytes = 4096;
/// The size of a buffer that the experiment gives no size for.
constexpr int64_t RoomyElementsPerThread = 16;
constexpr int64_t LeastRoomyBytes = int64_t{1} << 20;
constexpr int64_t MostRoomyBytes = int64_t{64} << 20;
/// Types that point to each other in many ways would make a buffer for each path.
constexpr size_t MostPointersDeep = 3;

/// Where a value goes, and what is known of it.
struct Slot {
  Image &image;
  int64_t bit;
  /// Null if the experiment says nothing.
  const Argument *given;
  /// As the user would write it. Empty in a buffer, whose values are random.
  std::string name;
  /// The innermost field around it.
  const FieldDecl *field = nullptr;

  Slot part(int64_t bits, const std::string &partName, const std::string &suffix) const {
    const Argument *found = nullptr;
    if (given)
      for (const Argument &one : given->fields)
        found = one.name == partName ? &one : found;
    return {image, bit + bits, found, name.empty() ? "" : name + suffix, field};
  }

  std::string description() const { return name.empty() ? "a buffer's element" : "'" + name + "'"; }

  bool has(Argument::Kind kind) const { return given && given->kind == kind; }

  void store(const llvm::APInt &value) const {
    for (unsigned index = 0; index < value.getBitWidth(); ++index)
      image.bytes[(bit + index) / 8] |= value[index] << (bit + index) % 8;
  }
};

const VarDecl *capturedBy(const FieldDecl &field) {
  const auto *lambda = cast<CXXRecordDecl>(field.getParent());
  const LambdaCapture *capture =
      lambda->isLambda() ? lambda->getCapture(field.getFieldIndex()) : nullptr;
  return capture && capture->capturesVariable() ? dyn_cast<VarDecl>(capture->getCapturedVar())
                                                : nullptr;
}

/// A generic lambda captures even the constants that it uses.
std::optional<Argument> constantOf(const VarDecl &variable) {
  const bool isConstant = variable.isUsableInConstantExpressions(variable.getASTContext());
  const APValue *value = isConstant ? variable.evaluateValue() : nullptr;
  if (value && value->isInt())
    return Argument{.kind = Argument::Kind::Integer,
                    .integer = value->getInt().extOrTrunc(64).getSExtValue()};
  return std::nullopt;
}

class Layout {
public:
  Layout(const ASTContext &ast, PreparedExperiment &prepared) : ast(ast), prepared(prepared) {
    for (const Experiment::Buffer &buffer : prepared.experiment.buffers)
      prepared.buffers.push_back({.name = buffer.name,
                                  .bytes = buffer.bytes,
                                  .elementBytes = std::max<int64_t>(1, buffer.elementBytes),
                                  .hasMadeUpSize = buffer.inferred});
  }

  void addParameter(const ParmVarDecl &parameter, const Argument *given) {
    const QualType type = parameter.getType();
    Image image{std::vector<uint8_t>(bytesOf(type))};
    write(type,
          {image, 0, given, parameter.getName().empty() ? "(unnamed)" : parameter.getName().str()});
    prepared.arguments.push_back(std::move(image));
  }

  llvm::Error finish() {
    for (size_t buffer = 0; buffer < prepared.buffers.size(); ++buffer)
      fill(buffer, ast.FloatTy);
    noteInferredSubject();
    for (const auto [buffer, given] : llvm::zip(prepared.buffers, prepared.experiment.buffers))
      if (given.contents.kind != Experiment::Contents::Kind::Any)
        if (const auto words = llvm::expectedToOptional(setContents(buffer, given.contents)))
          prepared.assumptions.push_back(*words);
    if (!chosen.empty())
      prepared.assumptions.push_back("the finding leaves these arguments open: " +
                                     llvm::join(chosen, ", "));
    if (!roomy.empty())
      prepared.assumptions.push_back("no size is known for " + llvm::join(roomy, ", ") +
                                     ", so there is room to spare");
    return failure.empty() ? llvm::Error::success() : llvm::createStringError(failure);
  }

private:
  int64_t bytesOf(QualType type) const { return ast.getTypeSizeInChars(type).getQuantity(); }

  void write(QualType type, const Slot &slot) {
    if (type->isIncompleteType())
      return;
    if (const llvm::fltSemantics *format = formatOf(type, ast))
      writeReal(type, *format, slot);
    else if (type->isIntegralOrEnumerationType())
      writeInteger(type, ast.getTypeSize(type), slot);
    else if (type->isPointerType() || type->isReferenceType())
      writePointer(type->getPointeeType(), slot);
    else if (const auto *record = type->getAsCXXRecordDecl())
      writeRecord(*record, slot);
    else if (const ConstantArrayType *array = ast.getAsConstantArrayType(type))
      writeElements(array->getElementType(), array->getZExtSize(), slot);
    else if (const auto *vector = type->getAs<VectorType>())
      writeElements(vector->getElementType(), vector->getNumElements(), slot);
    else if (const auto *complex = type->getAs<ComplexType>())
      writeElements(complex->getElementType(), 2, slot);
  }

  void noteInferredSubject() {
    const Experiment &experiment = prepared.experiment;
    if (experiment.subjectBuffer < 0 || !experiment.buffers[experiment.subjectBuffer].inferred ||
        prepared.question >= Question::AnyFault)
      return;
    const PreparedExperiment::Buffer &subject = prepared.buffers[experiment.subjectBuffer];
    const std::string name = "'" + subject.name + "'";
    if (llvm::none_of(prepared.assumptions,
                      [&](llvm::StringRef text) { return text.contains(name); }))
      prepared.assumptions.push_back(
          "the allocation of " + name + " is not in view, so its size of " +
          std::to_string(subject.bytes / subject.elementBytes) + " elements is inferred");
  }

  void noteChoice(const Slot &slot, const std::string &value) {
    constexpr size_t MostListed = 8;
    if (!slot.name.empty() && chosen.size() <= MostListed)
      chosen.push_back(chosen.size() < MostListed ? slot.name + " = " + value : "...");
  }

  void writeReal(QualType type, const llvm::fltSemantics &format, const Slot &slot) {
    double value = slot.name.empty() ? 0.25 + static_cast<double>(random() % 768) / 1024 : OpenReal;
    if (slot.has(Argument::Kind::Real))
      value = slot.given->real;
    else if (slot.has(Argument::Kind::Integer))
      value = static_cast<double>(slot.given->integer);
    else if (!slot.name.empty()) {
      noteChoice(slot, "0.75");
      prepared.openReals.push_back(
          {slot.name, prepared.arguments.size(), slot.bit / 8, numbersIn(type, ast)});
    }
    llvm::APFloat converted(value);
    bool inexact = false;
    converted.convert(format, llvm::APFloat::rmNearestTiesToEven, &inexact);
    slot.store(converted.bitcastToAPInt());
  }

  void writeInteger(QualType type, unsigned bits, const Slot &slot) {
    int64_t value = slot.name.empty() ? 1 + static_cast<int64_t>(random() % 3) : OpenInteger;
    const EnumDecl *enumeration = type->getAsEnumDecl();
    if (type->isBooleanType() || bits < 4)
      value = 1;
    else if (enumeration && !enumeration->enumerators().empty())
      value = enumeration->enumerator_begin()->getInitVal().getExtValue();
    if (slot.has(Argument::Kind::Integer))
      value = slot.given->integer;
    else
      noteChoice(slot, std::to_string(value));
    if (!slot.has(Argument::Kind::Integer) && !slot.name.empty())
      prepared.guesses.push_back(slot.name);
    slot.store(llvm::APInt(64, value, /*isSigned=*/true).sextOrTrunc(bits));
  }

  void writePointer(QualType pointee, const Slot &slot) {
    if (pointee->isFunctionType()) {
      failure = slot.description() + " points to a function, which only the program can choose";
      return;
    }
    const bool isGiven = slot.has(Argument::Kind::Pointer);
    const int buffer = isGiven ? slot.given->buffer : openBuffer(pointee, slot);
    if (buffer < 0 || buffer >= std::ssize(prepared.buffers))
      return;
    slot.image.pointers.push_back({slot.bit / 8, buffer, isGiven ? slot.given->integer : 0});
    fill(buffer, pointee);
  }

  /// A buffer's elements share one target for each field. A linked list ends in null.
  int openBuffer(QualType pointee, const Slot &slot) {
    PreparedExperiment::Buffer target{
        slot.name, 0, pointee->isIncompleteType() ? 1 : std::max<int64_t>(1, bytesOf(pointee))};
    const int next = static_cast<int>(prepared.buffers.size());
    if (slot.name.empty()) {
      target.holder = filling.back().second;
      PreparedExperiment::Buffer &holder = prepared.buffers[target.holder];
      holder.holdsPointers = true;
      if (llvm::is_contained(llvm::make_first_range(filling),
                             pointee.getCanonicalType().getTypePtr()) ||
          filling.size() > MostPointersDeep)
        return -1;
      if (const auto [known, isNew] = targets.try_emplace({target.holder, slot.field}, next);
          !isNew)
        return known->second;
      target.name =
          slot.field ? holder.name + "." + slot.field->getNameAsString() : "*" + holder.name;
    }
    prepared.buffers.push_back(target);
    return next;
  }

  int64_t roomyBytes(int64_t elementBytes) const {
    double bytes = static_cast<double>(elementBytes * RoomyElementsPerThread);
    for (int axis = 0; axis < 3; ++axis)
      bytes *=
          static_cast<double>(prepared.experiment.grid[axis] * prepared.experiment.block[axis]);
    return static_cast<int64_t>(std::clamp<double>(bytes, LeastRoomyBytes, MostRoomyBytes));
  }

  /// A buffer holds values of the type that it is first seen as.
  void fill(size_t index, QualType element) {
    if (!filled.insert(index).second)
      return;
    if (element->isIncompleteType() || element->isFunctionType() || bytesOf(element) == 0)
      element = ast.FloatTy;
    const int64_t count =
        std::clamp<int64_t>(MostPatternBytes / bytesOf(element), 1, PatternElements);
    Image pattern{std::vector<uint8_t>(count * bytesOf(element))};
    filling.emplace_back(element.getCanonicalType().getTypePtr(), index);
    writeElements(element, count, {pattern, 0, nullptr, ""});
    filling.pop_back();

    PreparedExperiment::Buffer &buffer = prepared.buffers[index];
    buffer.pattern = std::move(pattern);
    buffer.numbers = numbersIn(element, ast);
    const std::vector<Experiment::Buffer> &given = prepared.experiment.buffers;
    if (buffer.bytes > 0 || (index < given.size() && !given[index].inferred))
      return;
    if (std::cmp_equal(index, prepared.experiment.subjectBuffer) &&
        prepared.question < Question::AnyFault)
      return;
    buffer.bytes = roomyBytes(buffer.elementBytes);
    if (!buffer.name.empty())
      roomy.push_back("'" + buffer.name + "'");
  }

  void writeElements(QualType element, int64_t count, const Slot &slot) {
    const int64_t bytes = bytesOf(element);
    const size_t pointers = slot.image.pointers.size();
    for (int64_t index = 0; index < count; ++index) {
      // A long array of numbers in a buffer repeats, as the buffer does.
      if (index >= PatternElements && slot.name.empty() && slot.image.pointers.size() == pointers) {
        uint8_t *to = &slot.image.bytes[slot.bit / 8 + index * bytes];
        std::copy_n(to - PatternElements * bytes, bytes, to);
        continue;
      }
      const std::string name = std::to_string(index);
      write(element, slot.part(index * bytes * 8, name, "[" + name + "]"));
    }
  }

  void writeRecord(const CXXRecordDecl &record, const Slot &slot) {
    if (record.isInvalidDecl() || record.isDynamicClass()) {
      failure = slot.description() + " has a type with " +
                (record.isInvalidDecl() ? "errors" : "virtual functions");
      return;
    }
    const ASTRecordLayout &layout = ast.getASTRecordLayout(&record);
    for (const CXXBaseSpecifier &base : record.bases()) {
      const CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl();
      const int64_t bit = slot.bit + ast.toBits(layout.getBaseClassOffset(inherited));
      writeRecord(*inherited, {slot.image, bit, slot.given, slot.name});
    }
    const FieldDecl *active = record.isUnion() ? activeMember(record, slot) : nullptr;
    for (const FieldDecl *field : record.fields())
      if (!active || field == active)
        writeField(*field, static_cast<int64_t>(layout.getFieldOffset(field->getFieldIndex())),
                   slot);
  }

  /// The member that the experiment gives a value for, or else the first.
  static const FieldDecl *activeMember(const CXXRecordDecl &record, const Slot &slot) {
    const bool hasFields = slot.given && !slot.given->fields.empty();
    for (const FieldDecl *field : record.fields())
      if (slot.part(0, field->getName().str(), "").given ||
          (hasFields && field->isAnonymousStructOrUnion()))
        return field;
    return record.field_empty() ? nullptr : *record.field_begin();
  }

  void writeField(const FieldDecl &field, int64_t bits, const Slot &whole) {
    if (field.isAnonymousStructOrUnion())
      return write(field.getType(), {whole.image, whole.bit + bits, whole.given, whole.name});
    const VarDecl *captured = capturedBy(field);
    const std::string name = (captured ? captured->getName() : field.getName()).str();
    Slot slot = whole.part(bits, name, "." + name);
    slot.field = &field;
    const std::optional<Argument> constant = captured ? constantOf(*captured) : std::nullopt;
    slot.given = constant ? &*constant : slot.given;
    if (!field.isBitField())
      write(field.getType(), slot);
    else if (!field.isUnnamedBitField())
      writeInteger(field.getType(), field.getBitWidthValue(), slot);
  }

  const ASTContext &ast;
  PreparedExperiment &prepared;
  // The standard fixes this engine's sequence, so every host fills buffers alike.
  std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed)
  llvm::DenseSet<size_t> filled;
  /// The buffers that are being filled, each with its type.
  std::vector<std::pair<const Type *, int>> filling;
  llvm::DenseMap<std::pair<int, const FieldDecl *>, int> targets;
  std::vector<std::string> chosen;
  std::vector<std::string> roomy;
  std::string failure;
};

} // namespace

llvm::Error layOutArguments(const FunctionDecl &kernel, PreparedExperiment &prepared) {
  Layout layout(kernel.getASTContext(), prepared);
  const std::vector<Argument> &given = prepared.experiment.arguments;
  for (unsigned index = 0; index < kernel.getNumParams(); ++index)
    layout.addParameter(*kernel.getParamDecl(index),
                        index < given.size() ? &given[index] : nullptr);
  return layout.finish();
}

} // namespace dcu
