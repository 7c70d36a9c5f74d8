#pragma once

#include "analysis/frontend/evaluate/host/HostFile.h"
#include "analysis/frontend/evaluate/host/HostRecorder.h"

namespace dcu {

/// Writes what a file's summary says of its host code.
class Summarizer {
public:
  explicit Summarizer(HostFile &file);

  /// Takes the calls of other files' functions from one evaluation.
  void noteCalls(const HostRecorder &recorded);
  /// Takes what `function` leaves running from its evaluation for any caller.
  void noteEnd(const clang::FunctionDecl &function, const HostRecorder &recorded);
  void finish(llvm::ArrayRef<UnfollowedCall> unfollowed);

private:
  void define(const clang::FunctionDecl &function);

  HostFile &file;
  SourceIndex &index;
  FileSummary &summary;
  /// For each function of another file, how often each call of it in the source was sent.
  llvm::DenseMap<const clang::FunctionDecl *, llvm::DenseMap<const clang::Expr *, unsigned>> sent;
  llvm::DenseSet<const clang::FunctionDecl *> ended;
};

/// Whether other files call `function` without seeing its body.
bool isExported(const clang::FunctionDecl &function);

} // namespace dcu
