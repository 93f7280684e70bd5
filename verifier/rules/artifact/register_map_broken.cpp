#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kRegisterMapBroken = {
    .id = "register-map-broken",
    .severity = Severity::kError,
    .summary = "A cubin has a readable register map for each function with variables in registers.",
    .explanation =
        "Locations name the registers of PTX, and `.nv_debug_info_reg_sass` says where those are "
        "kept. Without it each such variable is optimized out. That one register has no entry is "
        "no fault, as a dead value has none; it lowers the variable's coverage.",
    .judge_artifact = report_irregularities<Irregularity::Kind::kRegisterMap>,
};

}  // namespace plumbline::rules
