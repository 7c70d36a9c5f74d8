#include "analysis/frontend/parse/ErrorLog.h"

#include "analysis/frontend/parse/Parse.h"

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallString.h"

namespace dcu {
namespace {

namespace diag = clang::diag;

constexpr unsigned HarmlessErrors[] = {
    diag::err_static_assert_failed,
    diag::err_static_assert_requirement_failed,
    diag::err_static_assert_expression_is_not_constant,
    diag::err_dynamic_var_init,
    diag::err_shared_var_init,
    diag::err_cuda_device_exceptions,
    diag::err_cuda_vla,
    diag::err_undefined_internal_type,
    diag::err_cuda_host_shared,
    diag::err_variadic_device_fn,
    // nvcc accepts these, and Clang goes on as if they were right.
    diag::err_missing_dependent_template_keyword,
    diag::err_typename_missing,
    diag::err_typename_missing_template,
    diag::err_not_found_by_two_phase_lookup,
    diag::err_found_in_dependent_base,
    diag::err_goto_into_protected_scope,
    diag::err_switch_into_protected_scope,
    diag::err_member_extra_qualification,
    diag::err_pragma_loop_precedes_nonloop,
    diag::err_pragma_loop_compatibility,
    diag::err_requires_positive_value,
};
constexpr unsigned UndeclaredNameErrors[] = {
    diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest, diag::err_unknown_typename,
    diag::err_unknown_typename_suggest};
constexpr unsigned SwallowingErrors[] = {
    diag::err_pp_unterminated_conditional, diag::err_unterminated_block_comment,
    diag::err_unterminated_raw_string, diag::err_unterm_macro_invoc, diag::err_conflict_marker};
/// Their notes list candidates, which says nothing about a clash.
constexpr unsigned NoMatchErrors[] = {
    diag::err_ovl_no_viable_function_in_call, diag::err_ovl_no_viable_member_function_in_call,
    diag::err_ovl_no_viable_function_in_init, diag::err_typecheck_invalid_operands,
    diag::err_typecheck_nonviable_condition,  diag::err_ovl_no_viable_oper,
};

bool isHarmless(unsigned id) {
  const unsigned category = clang::DiagnosticIDs::getCategoryNumberForDiag(id);
  return llvm::is_contained(HarmlessErrors, id) ||
         clang::DiagnosticIDs::getCategoryNameFromID(category) == "Inline Assembly Issue";
}

std::string messageOf(const clang::Diagnostic &info) {
  llvm::SmallString<128> text;
  info.FormatDiagnostic(text);
  // The only suggestions are the placeholders for unknown names.
  return text.str().split('\n').first.split("; did you mean").first.str();
}

bool isInUserCode(const clang::Diagnostic &info) {
  return info.hasSourceManager() && isUserCode(info.getSourceManager(), info.getLocation());
}

ErrorLog::Error placed(const clang::Diagnostic &info, std::string message) {
  return {info.getSourceManager().getFileLoc(info.getLocation()), std::move(message)};
}

bool isAtComparison(const clang::Diagnostic &info) {
  return info.hasSourceManager() && info.getLocation().isValid() &&
         llvm::is_contained({'<', '>'},
                            *info.getSourceManager().getCharacterData(info.getLocation()));
}

} // namespace

void ErrorLog::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                const clang::Diagnostic &info) {
  if (!undeclaredNames.empty())
    noteUseOfTypes(info);
  if (level >= clang::DiagnosticsEngine::Error)
    handleError(info);
  else if (level == clang::DiagnosticsEngine::Note && lastError != 0)
    handleNote(info);
}

void ErrorLog::handleError(const clang::Diagnostic &info) {
  const unsigned id = info.getID();
  lastError = 0;
  unplaced.clear();
  if (id == diag::err_bracket_depth_exceeded)
    limitPassed = "brackets are nested deeper than the limit of 256";
  if (id == diag::err_pp_include_too_deep)
    limitPassed = "includes are nested deeper than the limit of 200";
  refusedDeviceLaunch |= id == diag::err_cuda_device_kernel_launch_not_supported;
  if (isHarmless(id))
    return;

  std::string message = messageOf(info);
  if (id == diag::err_pp_hash_error) {
    if (isInUserCode(info))
      objections.push_back(placed(info, std::move(message)));
    return;
  }
  lastError = id;
  if (llvm::is_contained(SwallowingErrors, id))
    swallowers.push_back(placed(info, message));
  if (llvm::is_contained(UndeclaredNameErrors, id))
    undeclaredNames.insert(llvm::StringRef(message).split('\'').second.split('\'').first.str());
  if (isInUserCode(info))
    errors.push_back(placed(info, std::move(message)));
  else
    unplaced = std::move(message);
}

void ErrorLog::noteUseOfTypes(const clang::Diagnostic &info) {
  llvm::SmallVector<clang::QualType, 2> types;
  for (const unsigned argument : llvm::seq(info.getNumArgs()))
    if (info.getArgKind(argument) == clang::DiagnosticsEngine::ak_qualtype &&
        info.getRawArg(argument) != 0)
      types.push_back(
          clang::QualType::getFromOpaquePtr(std::bit_cast<void *>(info.getRawArg(argument)))
              .getNonReferenceType());
  const unsigned id = info.getID();
  const bool converts =
      id == diag::err_typecheck_nonviable_condition || id == diag::note_ovl_candidate_bad_conv;
  if (id == diag::err_no_member)
    otherTypes.insert(llvm::StringRef(messageOf(info)).drop_back().rsplit('\'').second.str());
  for (const auto [position, type] : llvm::enumerate(types)) {
    const clang::RecordDecl *record = type->getAsRecordDecl();
    if (!record || !undeclaredNames.contains(record->getNameAsString()))
      continue;
    // A plain `int` that is converted may be the literal that a real starts from.
    const clang::QualType other = position == 0 ? types.back() : types.front();
    const bool isIndex = other->isIntegerType() && !other->isBooleanType() &&
                         (position == 0 || other->isUnsignedIntegerType());
    if (other->isRealFloatingType())
      otherTypes.insert(record->getNameAsString());
    if (id == diag::err_typecheck_illegal_increment_decrement || (converts && isIndex) ||
        (id == diag::err_typecheck_invalid_operands &&
         (other->isPointerType() ||
          (other->isIntegerType() && (position == 0 || isAtComparison(info))))))
      integerTypes.insert(record->getNameAsString());
  }
}

void ErrorLog::handleNote(const clang::Diagnostic &info) {
  if (!info.hasSourceManager() || info.getLocation().isInvalid())
    return;
  if (!isInUserCode(info))
    mayClashWithLibrary |= !llvm::is_contained(NoMatchErrors, lastError) && unplaced.empty() &&
                           !isBundledCode(info.getSourceManager(), info.getLocation());
  else if (!unplaced.empty())
    errors.push_back(placed(info, std::exchange(unplaced, {})));
}

} // namespace dcu
