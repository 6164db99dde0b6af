//! A race's text: the lines from `@race` to `@end`.

use std::fmt;
use std::rc::Rc;

use super::{Program, Race, Servers};
use crate::cli::tidy::Quoting;
use crate::transcript::directive::directive_on;
use crate::transcript::parse::Parser;
use crate::transcript::{Action, Step, Transcript};

/// A line of Lua can start with `@` inside a long string. It is written with one more `\` before it.
fn needs_escape(line: &str) -> bool {
    line.trim_start_matches(|character: char| character == '\\' || character.is_whitespace()).starts_with('@')
}

impl Parser<'_> {
    /// Returns the index of the line after the race.
    pub fn race(&mut self, start: usize, arguments: &[&str]) -> Result<usize, String> {
        let is_eval = match arguments {
            [] => false,
            [word] if word.eq_ignore_ascii_case("eval") => true,
            _ => return Err("`@race` is written alone, or as `@race eval`".into()),
        };
        let mut race = Race { is_eval, ..Race::default() };
        let mut has_condition = false;
        // The number of servers, and that of faults.
        let mut has_stated = [false; 2];
        for index in start + 1..self.source.lines.len() {
            let is_heading = |(name, _): &(String, &str)| name != "load" || !race.programs.is_empty();
            let Some((name, rest)) = directive_on(&self.source.lines[index]).filter(is_heading) else {
                let line = &self.source.continued(index, start);
                let body = match race.programs.last_mut() {
                    _ if has_condition => &mut race.condition,
                    Some(program) => &mut program.source,
                    None => &mut race.setup,
                };
                body.extend([line.strip_prefix('\\').filter(|_| needs_escape(line)).unwrap_or(line), "\n"]);
                continue;
            };
            match (&*name, has_condition) {
                ("client" | "clients", false) => {
                    let names = rest.split([' ', '\t', ',']).filter(|name| !name.is_empty());
                    race.programs
                        .push(Program { clients: names.map(String::from).collect(), source: String::new() });
                }
                (name, false) if Servers::DIRECTIVES.contains(&name) && race.programs.is_empty() => {
                    let servers = race.servers.get_or_insert_default();
                    let is_repeated = std::mem::replace(&mut has_stated[usize::from(name == "faults")], true);
                    servers.read(name, rest).filter(|()| !is_repeated).ok_or_else(|| {
                        format!(
                            "line {} is not clear: write `@replicas 2` or `@servers 3` once, and `@faults 1 crash restart` once"
                        , index + 1)
                    })?;
                }
                ("condition", false) => (has_condition, race.claim) = (true, rest.into()),
                ("end", true) => {
                    race.check()?;
                    let sources = race.programs.iter_mut().map(|program| &mut program.source);
                    for lua in sources.chain([&mut race.condition]) {
                        *lua = Quoting::Lua.tidy(lua.trim_end());
                    }
                    race.setup.truncate(race.setup.trim_end().len());
                    return Ok(self.step(start, index + 1, Action::Race(Rc::new(race))));
                }
                _ => {
                    let line = index + 1;
                    return Err(format!(
                        "a race has `@client` lines, then `@condition`, then `@end`, so `@{name}` on line {line} is out of place"
                    ));
                }
            }
        }
        Err("this race has no `@end` line".into())
    }
}

impl fmt::Display for Race {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut section = |heading: &str, servers: Option<Servers>, body: &str| {
            writeln!(out, "{}", heading.replace(char::is_control, " ").trim_end())?;
            servers.iter().try_for_each(|servers| servers.fmt(out))?;
            let body = body.trim_end().replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\\0");
            body.lines()
                .try_for_each(|line| writeln!(out, "{}{line}", if needs_escape(line) { "\\" } else { "" }))
        };
        section(if self.is_eval { "@race eval" } else { "@race" }, self.servers, &self.setup)?;
        for program in &self.programs {
            section(&format!("@client {}", program.clients.join(" ")), None, &program.source)?;
        }
        section(&format!("@condition {}", self.claim), None, &self.condition)?;
        out.write_str("@end")
    }
}

impl Transcript {
    pub fn races(&self) -> impl Iterator<Item = &Rc<Race>> {
        self.steps
            .iter()
            .filter_map(|step| if let Action::Race(race) = &step.action { Some(race) } else { None })
    }

    /// The indexes of the lines that begin a race's parts, and of its `@end`.
    pub(crate) fn race_headings(&self, step: &Step) -> impl DoubleEndedIterator<Item = usize> {
        let is_heading = |index: usize| {
            directive_on(&self.source.lines[index]).is_some_and(|(name, _)| name != "load")
                && !self.states_servers(index)
        };
        step.lines.clone().filter(move |&index| is_heading(index))
    }

    /// The index of a part's line, counted from 1 below its heading.
    pub(crate) fn race_line(&self, heading: usize, line: usize) -> usize {
        (heading..self.source.lines.len())
            .filter(|&index| !self.states_servers(index))
            .nth(line)
            .unwrap_or(heading)
    }

    fn states_servers(&self, index: usize) -> bool {
        directive_on(&self.source.lines[index]).is_some_and(|(name, _)| Servers::DIRECTIVES.contains(&&*name))
    }
}
