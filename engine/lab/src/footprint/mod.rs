//! What a transcript would touch on someone's real Redis. `docs/real-redis.md` has the rules.
//!
//! `check --against` and the exported shell script both start from a [`Footprint`], which a dry run on our own
//! engine works out. It has the steps that reach past what the transcript made itself, as [`Hazard`]s, and the
//! resources that the other steps take to be nobody else's, as claims. [`Probe`]s test the claims before anything is
//! sent, and [`Traffic`] goes on testing them while the steps run.

mod danger;
mod dry_run;
mod lua_calls;
mod probe;
mod resource;
mod traffic;

use std::collections::{BTreeMap, BTreeSet};

use resplay_core::Bytes;
use serde::Serialize;

pub use danger::Danger;
pub(crate) use dry_run::DryRun;
pub use probe::{Probe, Subject};
use resource::Resource;
pub(crate) use resource::{kills_script, runs_script};
pub use traffic::{Traffic, WrittenKey};

use crate::transcript::Problem;

#[derive(Default)]
pub struct Footprint {
    /// By the line of the step. With each comes whether no step above can have made it.
    claims: BTreeMap<usize, BTreeMap<Resource, bool>>,
    /// The worst of each line.
    hazards: BTreeMap<usize, Hazard>,
}

/// A step that is not sent to a server which other programs may use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Hazard {
    pub line: usize,
    /// Its number on the timeline.
    pub step: usize,
    /// How the step begins, with its prompt.
    pub typed: String,
    /// The one at fault, which may be a script's call.
    pub command: String,
    pub danger: Danger,
    /// Whether it is sent after all, if `--flush` says that the whole server is ours.
    pub is_sent_with_flush: bool,
}

impl Hazard {
    pub(crate) fn cause(&self) -> String {
        format!("{} {}", self.command, self.danger.explanation())
    }
}

impl Footprint {
    pub(crate) fn hazards(&self) -> impl Iterator<Item = &Hazard> {
        self.hazards.values()
    }

    /// The first that `--flush` does not lift, or else the first.
    pub(crate) fn worst_hazard(&self) -> Option<&Hazard> {
        self.hazards().min_by_key(|hazard| hazard.is_sent_with_flush)
    }

    pub(crate) fn refusal(&self, may_flush: bool) -> Option<Problem> {
        let hazard = self.worst_hazard().filter(|hazard| !(may_flush && hazard.is_sent_with_flush))?;
        let advice = match hazard.is_sent_with_flush {
            true => "If the whole server is yours to erase, add --flush",
            false => "It is never sent to a real Redis",
        };
        Some(Problem { line: hazard.line, message: format!("{}. {advice}", hazard.cause()) })
    }

    /// What to ask the server before the first step.
    pub(crate) fn probes(&self) -> impl Iterator<Item = Probe> {
        let mut seen = BTreeSet::new();
        let first_claims = self.all_claims().filter(move |(_, resource)| seen.insert(*resource));
        first_claims.flat_map(|(line, resource)| resource.probes(line))
    }

    pub fn probes_for_empty_server(&self, is_all_ours: bool) -> Vec<Probe> {
        let is_needed = |probe: &Probe| match probe.subject {
            Subject::Data => false,
            Subject::OtherPrograms => !is_all_ours,
            Subject::Settings => true,
        };
        self.probes().filter(is_needed).collect()
    }

    /// What to ask just before each step: whether another program has made something that the step is about to.
    pub(crate) fn late_probes(&self) -> impl Iterator<Item = Probe> {
        self.claims.iter().flat_map(|(&line, resources)| {
            resources
                .iter()
                .filter(|(_, is_new)| **is_new)
                .flat_map(move |(resource, _)| resource.probes(line))
        })
    }

    /// Those that steps change, which must be set back.
    pub fn settings(&self) -> BTreeSet<&Bytes> {
        let mut names = BTreeSet::new();
        for (_, resource) in self.all_claims() {
            if let Resource::Setting(name) = resource {
                names.insert(name);
            }
        }
        names
    }

    fn all_claims(&self) -> impl Iterator<Item = (usize, &Resource)> {
        self.claims
            .iter()
            .flat_map(|(&line, resources)| resources.keys().map(move |resource| (line, resource)))
    }
}
