#pragma once

#include "analysis/frontend/evaluate/host/HostMemory.h"
#include "analysis/summary/Outcome.h"

namespace dcu {

/// Values as they go into and come out of another file's host function. Unlike a kernel's
/// arguments, a pointer to one object takes that object along, as its one field.
class Crossing : private Part {
public:
  Crossing(Machine &machine, HostMemory &memory) : Part(machine), memory(memory) {}

  Argument send(const Value &value, clang::QualType type, std::string name, unsigned depth = 0);
  Value receive(const Argument &argument, clang::QualType type);
  /// Whether the fields of such an object are sent one by one.
  bool isPlainRecord(clang::QualType type) const;
  /// Whether `pointer` is that of one object, and not of data.
  bool pointsToObject(const Value &pointer, clang::QualType pointee) const;

  /// Something that was sent, and that may size a launch, was not known.
  bool hasLostAny = false;

private:
  HostMemory &memory;
};

/// How a function gets its object, or one of its parameters.
struct Parameter {
  /// A reference is a pointer here.
  clang::QualType type;
  std::string name;
  bool isReference = false;
};

/// A method's object comes first.
std::vector<Parameter> parametersOf(const clang::FunctionDecl &function);

/// Whether `argument` holds a buffer of known size that a kernel could use.
bool holdsSizedBuffer(const Argument &argument);

} // namespace dcu
