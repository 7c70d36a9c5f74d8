dcu_library(dcu_evaluate dcu_parse dcu_summary dcu_timeline dcu::clang)
file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
target_sources(dcu_evaluate PRIVATE ${parts})
# Parsing Clang's syntax tree headers is most of the time that each of these files takes.
dcu_precompile(dcu_evaluate <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
               <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h>)
