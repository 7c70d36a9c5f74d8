dcu_library(dcu_support dcu::llvm nlohmann_json::nlohmann_json ICU::uc ICU::i18n)
