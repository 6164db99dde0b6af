//! Makes a file to take away, by playing a transcript on a lab of its own, in slices.

mod shell;

use std::rc::Rc;

use shell::Shell;

use crate::footprint::Hazard;
use crate::lab::{Lab, limits};
use crate::runner::{OutputCollector, Playback, Purpose};
use crate::transcript::{Problem, Transcript};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    playback: Playback,
    writer: Writer,
    hazard: Option<Hazard>,
}

enum Writer {
    Replies(OutputCollector),
    Shell(Box<Shell>),
}

impl Export {
    pub fn new(transcript: Rc<Transcript>, format: Format) -> Self {
        let (lab, playback) = Playback::new(transcript.clone(), Purpose::Open);
        let writer = match format {
            Format::Replies => Writer::Replies(OutputCollector::new(transcript.clone())),
            Format::Shell => Writer::Shell(Box::new(Shell::new(lab.now()))),
        };
        Self { transcript, lab, playback, writer, hazard: None }
    }

    /// Once it has run: the step for which a shell script is refused, or needs `--flush`.
    pub fn hazard(&self) -> Option<&Hazard> {
        self.hazard.as_ref()
    }

    pub fn run(&mut self, fuel: u64) -> Result<Exported, Problem> {
        let Self { transcript, lab, playback, writer, hazard } = self;
        let has_more = playback.run_watched(lab, fuel, &mut |step, lab| match writer {
            Writer::Replies(collector) => collector.collect(step, lab),
            Writer::Shell(shell) => shell.follow(transcript.steps[step].lines.start + 1, lab),
        })?;
        let bytes = match writer {
            Writer::Replies(collector) => collector.bytes,
            Writer::Shell(shell) => shell.bytes(),
        };
        let text = match writer {
            _ if bytes > limits::TRANSCRIPT_BYTES => return Ok(Exported::TooLarge),
            _ if has_more => return Ok(Exported::Unfinished),
            Writer::Replies(collector) => transcript.rewrite(&collector.printed),
            Writer::Shell(shell) => {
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
