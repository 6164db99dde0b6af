//! Targets for what people type, paste and save.

use std::rc::Rc;

use resplay_core::{encode_request, split_words};
use resplay_lab::cli::{Files, Line, Paste, Style, is_complete, print};
use resplay_lab::limits::REPLY;
use resplay_lab::race::Search;
use resplay_lab::reader::{self, Budget, NoteBlock};
use resplay_lab::runner::{Playback, Purpose};
use resplay_lab::transcript::race::Race;
use resplay_lab::transcript::{Transcript, Unstated};

use crate::probe::FUEL;

/// What is typed into a terminal. Any bytes, once printed as a reply, can be typed back.
pub fn quoting(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    is_complete(&text);
    let files = Files::from([("a.lua".into(), "return 1".into())]);
    for command in Paste::read(&text).commands {
        let _ = Line::parse(&command, &files);
    }
    let _ = split_words(input);
    let printed = print(&encode_request(&[input]), Style::Typed, REPLY);
    let words = split_words(printed.as_bytes()).expect("a printed string has balanced quotes");
    assert!(words.len() == 2 && *words[1] == *input, "{printed}");
}

/// A transcript. Once its true output is written in, it holds unless a line was named; and a lab that
/// opened it can write itself down.
pub fn transcript(input: &[u8]) {
    let text = String::from_utf8_lossy(input).into_owned();
    reader::pasted(&text, true);
    reader::pasted_on_servers(&text);
    let block = NoteBlock { language: String::new(), before: text.clone(), text };
    if let Some(lab) = reader::read_notes(&[block], Budget::for_page())[0].for_lab() {
        reread(&lab.transcript);
    }
    let Ok(transcript) = Transcript::parse_to_open(&String::from_utf8_lossy(input)) else { return };
    let (mut lab, mut playback) = Playback::new(transcript.clone(), Purpose::Test);
    let is_quick = |race: &Rc<Race>| Search::new(race).and_then(|mut search| search.run(FUEL)) == Ok(false);
    if playback.run(&mut lab, FUEL) != Ok(false) || !transcript.races().all(is_quick) {
        return;
    }
    lab.snapshot();
    if let Some(text) = lab.transcript(false).filter(|_| !lab.snapshot().terminals.is_empty()) {
        reread(&text);
    }
    let heard = transcript.play_here().expect("it was just played");
    transcript.compare(&heard, Unstated::Nothing);
    let text = transcript.rewrite(&heard);
    let differences = reread(&text).compare(&heard, Unstated::Nothing);
    assert!(differences.is_empty() || !transcript.edits(&heard).left.is_empty(), "{text}");
}

fn reread(text: &str) -> Rc<Transcript> {
    Transcript::parse_to_open(text).unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}
