#pragma once

#include "analysis/frontend/parse/Flags.h"

#include "llvm/Support/Error.h"

namespace dcu {

/// The flags that `compile_commands.json` gives the file at the absolute `path`: of several
/// commands, the one for a GPU. A file that has no entry, such as a header, gets those of the
/// nearest GPU source that has one.
///
/// The database is the one in `buildFolder`, and it is an error if that cannot be read. With no
/// `buildFolder`, it is the first in a folder above `path` or in such a folder's `build`; one that
/// cannot be read adds to `unread`.
llvm::Expected<Flags> flagsFromDatabase(llvm::StringRef path, llvm::StringRef buildFolder,
                                        Dependencies &dependencies, std::set<std::string> &unread);

} // namespace dcu
