dcu_library(dcu_support dcu::llvm nlohmann_json::nlohmann_json dcu::icu)
