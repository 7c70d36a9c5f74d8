include "llvm/Option/OptParser.td"

// Long options take one dash too, as clang-tidy's do.
class Switch<string name, string help> : Flag<["--", "-"], name>, HelpText<help>;
multiclass Value<string name, string meta, string help> {
  def NAME : Separate<["--", "-"], name>, MetaVarName<meta>, HelpText<help>;
  def NAME#_eq : Joined<["--", "-"], name#"=">, Alias<!cast<Option>(NAME)>;
}
class Letter<string name, string meta, string help>
    : JoinedOrSeparate<["-"], name>, MetaVarName<meta>, HelpText<help>;

// --help lists the groups in the order of their names.
def grp1 : OptionGroup<"1">, HelpText<"What to check">;
def grp2 : OptionGroup<"2">, HelpText<"How to read the code">;
def grp3 : OptionGroup<"3">, HelpText<"The report">;
def grp4 : OptionGroup<"4">, HelpText<"Fixes and old findings">;
def grp5 : OptionGroup<"5">, HelpText<"Resources">;
def grp6 : OptionGroup<"6">, HelpText<"For verify, which compiles and runs kernels">;
def grp7 : OptionGroup<"7">, HelpText<"Information">;

defm checks : Value<"checks", "GLOBS", "Turn checks on and off, as in '-*,out-of-bounds'">, Group<grp1>;
defm target : Value<"target", "NAME", "gfx906 (default), K100_AI, sm_80, ..., or a list">, Group<grp1>;
def strict : Switch<"strict", "Show notes (advice) too">, Group<grp1>;
def subset : Switch<"subset", "The files are only part of the program, as in a hook">, Group<grp1>;
def staged : Switch<"staged", "Lint what git has staged, as a subset">, Group<grp1>;
defm exclude : Value<"exclude", "GLOB", "Skip the files and folders that match">, Group<grp1>;
defm config : Value<"config", "FILE", "Use FILE instead of the nearest .dcu-lint.yaml">, Group<grp1>;
def config_file : Separate<["--", "-"], "config-file">, Alias<config>;
def config_file_eq : Joined<["--", "-"], "config-file=">, Alias<config>;
def no_config : Switch<"no-config", "Ignore .dcu-lint.yaml files">, Group<grp1>;
def isolated : Flag<["--"], "isolated">, Alias<no_config>;

def I : Letter<"I", "DIR", "Look for headers in DIR">, Group<grp2>;
def D : Letter<"D", "NAME[=VALUE]", "Define a macro">, Group<grp2>;
def p : Separate<["-"], "p">, MetaVarName<"DIR">, HelpText<"Read DIR/compile_commands.json">, Group<grp2>;
def p_eq : Joined<["-"], "p=">, Alias<p>;
defm sdk : Value<"sdk", "DIR", "Use an installed SDK's headers, not the bundled ones">, Group<grp2>;
def compiler_flags : Option<["--"], "", KIND_REMAINING_ARGS>;

defm format : Value<"format", "NAME", "text (default), json, sarif, github, gitlab or html">, Group<grp3>;
def output_format : Separate<["--"], "output-format">, Alias<format>;
def output_format_eq : Joined<["--"], "output-format=">, Alias<format>;
defm output : Value<"output", "FILE", "Write the report to FILE">, Group<grp3>;
def o : Separate<["-"], "o">, Alias<output>;
defm color : Value<"color", "WHEN", "auto (default), always or never">, Group<grp3>;
def coverage : Switch<"coverage", "List each kernel's verdict, conditions and gaps">, Group<grp3>;
def statistics : Switch<"statistics", "Count the findings by check, instead of listing them">, Group<grp3>;
defm lang : Value<"lang", "CODE", "en or zh (default: the locale's, for text and html)">, Group<grp3>;
def quiet : Switch<"quiet", "Print no progress and no summary">, Group<grp3>;
def q : Flag<["-"], "q">, Alias<quiet>;
defm fail_on : Value<"fail-on", "LEVEL", "Exit with 1 on: warning (default), error or never">, Group<grp3>;
def fail_on_undecided : Switch<"fail-on-undecided", "Exit with 1 if an access is undecided">, Group<grp3>;
def fail_on_partial : Switch<"fail-on-partial", "Exit with 2 if a file was only partly read">, Group<grp3>;

def fix : Switch<"fix", "Apply the safe fixes, and report what is left">, Group<grp4>;
def fix_preview : Switch<"fix-preview", "Print the safe fixes as a diff, and change nothing">, Group<grp4>;
def unsafe_fixes : Switch<"unsafe-fixes", "Let those two take the unsafe fixes too">, Group<grp4>;
defm diff : Value<"diff", "REV", "Report only the findings that are new since REV">, Group<grp4>;
defm baseline : Value<"baseline", "FILE", "Hide the findings recorded in FILE">, Group<grp4>;
defm write_baseline : Value<"write-baseline", "FILE", "Record the findings in FILE">, Group<grp4>;

def j : Letter<"j", "N", "Analyse N files at a time (default: one a core)">, Group<grp5>;
def j_eq : Joined<["-"], "j=">, Alias<j>;
def jobs : Separate<["--"], "jobs">, Alias<j>;
def jobs_eq : Joined<["--"], "jobs=">, Alias<j>;
def no_cache : Switch<"no-cache", "Neither use nor store earlier results">, Group<grp5>;
defm cache_dir : Value<"cache-dir", "DIR", "Keep caches in DIR (default: ~/.cache/dcu-lint)">, Group<grp5>;
defm time_limit : Value<"time-limit", "SECONDS", "Fail a file that takes longer (default: 120)">, Group<grp5>;
defm memory_limit : Value<"memory-limit", "MB", "Fail a file that needs more (default: 4096)">, Group<grp5>;

defm backend : Value<"backend", "NAME", "auto (default), hip, cuda or sim">, Group<grp6>;
defm kernel : Value<"kernel", "GLOB", "Also run the kernels that match, flagged or not">, Group<grp6>;
def all_kernels : Switch<"all-kernels", "Also run every kernel">, Group<grp6>;
def undecided : Switch<"undecided", "Also run the kernels with an undecided access">, Group<grp6>;
defm input : Value<"input", "NAME=DATA", "Fill a buffer with LO..HI, iota or @FILE.npy">, Group<grp6>;
defm dump_dir : Value<"dump", "DIR", "Write the buffers of those runs as .npy files">, Group<grp6>;
def compare_waves : Switch<"compare-waves", "Run them at 32 and at 64 lanes, and compare">, Group<grp6>;
defm set : Value<"set", "NAME=VALUE", "Run with another value, as in n=1024">, Group<grp6>;
defm emit : Value<"emit", "DIR", "Write a bundle to run on another machine">, Group<grp6>;
defm import : Value<"import", "DIR", "Read the results of such a bundle">, Group<grp6>;
defm launcher : Value<"launcher", "COMMAND", "Run through COMMAND, as in 'srun --gres=dcu:1'">, Group<grp6>;
defm run_limit : Value<"run-limit", "SECONDS", "Stop a kernel that runs longer (default: 20)">, Group<grp6>;

def list_checks : Switch<"list-checks", "List the checks that are on">, Group<grp7>;
def list_targets : Switch<"list-targets", "List the names for --target">, Group<grp7>;
def help : Switch<"help", "Print this text">, Group<grp7>;
def h : Flag<["-"], "h">, Alias<help>;
def version : Switch<"version", "Print the version">, Group<grp7>;
