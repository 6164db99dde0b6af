//! Turns a session that was pasted into a terminal into lines that the terminal takes literally.

use std::rc::Rc;

use super::{Budget, Reader, Server};
use crate::cli::shell::runs_client;
use crate::cli::{Files, LOCALHOST, Line, MAX_PASTE_BYTES, Paste, Prompt, Refusal, Shape, remark};
use crate::transcript::loose::{first_word, port_named_on, servers_in};
use crate::transcript::{Action, Transcript, states_version, stringify};

/// Nothing if `text` is to be taken as it is, like a line that was typed.
///
/// If the lab has several servers, each line goes to the one that its prompt or its `-p` names.
pub fn pasted(text: &str, has_several_servers: bool) -> Option<String> {
    if text.len() > MAX_PASTE_BYTES || states_version(text) {
        return None;
    }
    let literal = Paste::read(text);
    if literal.commands == [text.trim()] && !needs_shell(text.trim()) {
        return None;
    }
    let transcript = read(text)?;
    let source = &transcript.source.lines;
    // Among bare commands, a line that is none is more likely mistyped than output, and must get its error.
    let has_output = source.iter().any(|line| Prompt::find(line).is_some() || Shape::of(line).is_some());
    let other = |line: &String| match line.trim() {
        line if line.is_empty() || remark::is_remark_line(line) => String::new(),
        line if has_output || literal.commands.is_empty() => format!("{line}\n"),
        line => format!("> {line}\n"),
    };
    let (mut lines, mut next, mut last_port) = (String::new(), 0, None);
    for step in &transcript.steps {
        let Action::Type { text, .. } = &step.action else { continue };
        lines.extend(source.get(next..step.lines.start).unwrap_or_default().iter().map(other));
        let port = port_named_on(source[step.lines.start].trim()).filter(|_| has_several_servers);
        if let Some(port) = port.filter(|_| port != last_port) {
            lines += &format!("> connect {LOCALHOST} {port}\n");
        }
        last_port = port.filter(|_| !first_word(text).eq_ignore_ascii_case("connect"));
        lines.extend(["> ", text, "\n"]);
        next = step.lines.end;
    }
    lines.extend(source[next..].iter().map(other));
    (next > 0 && Paste::read(&lines).commands != literal.commands).then_some(lines)
}

/// The strict transcript of a session that needs several servers. No terminal could take that by itself.
pub fn pasted_on_servers(text: &str) -> Option<String> {
    if text.len() > MAX_PASTE_BYTES || states_version(text) || !text.trim().contains('\n') {
        return None;
    }
    let lines: Vec<String> = text.lines().map(String::from).collect();
    let transcript = (!servers_in(&lines, false).is_empty()).then(|| read(text))??;
    let heading = stringify::heading(transcript.opening.seed, transcript.opening.start, false);
    Some(transcript.steps.iter().fold(heading, |text, step| text + &stringify::action(&step.action)))
}

fn read(text: &str) -> Option<Rc<Transcript>> {
    let mut budget = Budget::for_page();
    let mut reader =
        Reader { text, files: &Files::new(), server: &mut Server::default(), budget: &mut budget };
    Some(reader.read(false).ok()?.0.transcript)
}

/// Whether it is a shell's line that a terminal cannot make out by itself.
fn needs_shell(line: &str) -> bool {
    let is_taken =
        !matches!(Line::parse(line, &Files::new()), Err(Refusal::Invalid(_) | Refusal::UnknownOption(_)));
    runs_client(line) && !(is_taken && (line.starts_with("redis-cli ") || line.starts_with("cat ")))
}
