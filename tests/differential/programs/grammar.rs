//! Writes random text from the rules in the `.grammar` files.
//!
//! A rule is a name, with one indented line for each alternative. `3|` before an alternative makes it
//! three times as likely, and `$name` in it stands for another rule. When the text has grown enough,
//! every rule takes its first alternative, so those must lead to an end.

use std::collections::BTreeMap;

use fastrand::Rng;

const SOURCES: [&str; 5] = [
    include_str!("language.grammar"),
    include_str!("local-functions.grammar"),
    include_str!("tables.grammar"),
    include_str!("libraries.grammar"),
    include_str!("calls.grammar"),
];
const MAX_DEPTH: usize = 14;
const MAX_LENGTH: usize = 500;

/// Each rule's alternatives, repeated by their weights.
pub struct Grammar(BTreeMap<&'static str, Vec<&'static str>>);

impl Grammar {
    pub fn load() -> Self {
        let mut rules = BTreeMap::<_, Vec<_>>::new();
        let mut name = "";
        for line in SOURCES.iter().flat_map(|source| source.lines()) {
            if let Some(line) = line.strip_prefix("    ") {
                let weighted =
                    line.split_once('|').and_then(|(weight, text)| Some((weight.parse().ok()?, text)));
                let (weight, text) = weighted.unwrap_or((1, line));
                rules.entry(name).or_default().extend(std::iter::repeat_n(text.trim_start(), weight));
            } else if !line.is_empty() && !line.starts_with('#') {
                assert!(!rules.contains_key(line), "there are two rules for {line}");
                name = line;
            }
        }
        Grammar(rules)
    }

    pub fn write(&self, rule: &str, rng: &mut Rng) -> String {
        let mut text = String::new();
        self.expand(rule, 0, true, rng, &mut text);
        text
    }

    /// `$dots` is `...` wherever that is allowed: not inside a `$fixed_block`, but again in a `$vararg_block`.
    fn expand(&self, rule: &str, depth: usize, has_dots: bool, rng: &mut Rng, text: &mut String) {
        if rule == "dots" {
            return text.push_str(if has_dots { "..." } else { "a" });
        }
        let has_dots = rule == "vararg_block" || has_dots && rule != "fixed_block";
        let alternatives = self.0.get(rule).unwrap_or_else(|| panic!("there is no rule for {rule}"));
        let has_room = depth < MAX_DEPTH && text.len() < MAX_LENGTH;
        let mut pieces = alternatives[if has_room { rng.usize(..alternatives.len()) } else { 0 }].split('$');
        text.extend(pieces.next());
        for piece in pieces {
            let rest = piece.trim_start_matches(|letter: char| letter.is_ascii_lowercase() || letter == '_');
            match &piece[..piece.len() - rest.len()] {
                "" => text.push('$'),
                rule => self.expand(rule, depth + 1, has_dots, rng, text),
            }
            text.push_str(rest);
        }
    }
}
