//! A lab with three terminals, and what each of them shows.

use resplay_core::Millis;
use resplay_lab::{Input, Lab, LabOutput, TerminalId};

pub const START: Millis = 1_800_000_000_000;
pub const ANN: TerminalId = TerminalId(1);
pub const BOB: TerminalId = TerminalId(2);
pub const CY: TerminalId = TerminalId(3);
/// Enough for any command of these tests, and for a script to pass a budget of a few milliseconds.
const FUEL: u64 = 2_000_000;

pub fn lab(seed: u64) -> Lab {
    let mut lab = Lab::new(seed, START);
    for name in ["ann", "bob", "cy"] {
        lab.add_terminal(name).unwrap();
    }
    lab
}

pub fn submit(terminal: TerminalId, text: &str) -> Input {
    Input::Submit { terminal, text: text.into() }
}

pub fn repeat(terminal: TerminalId, line: &str, per_second: u32) -> Input {
    Input::Repeat { terminal, line: line.into(), per_second: per_second.into() }
}

/// What the terminals show after `input`: `1> line`, `1: reply` and `1! notice`.
pub fn shown(lab: &mut Lab, input: Input) -> Vec<String> {
    lab.apply(input).unwrap();
    lab.run(FUEL);
    let line = |output| match output {
        LabOutput::Input { terminal, text } | LabOutput::Repeated { terminal, text } => {
            Some(format!("{}> {text}", terminal.0))
        }
        LabOutput::Reply { terminal, text, .. } => Some(format!("{}: {text}", terminal.0)),
        LabOutput::Notice { terminal, notice } => Some(format!("{}! {notice:?}", terminal.0)),
        LabOutput::Clear { terminal } => Some(format!("{} is cleared", terminal.0)),
        _ => None,
    };
    lab.drain().into_iter().filter_map(line).collect()
}

pub fn typed(lab: &mut Lab, terminal: TerminalId, text: &str) -> Vec<String> {
    shown(lab, submit(terminal, text))
}
