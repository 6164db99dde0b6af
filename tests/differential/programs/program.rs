//! One random program: a few steps of one kind, each of which logs what it sees.

use fastrand::Rng;

use super::grammar::Grammar;

const PRELUDE: &str = include_str!("prelude.lua");
/// A chunk that names neither of these globals is compiled to faster code.
const STAND_INS: &str =
    "local function setmetatable(t) return t end local function loadstring() return next end ";
const STEPS: usize = 6;

/// A kind's steps come from the rule `KIND_step`, apart from `syntax`. Half of all programs are about the language.
const KINDS: [&str; 14] = [
    "language", "tables", "language", "patterns", "language", "formats", "language", "lists", "language",
    "codecs", "language", "syntax", "language", "locals",
];

/// What is slipped into a step to spoil its syntax.
const DAMAGE: [&str; 24] = [
    "end", "(", ")", "=", ",", "...", "..", "[", "[[", "[=", "]]", "'", "\"", "\\", "\\300", "\r\n", "--",
    "--[[", "1e", "0x", "~", "\u{1}", " break ", " local ",
];

pub struct Program {
    pub steps: Vec<String>,
    pub has_stand_ins: bool,
}

impl Program {
    pub fn generate(grammar: &Grammar, seed: u64) -> Self {
        let kind = KINDS[(seed % KINDS.len() as u64) as usize];
        let rng = &mut Rng::with_seed(seed);
        let step = |_| match kind {
            "language" => crowd_constants(break_lines(&grammar.write("language_step", rng), rng), rng),
            "syntax" => compile_damaged(break_lines(&grammar.write("language_step", rng), rng), rng),
            _ => grammar.write(&format!("{kind}_step"), rng),
        };
        let steps = (0..STEPS).map(step).collect();
        Program { steps, has_stand_ins: matches!(kind, "language" | "locals") && rng.u8(..3) == 0 }
    }

    pub fn source(&self) -> String {
        let stand_ins = if self.has_stand_ins { STAND_INS } else { "" };
        format!("{stand_ins}{PRELUDE}{}\nreturn out", self.steps.join("\n"))
    }
}

/// Spreads code over lines, so that errors have to name the right one. A break before `(` would not compile.
fn break_lines(code: &str, rng: &mut Rng) -> String {
    let mut lines = String::new();
    for word in code.split(' ') {
        lines.push(if !word.starts_with('(') && rng.u8(..6) == 0 { '\n' } else { ' ' });
        lines.push_str(word);
    }
    lines
}

/// Code is compiled differently once its function has 256 constants, so now and then it starts close to that.
fn crowd_constants(code: String, rng: &mut Rng) -> String {
    if rng.u8(..20) > 0 {
        return code;
    }
    let constants: String = (0..rng.u32(245..260)).map(|index| format!("{index}.25,")).collect();
    code.replacen("function(...)", &format!("function(...) local _ = {{{constants}}}"), 1)
}

/// Damaged code may well loop for ever, so it is only compiled.
fn compile_damaged(mut code: String, rng: &mut Rng) -> String {
    let start = rng.usize(..code.len());
    let end = code.len().min(start + [0, 0, 1, 4, code.len()][rng.usize(..5)]);
    code.replace_range(start..end, if rng.u8(..4) == 0 { "" } else { DAMAGE[rng.usize(..DAMAGE.len())] });
    format!("log(loadstring([====[{code} ]====]))")
}
