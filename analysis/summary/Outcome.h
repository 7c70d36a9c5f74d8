#pragma once

// What a host function leaves behind, in terms of any arguments:
//
//     Field::Field(int n) : size(n) { hipMalloc(&data, n * 4); }
//
// has the parameters `this` and `n`, and writes `n` to `this->size` and a new buffer of `4*n` bytes
// to `this->data`.

#include "analysis/model/Launch.h"

namespace dcu {

struct Outcome {
  struct Write {
    /// The parameter that refers or points to the object.
    unsigned parameter = 0;
    /// The field in that, and so on, by position; empty for the whole.
    std::vector<unsigned> path;
    Argument value;
  };

  /// Made of inputs. A method's object comes first. A pointer's one field is what it points to.
  std::vector<Argument> parameters;
  std::vector<Write> writes;
  Argument result;
  /// What holds if it returns.
  Expr condition;
  /// See `Launch::guess`.
  const Origin *guess = nullptr;
};

/// `outcome` for a call with `arguments`, which are shaped as its parameters are.
Outcome outcomeFor(Outcome outcome, llvm::ArrayRef<Argument> arguments);

} // namespace dcu
