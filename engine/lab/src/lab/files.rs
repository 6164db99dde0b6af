//! The script files that a lab's commands can name. Its transcript keeps every version that it is given.

use std::collections::BTreeSet;

use super::{Input, Lab};
use crate::cli::{Files, Line, Paste, Refusal};

impl Lab {
    /// From now on it has just these files.
    pub fn set_files(&mut self, files: &Files) {
        self.update_files(self.state.files.keys().chain(files.keys()).cloned().collect(), files);
    }

    /// Takes only the files that `text` will read, so that a draft which never ran stays out of the transcript.
    pub fn set_files_for(&mut self, text: &str, files: &Files) {
        let mut named = Files::new();
        for line in Paste::read(text).commands.iter().filter(|line| line.contains("redis-cli")) {
            while let Err(Refusal::UnknownFile(path)) = Line::parse(line, &named) {
                named.insert(path, String::new());
            }
        }
        let names = named.keys().flat_map(|path| [path, path.rsplit('/').next().unwrap_or(path)]);
        self.update_files(names.map(String::from).collect(), files);
    }

    fn update_files(&mut self, names: Vec<String>, files: &Files) {
        let mut in_order = BTreeSet::new();
        in_order.extend(names);
        for name in in_order {
            let input = match files.get(&name) {
                source if source == self.state.files.get(&name) => continue,
                Some(source) => Input::SetFile { name, source: source.as_str().into() },
                None => Input::RemoveFile { name },
            };
            // It names no terminal, so it cannot be refused.
            let _ = self.apply(input);
        }
    }
}
