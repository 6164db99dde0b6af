//! Walks the tree of schedules depth first, in slices. Schedules that begin alike share the work of that beginning.
//!
//! Two things spare it most of the tree, and neither can hide a way to end.
//!
//! - **Merging.** It remembers what came of each point that it has left. At an equal point it adds that again, so
//!   the counts stay exact.
//! - **Partial-order reduction.** Once some clients have moved first from a point, it knows all that the others go on
//!   to read and write. One that never conflicts with those first steps need not move first too: each schedule that
//!   it would begin is one of those tried, with some harmless swaps. That loses the count, so only a large race does it.
//!
//! A delivery or a fault conflicts with every step. So does a client's step while there are replicas or faults to come.
//!
//! Both assume that the race does not look at the server very closely. When it turns out to, the search starts again.

use std::collections::HashMap;

use resplay_core::{Bytes, Millis};

use super::access::{Access, Sight};
use super::simulation::{Identity, Programs, Saved, Simulation};
use super::{Ending, Fault, Next, Race, Tally, limits};

/// With this much data saved, later points are reached by replay from an earlier one.
const SAVED_BYTES: u64 = 32 << 20;

/// For tests, which compare them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Walks every schedule to its end.
    Plain,
    /// Merges, and also reduces once it has met this many different points.
    ReducingAfter(usize),
}

pub struct Search {
    simulation: Simulation,
    /// The schedule that is being tried. The simulation has taken its first `simulation.steps` steps.
    path: Vec<Choice>,
    /// Points on the path to go back to, the start first.
    saved: Vec<Saved>,
    /// By the digest of the point.
    known: HashMap<[u8; 20], Future>,
    /// What `known` assumes.
    sight: Sight,
    counted_points: usize,
    counted_schedules: u64,
    /// The paths that it has followed to an end, or to a known point.
    walks: u32,
    states_judged: u32,
    /// Before it last started again.
    fuel_wasted: u64,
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

/// All the schedules that go on from one point.
struct Future {
    tally: Tally,
    /// Of each client, in the order of the point's [`Identity`].
    accesses: Box<[Access]>,
}

/// A point on the path. Sets of moves have one bit for each.
struct Choice {
    identity: Option<Identity>,
    tally_before: Tally,
    ready: u64,
    /// The moves that have come first from here, with `chosen`, which does now.
    tried: u64,
    chosen: usize,
    first_steps: Access,
    /// All that each client has accessed from here on, in any schedule.
    accesses: [Access; limits::CLIENTS],
}

impl Choice {
    /// Those that have yet to move first. A blocked client needs no thought: to wake one accesses everything.
    fn left(&self, is_reducing: bool) -> u64 {
        let untried = self.ready & !self.tried;
        if !is_reducing || self.first_steps == Access::EVERYTHING {
            return untried;
        }
        let may_wait = |client: &usize| !self.accesses[*client].conflicts_with(self.first_steps);
        untried & !(0..limits::CLIENTS).filter(may_wait).map(|client| 1 << client).sum::<u64>()
    }
}

impl Search {
    pub fn new(race: &Race) -> Result<Self, Fault> {
        Ok(Self::start(Simulation::new(race, Programs::MergedLua)?))
    }

    /// A search whose programs the host runs. Of the race's own programs, only the clients' names count.
    /// They read a real clock, so the server's starts at `now`.
    pub fn hosted(race: &Race, now: Millis) -> Result<Self, Fault> {
        Ok(Self::start(Simulation::hosted(race, now)?))
    }

    pub fn by(method: Method, race: &Race) -> Result<Self, Fault> {
        let Method::ReducingAfter(counted_points) = method else {
            let mut simulation = Simulation::new(race, Programs::Lua)?;
            simulation.observer.sight = Sight::Everything;
            return Ok(Self::start(simulation));
        };
        Ok(Self { counted_points, counted_schedules: 0, ..Self::new(race)? })
    }

    fn start(simulation: Simulation) -> Self {
        Self {
            sight: simulation.observer.sight,
            simulation,
            path: Vec::new(),
            saved: Vec::new(),
            known: HashMap::new(),
            counted_points: limits::COUNTED_POINTS,
            counted_schedules: limits::WALKS.into(),
            walks: 0,
            states_judged: 0,
            fuel_wasted: 0,
            tally: Tally::default(),
            shortest_bad: None,
            most_mixed_good: None,
            is_over: false,
        }
    }

    pub fn need(&self) -> Option<Need<'_>> {
        self.simulation.need().filter(|_| !self.is_over)
    }

    /// Whether Redis has made a random choice for a hosted program. Only one outcome of each is tried.
    pub fn has_drawn(&self) -> bool {
        self.simulation.has_drawn
    }

    pub fn shortest_deadline(&self) -> Option<Millis> {
        self.simulation.shortest_deadline
    }

    /// Answers [`Self::need`] with all that the program does before it next looks at a reply.
    pub fn supply(&mut self, actions: Vec<Next>) -> Result<(), Fault> {
        self.simulation.supply(actions).inspect_err(|_| self.is_over = true)
    }

    /// Works for about `fuel` or until it has a [`Self::need`], and returns whether there is more to do. A fault ends
    /// the search.
    pub fn run(&mut self, fuel: u64) -> Result<bool, Fault> {
        let limit = self.fuel_used().saturating_add(fuel);
        while !self.is_over && self.fuel_used() < limit && self.simulation.asking().is_none() {
            self.advance().inspect_err(|_| {
                self.shortest_bad = Some(self.schedule());
                self.is_over = true;
            })?;
            self.is_over |= self.walks >= limits::WALKS
                || self.fuel_used() - self.fuel_wasted >= limits::FUEL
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

    /// How often it has asked the condition: once for each different state that a schedule can end in.
    pub fn states_judged(&self) -> u32 {
        self.states_judged
    }

    /// One of the shortest schedules that break the condition or hang: the first, if the tally is a count. After a
    /// fault, the one that met it.
    pub fn shortest_bad(&self) -> Option<&[u8]> {
        self.shortest_bad.as_deref()
    }

    /// Of the schedules that were walked to their end and keep the condition, the one that best shows what the
    /// programs can stand.
    pub fn most_mixed_good(&self) -> Option<&[u8]> {
        self.most_mixed_good.as_ref().map(|(_, schedule)| &schedule[..])
    }

    /// From 0 to 1. It is a guess. The branches at a choice are taken to be of one size, unless points are merged:
    /// then the first meets most of those that the others will.
    pub fn progress(&self) -> f64 {
        let head_start = if self.sight == Sight::Everything { 0.0 } else { 8.0 };
        let walked = self.path.iter().rev().fold(0.0, |within, choice| {
            let done = match choice.tried.count_ones() {
                1 => within * (1.0 + head_start),
                tried => head_start + f64::from(tried - 1) + within,
            };
            done / (head_start + f64::from(choice.ready.count_ones()))
        });
        let tried = f64::from(self.walks) / f64::from(limits::WALKS);
        walked.max(tried).max((self.fuel_used() - self.fuel_wasted) as f64 / limits::FUEL as f64).min(1.0)
    }

    pub fn fuel_used(&self) -> u64 {
        self.simulation.fuel_used()
    }

    fn advance(&mut self) -> Result<(), Fault> {
        if let Some(choice) = self.path.get(self.simulation.steps) {
            return self.simulation.step(choice.chosen);
        }
        if self.saved.is_empty() {
            self.saved.extend(self.simulation.save());
        }
        if let Some(choice) = self.path.last_mut() {
            choice.first_steps.add(self.simulation.access);
            if let Some(accesses) = choice.accesses.get_mut(choice.chosen) {
                accesses.add(self.simulation.access);
            }
        }
        let identity = self.simulation.identity();
        if self.must_start_again() {
            return Ok(());
        }
        let mut accesses = [Access::default(); limits::CLIENTS];
        if let Some(Identity { digest, places }) = &identity
            && let Some(future) = self.known.get(digest)
        {
            self.tally.add(future.tally);
            for client in 0..future.accesses.len() {
                accesses[client] = future.accesses[usize::from(places[client])];
            }
            return self.go_back(accesses);
        }
        let (ready, tally_before) = (self.simulation.ready_moves(), self.tally);
        if let Some(ending) = self.simulation.ending(ready)? {
            if self.must_start_again() {
                return Ok(());
            }
            self.count(ending);
            if ready != 0 {
                accesses.fill(Access::EVERYTHING);
            }
            self.remember(identity, tally_before, &accesses);
            return self.go_back(accesses);
        }
        let has_room = || self.saved.iter().map(|saved| saved.bytes).sum::<u64>() < SAVED_BYTES;
        if ready.count_ones() > 1 && !self.path.is_empty() && has_room() {
            self.saved.extend(self.simulation.save());
        }
        // The next step of the client that has just moved is often its own affair, as inside MULTI.
        let last = self.path.last().map(|choice| choice.chosen);
        let chosen = last.filter(|last| self.is_reducing() && ready >> last & 1 == 1);
        let chosen = chosen.unwrap_or(ready.trailing_zeros() as usize);
        let (tried, first_steps) = (1 << chosen, Access::default());
        self.path.push(Choice { identity, tally_before, ready, tried, chosen, first_steps, accesses });
        Ok(())
    }

    fn is_reducing(&self) -> bool {
        self.known.len() >= self.counted_points
            && self.tally.schedules >= self.counted_schedules
            && self.sight.allows_reordering()
    }

    /// Does so, if the race has just looked more closely than the search assumed.
    fn must_start_again(&mut self) -> bool {
        if self.sight == self.simulation.observer.sight {
            return false;
        }
        self.sight = self.simulation.observer.sight;
        (self.tally, self.walks, self.fuel_wasted) = (Tally::default(), 0, self.fuel_used());
        self.states_judged = 0;
        self.known.clear();
        self.path.clear();
        self.restore();
        true
    }

    fn count(&mut self, ending: Ending) {
        self.tally.add(ending.into());
        self.states_judged += u32::from(matches!(ending, Ending::Holds | Ending::Broken));
        let schedule = self.schedule();
        match ending {
            Ending::Holds => self.note_good(schedule),
            Ending::Unfinished => {}
            _ if self
                .shortest_bad
                .as_ref()
                .is_some_and(|bad| (bad.len(), bad) < (schedule.len(), &schedule)) => {}
            Ending::Broken | Ending::Hung | Ending::Failed => self.shortest_bad = Some(schedule),
        }
    }

    fn note_good(&mut self, schedule: Vec<u8>) {
        let changes = schedule.windows(2).filter(|pair| pair[0] != pair[1]).count();
        if self.most_mixed_good.as_ref().is_none_or(|(most, _)| changes > *most) {
            self.most_mixed_good = Some((changes, schedule));
        }
    }

    fn remember(&mut self, identity: Option<Identity>, tally_before: Tally, accesses: &[Access]) {
        let has_room = self.known.len() < limits::REMEMBERED_POINTS;
        let Some(Identity { digest, places }) = identity.filter(|_| has_room) else { return };
        let mut ordered: Box<[Access]> = accesses[..self.simulation.clients.len()].into();
        for client in 0..ordered.len() {
            ordered[usize::from(places[client])] = accesses[client];
        }
        self.known.insert(digest, Future { tally: self.tally.since(tally_before), accesses: ordered });
    }

    /// Makes the last choice that must be made another way. `accesses` are those that follow the path.
    fn go_back(&mut self, mut accesses: [Access; limits::CLIENTS]) -> Result<(), Fault> {
        self.walks += 1;
        while let Some(mut choice) = self.path.pop() {
            choice.accesses.iter_mut().zip(accesses).for_each(|(all, later)| all.add(later));
            if let left @ 1.. = choice.left(self.is_reducing()) {
                choice.chosen = left.trailing_zeros() as usize;
                choice.tried |= 1 << choice.chosen;
                self.restore();
                self.path.push(choice);
                return Ok(());
            }
            self.tally.is_uncounted |= choice.tried != choice.ready;
            accesses = choice.accesses;
            self.remember(choice.identity, choice.tally_before, &accesses);
        }
        (self.is_over, self.tally.is_complete) = (true, self.tally.unfinished == 0);
        self.known = HashMap::new();
        if self.tally.is_proof() && self.simulation.servers.is_none() { self.take_turns() } else { Ok(()) }
    }

    /// Goes to the nearest saved point that is not past the end of the path.
    fn restore(&mut self) {
        while self.saved.pop_if(|saved| saved.steps > self.path.len()).is_some() {}
        if let Some(saved) = self.saved.last() {
            self.simulation.restore(saved);
        }
    }

    /// The search comes to well-mixed schedules last, when it need seldom walk them to their end.
    fn take_turns(&mut self) -> Result<(), Fault> {
        self.restore();
        let (mut schedule, clients) = (Vec::new(), self.simulation.clients.len());
        for client in (0..clients).cycle().take(clients * limits::STEPS) {
            if self.simulation.asking().is_none() && self.simulation.move_of(client).is_some() {
                self.simulation.step(client)?;
                schedule.push(client as u8);
            }
        }
        if self.simulation.asking().is_none() {
            self.note_good(schedule);
        }
        Ok(())
    }

    fn schedule(&self) -> Vec<u8> {
        self.path.iter().map(|choice| choice.chosen as u8).collect()
    }
}
