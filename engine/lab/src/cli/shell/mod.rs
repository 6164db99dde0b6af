//! Finds what a shell's line would send to Redis. The line is only read: nothing in it is run or contacted.

mod options;
mod words;

pub use options::Invocation;
pub use words::Shell;
use words::{Token, Word, unescaped};

use super::prompt::{after_shell_prompts, is_redis_cli};
use super::{Source, unprompted_command};

/// Programs that run the one that is named after them.
const LAUNCHERS: [&str; 9] =
    ["sudo", "docker", "docker-compose", "podman", "kubectl", "oc", "ssh", "winpty", "time"];
const FEEDERS: [&str; 3] = ["echo", "printf", "cat"];
/// These show a line to be a shell's even with no prompt.
const OTHER_PROGRAMS: [&str; 8] = ["cd", "export", "sleep", "vi", "vim", "docker", "sudo", "systemctl"];
/// Each further line has the whole command read again.
const MOST_LINES: usize = 500;

/// What one command of a shell does.
pub enum Effect {
    Run(Invocation),
    Sleep { seconds: f64 },
    WriteFile { name: String, source: String },
}

pub struct ShellLine {
    /// None, if it has nothing to do with Redis.
    pub effects: Vec<Effect>,
    pub remark: String,
    /// The index of the line after its last.
    pub end: usize,
}

fn is_client(word: &str) -> bool {
    let name = word.strip_suffix(".exe").unwrap_or(word);
    is_redis_cli(word.as_bytes()) || name.ends_with("valkey-cli") || name.ends_with("keydb-cli")
}

fn is_launcher(word: &str) -> bool {
    let sets_variable = word.starts_with(|first: char| first.is_ascii_uppercase()) && word.contains('=');
    is_client(word) || LAUNCHERS.contains(&word) || sets_variable
}

/// Whether `text` is a shell's command that involves redis-cli.
pub fn runs_client(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    let is_fed = FEEDERS.contains(&first) && text.contains('|');
    (is_launcher(first) || is_fed) && text.split([' ', '\t', '|']).any(is_client)
}

/// What was typed on `line`, if it is a shell's, with a prompt or without.
pub fn typed_at_shell(line: &str) -> Option<&str> {
    let is_other = |text: &str| {
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        (OTHER_PROGRAMS.contains(&first) && !rest.is_empty())
            || first.ends_with("redis-server")
            || (first == "cat" && rest.contains("<<"))
    };
    let is_plain_prompt = |prompt: &str| {
        let is_place = prompt.contains(['@', '\\']) && prompt.ends_with(['$', '#', '%', '>']);
        is_place || prompt.ends_with('$') || prompt == "❯"
    };
    let prompted = || {
        let mut splits = after_shell_prompts(line);
        splits.find(|(prompt, rest)| {
            let starts_program =
                rest.starts_with(|first: char| first.is_ascii_alphabetic() || "./".contains(first));
            runs_client(rest)
                || (starts_program && prompt.ends_with(' ') && is_plain_prompt(prompt.trim_end()))
        })
    };
    prompted().map(|(_, rest)| rest).or((runs_client(line) || is_other(line)).then_some(line))
}

impl Shell<'_> {
    /// Reads on from `first`, which was typed on the line at `index`.
    pub fn read(&self, source: &Source, index: usize, first: &str) -> Result<ShellLine, String> {
        let (mut text, mut end) = (String::from(first), index + 1);
        let words = loop {
            if let Some(words) = self.words(&text) {
                break words;
            }
            let next = source.lines.get(end).filter(|_| end - index < MOST_LINES);
            if next.is_none_or(|line| typed_at_shell(line.trim()).is_some_and(|it| it != line.trim())) {
                return Err("a quote opens on this line and is never closed".into());
            }
            text = format!("{text}\n{}", source.continued(end, index));
            end += 1;
        };
        let mut line = ShellLine { effects: Vec::new(), remark: words.remark.into(), end };
        for pipeline in words.tokens.split(|token| matches!(token, Token::Operator("&&" | ";" | "&"))) {
            let here_document = |last: &str| {
                let start = line.end;
                let count = source.lines.len();
                let stop = (start..count).find(|&at| source.lines[at].trim() == last).unwrap_or(count);
                line.end = count.min(stop + 1);
                (start..stop).map(|at| source.continued(at, index) + "\n").collect()
            };
            let effect = effect_of(pipeline, here_document)?;
            line.effects.extend(effect);
        }
        if line.effects.is_empty() && text.contains("-cli ") && unprompted_command(&text).is_some() {
            return Err(TOO_MUCH_SHELL.into());
        }
        Ok(line)
    }
}

const TOO_MUCH_SHELL: &str = "a shell is never run, and this line needs one";

/// What goes into a program.
enum Input {
    Text(Vec<u8>),
    File(String),
}

fn effect_of(
    pipeline: &[Token],
    mut here_document: impl FnMut(&str) -> String,
) -> Result<Option<Effect>, String> {
    let (mut programs, mut input, mut target) = (vec![Vec::new()], None, None);
    let mut tokens = pipeline.iter();
    while let Some(token) = tokens.next() {
        match token {
            Token::Word(word) => programs.last_mut().into_iter().for_each(|words| words.push(word.clone())),
            Token::Operator("|" | "||") => programs.push(Vec::new()),
            Token::Operator(operator) => {
                let Some(Token::Word(word)) = tokens.next() else { continue };
                match *operator {
                    "<" => input = Some(Input::File(word.text().into())),
                    "<<<" => input = Some(Input::Text([&word.value()?[..], b"\n"].concat())),
                    "<<" | "<<-" => input = Some(Input::Text(here_document(word.text()).into())),
                    _ => target = Some(word.text()),
                }
            }
        }
    }
    let Some(at) = programs.iter().position(|words| arguments_of_client(words).is_some()) else {
        let words: Vec<&str> = programs[0].iter().map(Word::text).collect();
        return Ok(match (&words[..], input, target) {
            (["sleep", span], ..) => {
                span.trim_end_matches('s').parse().ok().map(|seconds| Effect::Sleep { seconds })
            }
            (["cat"], Some(Input::Text(source)), Some(name)) => {
                Some(Effect::WriteFile { name: name.into(), source: String::from_utf8_lossy(&source).into() })
            }
            _ => None,
        });
    };
    let Some(mut run) = Invocation::of(arguments_of_client(&programs[at]).unwrap_or_default())? else {
        return Ok(None);
    };
    let input = match &programs[..] {
        [_] => input,
        [feeder, _] if at == 1 => Some(fed_by(feeder)?.or(input).ok_or(TOO_MUCH_SHELL)?),
        _ => return Err(TOO_MUCH_SHELL.into()),
    };
    match input {
        Some(Input::Text(text)) if run.takes_input => run.words.push(text.into()),
        Some(Input::Text(text)) if run.words.is_empty() => {
            let lines = str::from_utf8(&text).map_err(|_| TOO_MUCH_SHELL)?.lines().map(str::trim);
            run.input = lines.filter(|line| !line.is_empty()).map(String::from).collect();
        }
        Some(Input::File(path)) if run.takes_input => {
            let redirection = vec!["<".into(), path.as_str().into()];
            run.words = [vec!["redis-cli".into(), "-x".into()], run.words, redirection].concat();
            run.file = Some(path);
        }
        None => {}
        _ => return Err(TOO_MUCH_SHELL.into()),
    }
    Ok(Some(Effect::Run(run)))
}

/// A container may be named `redis-cli` too.
fn arguments_of_client(words: &[Word]) -> Option<&[Word]> {
    let start =
        words.iter().position(|word| is_client(word.text())).filter(|_| is_launcher(words[0].text()))?;
    let count = words[start..].iter().take_while(|word| is_client(word.text())).count();
    Some(&words[start + count..])
}

/// What `echo`, `printf` or `cat` puts out.
fn fed_by(words: &[Word]) -> Result<Option<Input>, String> {
    words.iter().try_for_each(|word| word.value().map(drop))?;
    let words: Vec<&str> = words.iter().map(Word::text).collect();
    Ok(match words[..] {
        ["cat", path] => Some(Input::File(path.into())),
        ["printf", format] if !format.contains('%') => Some(Input::Text(unescaped(format))),
        ["echo", ref rest @ ..] => {
            let (options, rest) = rest.split_at(rest.iter().take_while(|word| word.starts_with('-')).count());
            let has = |letter| options.iter().any(|option| option.contains(letter));
            let text = rest.join(" ") + if has('n') { "" } else { "\n" };
            Some(Input::Text(if has('e') { unescaped(&text) } else { text.into() }))
        }
        _ => None,
    })
}
