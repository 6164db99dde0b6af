//! Walks the tree of schedules depth first, in slices. Schedules that begin alike share the work of that beginning.

use resplay_core::{Bytes, Millis};

use super::simulation::{Programs, Saved, Simulation};
use super::{Ending, Fault, Next, Race, Tally, Trace, limits};

/// With this much data saved, later points are reached by replay from an earlier one.
const SAVED_BYTES: u64 = 32 << 20;

pub struct Search {
    simulation: Simulation,
    /// The schedule that is being tried. The simulation has taken its first `simulation.steps` steps.
    path: Vec<Choice>,
    /// Points on the path to go back to, the start first.
    saved: Vec<Saved>,
    tally: Tally,
    shortest_bad: Option<Vec<u8>>,
    /// With the number of times that it changes from one client to another.
    most_mixed_good: Option<(usize, Vec<u8>)>,
    is_over: bool,
}

/// What a search must be told before it can go on: what this client's program does after all of this.
pub struct Need<'a> {
    pub client: usize,
    /// What the program has done from its start, each with the reply in RESP.
    pub history: Vec<(&'a Next, &'a Bytes)>,
}

#[derive(Clone, Copy)]
struct Choice {
    /// Those who could move, one bit for each.
    ready: u32,
    client: u32,
}

impl Choice {
    fn next(self) -> Option<Self> {
        let later = self.ready & (u32::MAX << (self.client + 1));
        (later != 0).then_some(Self { client: later.trailing_zeros(), ..self })
    }
}

impl Search {
    pub fn new(race: &Race) -> Result<Self, Fault> {
        Self::start(Simulation::new(race, Programs::Lua)?)
    }

    /// A search whose programs the host runs. Of the race's own programs, only the clients' names count.
    /// They read a real clock, so the server's starts at `now`.
    pub fn hosted(race: &Race, now: Millis) -> Result<Self, Fault> {
        Self::start(Simulation::starting_at(now, race, Programs::Hosted(Vec::new()))?)
    }

    fn start(simulation: Simulation) -> Result<Self, Fault> {
        let (saved, tally) = (Vec::new(), Tally::default());
        Ok(Self {
            simulation,
            path: Vec::new(),
            saved,
            tally,
            shortest_bad: None,
            most_mixed_good: None,
            is_over: false,
        })
    }

    pub fn need(&self) -> Option<Need<'_>> {
        self.simulation.need().filter(|_| !self.is_over)
    }

    pub fn shortest_deadline(&self) -> Option<Millis> {
        self.simulation.shortest_deadline
    }

    /// Answers [`Self::need`] with all that the program does before it next looks at a reply.
    pub fn supply(&mut self, actions: Vec<Next>) -> Result<(), Fault> {
        self.simulation.supply(actions).inspect_err(|_| self.is_over = true)
    }

    /// As [`Trace::of`], for a schedule that this hosted search has found.
    pub fn trace(&self, race: &Race, schedule: &[u8]) -> Result<Trace, Fault> {
        Trace::with(race, Programs::Hosted(self.simulation.memos.clone()), schedule)
    }

    /// Works for about `fuel` or until it has a [`Self::need`], and returns whether there is more to do. A fault ends the search.
    pub fn run(&mut self, fuel: u64) -> Result<bool, Fault> {
        let limit = self.fuel_used().saturating_add(fuel);
        while !self.is_over && self.fuel_used() < limit && self.simulation.asking().is_none() {
            self.advance().inspect_err(|_| {
                self.shortest_bad = Some(self.schedule());
                self.is_over = true;
            })?;
            self.is_over |= self.tally.schedules >= limits::SCHEDULES
                || self.fuel_used() >= limits::FUEL
                || self.simulation.remembered_bytes() >= limits::REMEMBERED_BYTES;
        }
        Ok(!self.is_over)
    }

    /// As [`Self::run`], for a caller that wants only a proof: it ends at the first schedule that rules one out.
    pub fn run_while_all_hold(&mut self, fuel: u64) -> Result<bool, Fault> {
        let limit = self.fuel_used().saturating_add(fuel);
        while self.fuel_used() < limit && self.simulation.asking().is_none() && self.run(1)? {
            self.is_over = self.shortest_bad.is_some() || self.tally.unfinished > 0;
        }
        Ok(!self.is_over)
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The first of the shortest schedules that break the condition or hang. After a fault, the one that met it.
    pub fn shortest_bad(&self) -> Option<&[u8]> {
        self.shortest_bad.as_deref()
    }

    /// Of the schedules that keep the condition, the one that best shows what the programs can stand.
    pub fn most_mixed_good(&self) -> Option<&[u8]> {
        self.most_mixed_good.as_ref().map(|(_, schedule)| &schedule[..])
    }

    /// From 0 to 1. It is a guess, which takes all the branches at a choice to be of one size.
    pub fn progress(&self) -> f64 {
        let walked = self.path.iter().rev().fold(0.0, |within, choice| {
            let before = (choice.ready & !(u32::MAX << choice.client)).count_ones();
            (f64::from(before) + within) / f64::from(choice.ready.count_ones())
        });
        let tried = f64::from(self.tally.schedules) / f64::from(limits::SCHEDULES);
        walked.max(tried).max(self.fuel_used() as f64 / limits::FUEL as f64).min(1.0)
    }

    pub fn fuel_used(&self) -> u64 {
        self.simulation.fuel_used()
    }

    fn advance(&mut self) -> Result<(), Fault> {
        if let Some(choice) = self.path.get(self.simulation.steps) {
            return self.simulation.step(choice.client as usize);
        }
        let ready = self.simulation.ready_clients();
        if let Some(ending) = self.simulation.ending(ready)? {
            self.count(ending);
            self.go_back();
            return Ok(());
        }
        let has_room = || self.saved.iter().map(|saved| saved.bytes).sum::<u64>() < SAVED_BYTES;
        if self.saved.is_empty() || ready.count_ones() > 1 && has_room() {
            self.saved.extend(self.simulation.save());
        }
        self.path.push(Choice { ready, client: ready.trailing_zeros() });
        Ok(())
    }

    fn count(&mut self, ending: Ending) {
        self.tally.schedules += 1;
        match ending {
            Ending::Holds => return self.note_good(),
            Ending::Unfinished => return self.tally.unfinished += 1,
            Ending::Broken => self.tally.broken += 1,
            Ending::Failed => self.tally.failed += 1,
            Ending::Hung => self.tally.hung += 1,
        }
        if self.shortest_bad.as_ref().is_none_or(|shortest| self.path.len() < shortest.len()) {
            self.shortest_bad = Some(self.schedule());
        }
    }

    fn note_good(&mut self) {
        let changes = self.path.windows(2).filter(|pair| pair[0].client != pair[1].client).count();
        if self.most_mixed_good.as_ref().is_none_or(|(most, _)| changes > *most) {
            self.most_mixed_good = Some((changes, self.schedule()));
        }
    }

    /// Makes the last choice that can be made another way, from the nearest point before it.
    fn go_back(&mut self) {
        let Some(choice) = std::iter::from_fn(|| self.path.pop()).find_map(Choice::next) else {
            (self.is_over, self.tally.is_complete) = (true, self.tally.unfinished == 0);
            return;
        };
        while self.saved.pop_if(|saved| saved.steps > self.path.len()).is_some() {}
        self.path.push(choice);
        if let Some(saved) = self.saved.last() {
            self.simulation.restore(saved);
        }
    }

    fn schedule(&self) -> Vec<u8> {
        self.path.iter().map(|choice| choice.client as u8).collect()
    }
}
