dcu_library(dcu_fixes dcu_check_support dcu_parse dcu::clang)
dcu_precompile(dcu_fixes <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
               <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h> <clang/Lex/Lexer.h>
               <llvm/Support/FormatVariadic.h> <deque> <map> <set>)
