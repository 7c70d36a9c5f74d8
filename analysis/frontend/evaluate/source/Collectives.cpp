#include "analysis/frontend/evaluate/source/Collectives.h"

#include "analysis/frontend/evaluate/source/DependentNames.h"
#include "analysis/frontend/evaluate/source/NameTable.h"

#include "clang/AST/DeclTemplate.h"

namespace dcu {

bool isBlockCollective(SourceIndex &index, clang::QualType type) {
  static const NameSet Classes(
      "{hipcub,cub}::Block{Reduce,Scan,Exchange,Discontinuity,AdjacentDifference,RadixSort}");
  const clang::ClassTemplateDecl *generic = templateOf(type);
  return generic && Classes.contains(index.qualifiedNameOf(*generic));
}

} // namespace dcu
