dcu_library(dcu_check_support dcu_obligations dcu_timeline)
dcu_precompile(dcu_check_support <llvm/ADT/FoldingSet.h> <llvm/ADT/MapVector.h>
               <llvm/ADT/SetVector.h> <llvm/Support/FormatVariadic.h> <deque> <map>)
