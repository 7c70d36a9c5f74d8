#pragma once

namespace clang {
class Sema;
} // namespace clang

namespace dcu {

/// Makes Clang go on past a name that nothing declares, as the names of a missing header are.
///
/// Left alone, it drops a launch with an unknown argument, and a kernel with a parameter of an
/// unknown type. After this an unknown value is a `RecoveryExpr` and an unknown type an empty
/// struct. Each mention is still an error, so the analysis knows where not to trust the tree.
///
/// A builtin of DTK's or NVIDIA's compiler is no error: it takes anything and gives any type.
void recoverFromUnknownNames(clang::Sema &sema);

} // namespace dcu
