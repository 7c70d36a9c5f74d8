#include "fixes/WaitFix.h"

#include "analysis/timeline/BufferStates.h"
#include "fixes/Insertion.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

using Kind = HostEvent::Kind;

/// The statement that evaluates `place` once each time that it runs.
const clang::Stmt *statementAt(const Syntax &syntax, const Place &place) {
  const std::vector<const clang::Expr *> nodes = syntax.expressionsAt(place);
  if (nodes.empty())
    return nullptr;
  const clang::Stmt *node = nodes.front();
  while (!syntax.parentsOf(*node).empty()) {
    const clang::Stmt *parent = syntax.parentsOf(*node).front();
    if (!llvm::isa<clang::Expr, clang::DeclStmt, clang::ReturnStmt>(parent))
      return llvm::is_contained(bodiesOf(*parent), node) ? node : nullptr;
    node = parent;
  }
  return nullptr;
}

bool isRuntimeName(llvm::StringRef word, llvm::StringRef prefix) {
  return word.consume_front(prefix) && !word.empty() && llvm::isUpper(word.front());
}

/// dcu-lint declares the runtime in every file, so that the fix parses shows nothing.
void doubtRuntime(Fix &fix, const Syntax &syntax, const clang::Stmt &statement,
                  llvm::StringRef prefix) {
  const Word &start = syntax.words.in(statement.getBeginLoc()).front();
  const auto isBeside = [&](const Word &word) {
    return word.directive != "define" && syntax.words.isWherever(word, start);
  };
  const llvm::ArrayRef<Word> file = syntax.words.inFileOf(start.location);
  if (llvm::any_of(file, [&](const Word &word) {
        return isBeside(word) && (isRuntimeName(word.text, prefix) ||
                                  word.text.starts_with((prefix + "_runtime").str()));
      }))
    return;
  const bool launches = llvm::any_of(file, [&](const Word &word) {
    return isBeside(word) && (word.text == "<<<" || word.text == "__global__");
  });
  const bool isPortable = llvm::any_of(syntax.words.all(), [&](const Word &word) {
    return word.arm != 0 && isRuntimeName(word.text, prefix == "hip" ? "cuda" : "hip");
  });
  if (!launches || isPortable)
    fix.doubt("this file may also be built without " + prefix.upper());
}

/// Whether the kernel may spin until the host writes to memory that both can reach.
bool mayWaitForHost(const KernelRun &run) {
  return llvm::any_of(run.accesses, [&](const Access &access) {
    const bool isRepeated = llvm::any_of(run.loops, [&](const Loop &loop) {
      return access.order >= loop.firstOrder && access.order < loop.endOrder;
    });
    return isRepeated && (!access.isWrite || access.isAtomic) &&
           !access.offset.has(trait::Varying) &&
           (access.buffer->kind == Buffer::Kind::Pinned ||
            access.buffer->kind == Buffer::Kind::Managed);
  });
}

void doubtWait(Fix &fix, const Program &program, llvm::ArrayRef<HostEvent> events,
               size_t position) {
  bool isCapturing = false;
  for (const HostEvent &event : events.take_front(position)) {
    if (event.kind == Kind::BeginCapture || event.kind == Kind::EndCapture)
      isCapturing = event.kind == Kind::BeginCapture;
    if (event.launch && event.launch->run && mayWaitForHost(*event.launch->run))
      fix.doubt("'" + event.launch->kernelName + "' may be waiting for the host");
  }
  if (isCapturing)
    fix.doubt("a wait is an error while a stream is being captured");
  const auto callsRuntime = [](const HostEvent &event) {
    return (event.kind != Kind::Allocate || allocatesForDevice(event)) &&
           !llvm::is_contained(
               {Kind::ReadClock, Kind::Interval, Kind::Read, Kind::Write, Kind::FreeOnHost},
               event.kind);
  };
  const auto after = events.drop_front(position).drop_until(callsRuntime);
  const auto before = llvm::reverse(events.take_front(position));
  const auto previous = llvm::find_if(before, callsRuntime);
  // Before HIP 7, every call overwrites the last error.
  if (!program.usesCudaNames && !after.empty() && after.front().kind == Kind::CheckError &&
      previous != before.end() && previous->kind == Kind::Launch)
    fix.doubt("the wait would hide a failed launch from the check at " +
              shortText(*after.front().site->place));
}

} // namespace

std::optional<Fix> waitFix(const Syntax &syntax, const Program &program, const Site &reading,
                           const Site &launched, llvm::ArrayRef<HostEvent> events,
                           size_t position) {
  const clang::Stmt *statement = statementAt(syntax, *reading.place);
  const clang::FunctionDecl *function = statement ? syntax.functionAround(*statement) : nullptr;
  if (!function || encloses(syntax.placeOf(statement->getSourceRange()), *launched.place))
    return std::nullopt;
  // A destructor reads the clock where its object's scope ends, not where that is declared.
  if (llvm::isa<clang::DeclStmt>(statement) && *reading.place < *launched.place &&
      llvm::any_of(syntax.expressionsAt(*reading.place), llvm::IsaPred<clang::CXXConstructExpr>))
    return std::nullopt;
  if (const auto *device = function->getAttr<clang::CUDADeviceAttr>();
      device && !device->isImplicit())
    return std::nullopt;
  const std::string prefix = program.usesCudaNames ? "cuda" : "hip";
  Fix fix{"wait for the device first",
          insertBefore(syntax, *statement, prefix + "DeviceSynchronize();")};
  if (fix.edits.empty())
    return std::nullopt;
  doubtRuntime(fix, syntax, *statement, prefix);
  doubtWait(fix, program, events, position);
  return fix;
}

} // namespace dcu
