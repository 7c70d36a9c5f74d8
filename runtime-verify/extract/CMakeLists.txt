dcu_library(dcu_extract dcu_experiment dcu_parse)
dcu_precompile(dcu_extract <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
               <clang/Basic/SourceManager.h>)
