//! What a user writes beside the steps: script files and races. They have no place in time, so a lab holds none of
//! them but the text of the files that its commands could name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::race::Race;
use super::{Action, Problem, Transcript, stringify};
use crate::cli::Files;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Documents {
    pub files: Vec<ScriptFile>,
    pub open_file: Option<String>,
    /// The last is the one that is open.
    pub races: Vec<Race>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ScriptFile {
    pub name: String,
    pub source: String,
    /// The editor's fields for KEYS and ARGV, as they were typed.
    pub keys: String,
    pub argv: String,
    pub breakpoints: Vec<u32>,
}

/// What `@inputs`, `@breakpoints` and `@open` say. They may stand anywhere, and change no reply.
#[derive(Default)]
pub(crate) struct EditorSettings {
    inputs: BTreeMap<String, [String; 2]>,
    breakpoints: BTreeMap<String, Vec<u32>>,
    pub open_file: Option<String>,
}

impl EditorSettings {
    /// Nothing if this is not one of the three, rightly written.
    pub fn read(&mut self, directive: &str, arguments: &[&str]) -> Option<()> {
        match (directive, arguments) {
            ("inputs", &[file, keys, argv]) => {
                _ = self.inputs.insert(file.into(), [keys.into(), argv.into()])
            }
            ("breakpoints", [file, lines @ ..]) => {
                let lines = lines.iter().map(|line| line.parse().ok().filter(|&line| line > 0));
                self.breakpoints.insert((*file).into(), lines.collect::<Option<_>>()?);
            }
            ("open", &[file]) => self.open_file = Some(file.into()),
            _ => return None,
        }
        Some(())
    }

    pub fn file(&self, name: &str, source: &str) -> ScriptFile {
        let [keys, argv] = self.inputs.get(name).cloned().unwrap_or_default();
        let breakpoints = self.breakpoints.get(name).cloned().unwrap_or_default();
        ScriptFile { name: name.into(), source: source.into(), keys, argv, breakpoints }
    }
}

impl Transcript {
    /// Each file as the last step leaves it, and every race.
    pub fn documents(&self) -> Documents {
        Documents {
            files: self.files_before(self.steps.len()),
            open_file: self.editor.open_file.clone(),
            races: self.races().map(|race| Race::clone(race)).collect(),
        }
    }

    /// As the steps before `index` leave them, in the order of their coming.
    pub(crate) fn files_before(&self, index: usize) -> Vec<ScriptFile> {
        let mut latest: BTreeMap<&str, (usize, &str)> = BTreeMap::new();
        let steps = &self.steps[..index.min(self.steps.len())];
        for (place, step) in steps.iter().enumerate() {
            match &step.action {
                Action::File { name, source } => latest.entry(name).or_insert((place, "")).1 = source,
                Action::RemoveFile(name) => _ = latest.remove(&**name),
                _ => {}
            }
        }
        let mut in_order = vec![None; steps.len()];
        for (name, (place, source)) in latest {
            in_order[place] = Some((name, source));
        }
        in_order.into_iter().flatten().map(|(name, source)| self.editor.file(name, source)).collect()
    }
}

impl Documents {
    pub fn sources(&self) -> Files {
        let mut sources = Files::new();
        sources.extend(self.files.iter().map(|file| (file.name.clone(), file.source.clone())));
        sources
    }

    /// `steps` is a transcript. It gets the lines with which its [`Transcript::documents`] are these.
    pub fn written_after(&self, steps: &str) -> Result<String, Problem> {
        let transcript = Transcript::read(steps)?;
        let before = transcript.documents();
        let (had, has) = (before.sources(), self.sources());
        let (mut first, mut last) = (self.editor_settings(), String::new());
        let mut lines: Vec<String> = transcript.source.written().map(|line| format!("{line}\n")).collect();
        for name in had.keys().filter(|name| !has.contains_key(*name)) {
            last += &stringify::action(&Action::RemoveFile(name.clone()));
        }
        for file in self.files.iter().filter(|file| had.get(&file.name) != Some(&file.source)) {
            // An embed shows a file from its line on, so one that no step knows of goes above them all.
            let is_named = had.contains_key(&file.name) || steps.contains(&file.name);
            *(if is_named { &mut last } else { &mut first }) +=
                &stringify::action(&Action::File { name: file.name.clone(), source: file.source.clone() });
        }
        for race in self.races.iter().filter(|_| self.races != before.races) {
            last += &stringify::action(&Action::Race(race.clone().into()));
        }
        lines.insert(transcript.steps.first().map_or(lines.len(), |step| step.lines.start), first);
        Ok(lines.concat() + &last)
    }

    fn editor_settings(&self) -> String {
        let word = |text: &str| stringify::word(text.as_bytes());
        let mut text = String::new();
        for ScriptFile { name, keys, argv, breakpoints, .. } in &self.files {
            if !keys.is_empty() || !argv.is_empty() {
                text += &format!("@inputs {} {} {}\n", word(name), word(keys), word(argv));
            }
            if !breakpoints.is_empty() {
                let lines: Vec<String> = breakpoints.iter().map(u32::to_string).collect();
                text += &format!("@breakpoints {} {}\n", word(name), lines.join(" "));
            }
        }
        if let Some(name) = self.open_file.as_ref().filter(|_| self.files.len() > 1) {
            text += &format!("@open {}\n", word(name));
        }
        text
    }
}
