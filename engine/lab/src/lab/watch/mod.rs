//! `resplay watch`: a lab that real programs connect to, and the pages that look on.
//!
//! The [`Leader`] is the lab that serves the programs. It notes each input in a journal, and waits for nobody. A page
//! gets an [`Image`] of a recent moment, and its [`Follower`] replays the journal from there. So the page has the very
//! same server, to query and to debug, and finds out the [traffic](Listing) by itself.
//!
//! A watched lab keeps neither the timeline nor the transcript of an ordinary one, since it runs for days. Its history
//! is a window that moves on. A [`Past`] is one moment in that window.

mod excerpt;
mod follower;
mod history;
mod leader;
mod listing;
mod passwords;
mod past;
mod tracker;
mod traffic;

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_core::{ClientId, HostFacts, Millis};

pub use excerpt::ExcerptError;
pub use follower::{Follower, Image, OutOfStep, WatchStatus};
pub use leader::{ImageParts, Leader, Order};
pub use listing::{Filter, Listing, ScriptCallAt, TrafficKind, TrafficRow};
pub use past::Past;
pub use tracker::Program;

use super::Input;
use crate::cli::Files;

/// Everything that can be done to a watched lab, other than letting it run and letting time pass.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
enum WatchInput {
    Accept {
        address: String,
    },
    Receive {
        client: ClientId,
        bytes: Rc<[u8]>,
    },
    HangUp(ClientId),
    /// It left too much unread.
    Overflow(ClientId),
    /// The user drops the connection.
    Kill(ClientId),
    Describe(HostFacts),
    /// From a page, with the script files that it may name.
    Typed {
        input: Input,
        files: Files,
    },
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
struct Entry {
    fuel_used: u64,
    now: Millis,
    input: WatchInput,
}

/// One point in a watched lab's life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
struct Moment {
    fuel_used: u64,
    now: Millis,
    /// How many of the journal's entries had been taken.
    entries: u64,
    /// How many commands clients had sent.
    commands: u64,
}

impl Moment {
    fn is_after(&self, other: &Self) -> bool {
        (self.fuel_used, self.entries, self.now) > (other.fuel_used, other.entries, other.now)
    }
}

/// What a leader tells a follower.
#[derive(BorshSerialize, BorshDeserialize)]
struct News {
    entries: Vec<Entry>,
    /// How far they take the follower, which may be short of the present.
    reach: Moment,
    /// How many commands the leader has had by now.
    commands: u64,
    is_paused: bool,
}
