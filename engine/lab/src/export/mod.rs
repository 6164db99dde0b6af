//! Makes a file to take away, by playing a transcript on a lab of its own, in slices.

mod shell;

use std::rc::Rc;

use shell::Shell;

use crate::footprint::Hazard;
use crate::lab::{Lab, limits};
use crate::runner::{Playback, Purpose, Recording};
use crate::transcript::{Action, Problem, Transcript};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "ExportFormat"))]
#[serde(rename_all = "camelCase")]
pub enum Format {
    /// The transcript with every reply written in, so that it is a test too.
    Replies,
    /// A Bash script that gives the same commands to a real Redis.
    Shell,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Exported {
    Unfinished,
    Done(String),
    /// It would pass [`limits::TRANSCRIPT_BYTES`].
    TooLarge,
    /// A step is never sent to a real Redis. [`Export::hazard`] says which.
    Refused,
}

pub struct Export {
    transcript: Rc<Transcript>,
    lab: Lab,
    writer: Writer,
    hazard: Option<Hazard>,
}

enum Writer {
    Replies(Recording),
    Shell(Playback, Box<Shell>),
}

impl Export {
    pub fn new(transcript: Rc<Transcript>, format: Format) -> Self {
        let (lab, playback) = Playback::new(transcript.clone(), Purpose::Open);
        let writer = match format {
            Format::Replies => Writer::Replies(Recording::new(playback)),
            Format::Shell => Writer::Shell(playback, Box::new(Shell::new(lab.now()))),
        };
        Self { transcript, lab, writer, hazard: None }
    }

    /// Once it has run: the step for which a shell script is refused, or needs `--flush`.
    pub fn hazard(&self) -> Option<&Hazard> {
        self.hazard.as_ref()
    }

    pub fn run(&mut self, fuel: u64) -> Result<Exported, Problem> {
        let Self { transcript, lab, writer, hazard } = self;
        let (has_more, bytes) = match writer {
            Writer::Replies(recording) => (recording.run(lab, fuel)?, recording.bytes),
            Writer::Shell(playback, shell) => {
                if playback.steps_begun() == 0 {
                    transcript.need_one_server()?;
                }
                let mut follow =
                    |at: usize, lab: &mut Lab| shell.follow(transcript.steps[at].lines.start + 1, lab);
                (playback.run_watched(lab, fuel, &mut follow)?, shell.bytes())
            }
        };
        let text = match writer {
            _ if bytes > limits::TRANSCRIPT_BYTES => return Ok(Exported::TooLarge),
            _ if has_more => return Ok(Exported::Unfinished),
            Writer::Replies(recording) => transcript.rewrite(&recording.printed),
            Writer::Shell(_, shell) => {
                if let Some(at) =
                    transcript.steps.iter().position(|step| matches!(step.action, Action::Load(_)))
                {
                    return Err(transcript.problem_at(at, "this directive works on Resplay only"));
                }
                let script;
                (script, *hazard) = shell.finish();
                script
            }
        };
        if hazard.as_ref().is_some_and(|hazard| !hazard.is_sent_with_flush) {
            return Ok(Exported::Refused);
        }
        if text.len() > limits::TRANSCRIPT_BYTES {
            *hazard = None;
            return Ok(Exported::TooLarge);
        }
        Ok(Exported::Done(text))
    }
}
