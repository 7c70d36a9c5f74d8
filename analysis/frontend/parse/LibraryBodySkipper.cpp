#include "analysis/frontend/parse/LibraryBodySkipper.h"

#include "analysis/frontend/parse/GpuSource.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"

namespace dcu {

bool isInHostLibrary(const clang::SourceManager &sources, clang::SourceLocation location) {
  const clang::FileID file = sources.getFileID(sources.getFileLoc(location));
  return file != sources.getMainFileID() && isHostLibrary(sources.getBufferData(file));
}

bool LibraryBodySkipper::shouldSkipFunctionBody(clang::Decl *function) {
  const clang::SourceLocation location = function->getLocation();
  if (!isUserCode(sources, location))
    return !isBundledCode(sources, location);
  const auto [known, isNew] =
      hostLibraries.try_emplace(sources.getFileID(sources.getFileLoc(location)));
  if (isNew)
    known->second = isInHostLibrary(sources, location);
  // A macro of another header can put a function on the device.
  const clang::FunctionDecl *declared = function->getAsFunction();
  return known->second && declared && !declared->hasAttr<clang::CUDADeviceAttr>() &&
         !declared->hasAttr<clang::CUDAGlobalAttr>();
}

} // namespace dcu
