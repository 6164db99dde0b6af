//! What `resplay check` asks about one transcript. Its host reads the files, and holds the sockets to a real Redis.

use std::rc::Rc;

use serde::Serialize;

use crate::footprint::Footprint;
use crate::reader::{self, Budget, Note, NoteBlock, Read};
use crate::resp::{Frame, Token};
use crate::runner::RemotePlayback;
use crate::transcript::race::TALLY_CLIENT;
use crate::transcript::{Action, Edits, Printed, Problem, Reading, Transcript, Unstated};

pub struct Check {
    transcript: Rc<Transcript>,
    pub outline: Outline,
}

/// What is known of a block before it is played.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    /// The name under which it shares a server with other blocks.
    pub join: Option<String>,
    pub states_output: bool,
    /// Why none of its output is compared.
    pub skipped: Option<Problem>,
    pub doubts: Vec<Problem>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Verdict {
    pub commands: usize,
    /// How many outputs the transcript states: one for each step and client.
    pub outputs: usize,
    /// What each race counted, at its line.
    pub races: Vec<Problem>,
    pub differences: Vec<Problem>,
    pub edits: Edits,
}

/// The reply to a question of the host's own, such as INFO.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FlatReply {
    /// Of its frame.
    pub bytes: usize,
    pub error: Option<String>,
    /// Its strings and numbers, however they are nested.
    pub texts: Vec<String>,
}

impl FlatReply {
    pub fn of(frame: Frame) -> Self {
        let (mut rest, text) = (frame.bytes, |bytes| String::from_utf8_lossy(bytes).into_owned());
        let texts = std::iter::from_fn(|| Token::read(&mut rest).ok()).filter_map(|token| match token {
            Token::Status(bytes) | Token::Bulk(bytes) => Some(text(bytes)),
            Token::Integer(number) => Some(number.to_string()),
            _ => None,
        });
        let error = if let Token::Error(bytes) = frame.token { Some(text(bytes)) } else { None };
        Self { bytes: frame.bytes.len(), error, texts: texts.collect() }
    }
}

impl Check {
    pub fn new(text: &str) -> Result<Self, Problem> {
        reader::read(text, &mut Budget::for_command_line()).map(Self::of)
    }

    /// For each block of a document, nothing if it is no session.
    pub fn of_notes(blocks: &[NoteBlock]) -> Vec<Option<Result<Self, Problem>>> {
        let of_note = |note| match note {
            Note::Other => None,
            Note::Unreadable(problem) => Some(Err(problem)),
            Note::Session(read) => Some(Ok(Self::of(read))),
            Note::Skipped(problem) => {
                let outline = Outline { skipped: Some(problem), ..Outline::default() };
                Some(Transcript::read("").map(|empty| Self { transcript: Rc::new(empty), outline }))
            }
        };
        reader::read_notes(blocks, Budget::for_command_line()).into_iter().map(of_note).collect()
    }

    fn of(Read { transcript, doubts }: Read) -> Self {
        let outline = Outline {
            join: transcript.options.get("join").cloned(),
            states_output: transcript.steps.iter().any(|step| !step.outputs.is_empty()),
            skipped: None,
            doubts,
        };
        Self { transcript, outline }
    }

    /// Skips the block if it needs what Resplay lacks. A real Redis may have that.
    pub fn skip_if_lacking(&mut self) {
        let Some(problem) = self.transcript.lacking() else { return };
        self.outline.skipped = Some(problem);
        // The blocks that go on from it may need the rest of what it does.
        let steps = &mut Rc::get_mut(&mut self.transcript).expect("it has not been played yet").steps;
        steps.retain(|step| step.lacks().is_none());
        for step in steps {
            (step.outputs, step.modifiers.reading) = (Default::default(), Reading::Implied);
        }
    }

    /// Carries on with the steps of a joined block, whose lines are counted after those so far.
    pub fn append(&mut self, next: Self) {
        let whole = Rc::get_mut(&mut self.transcript).expect("it has not been played yet");
        let next = Rc::into_inner(next.transcript).expect("nor has this");
        let shift = whole.source.lines.len();
        whole.source.lines.extend(next.source.lines);
        for mut step in next.steps {
            step.lines = step.lines.start + shift..step.lines.end + shift;
            step.outputs.values_mut().flatten().for_each(|line| line.index += shift);
            whole.steps.push(step);
        }
    }

    pub fn on_resplay(&self) -> Result<Verdict, Problem> {
        Ok(self.verdict(&self.transcript.play_here()?))
    }

    /// Makes a dry run on our own engine, and fails at a step that must not go to a real Redis.
    pub fn footprint(&self, may_flush: bool) -> Result<Footprint, Problem> {
        self.transcript.need_one_server()?;
        let footprint = Footprint::of(&self.transcript)?;
        footprint.refusal(may_flush).map_or(Ok(footprint), Err)
    }

    /// Once it has run, its output goes to [`Self::verdict`].
    pub fn for_redis(&self) -> Result<RemotePlayback, Problem> {
        RemotePlayback::new(self.transcript.clone())
    }

    pub fn verdict(&self, printed: &[Printed]) -> Verdict {
        let steps = &self.transcript.steps;
        let races = steps.iter().zip(printed).filter(|(step, _)| matches!(step.action, Action::Race(_)));
        Verdict {
            commands: steps.iter().filter(|step| step.is_written_command()).count(),
            races: races
                .map(|(step, printed)| Problem::at(step.lines.start, printed[TALLY_CLIENT].join("; ")))
                .collect(),
            outputs: steps.iter().map(|step| step.outputs.len()).sum(),
            differences: self.transcript.compare(printed, Unstated::Anything),
            edits: self.transcript.edits(printed),
        }
    }
}
