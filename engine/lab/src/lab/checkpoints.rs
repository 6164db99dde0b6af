//! Copies of a lab at the ends of some steps, so that a seek has little to replay.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use resplay_core::Snapshot;

use super::timeline::{History, Moment};
use super::{Lab, LabState};
use crate::network::{Network, NetworkState};

/// A step gets a checkpoint if more than this would have to be replayed to reach its end: about 200 commands.
const FUEL_APART: u64 = 100_000;
const MOST: usize = 200;
/// Counts the data that a checkpoint does not share with the one before.
const MOST_BYTES: u64 = 128 << 20;
/// Past that, the first and the last stay, and two between them unless all come to more than this. Four copies of a
/// full server would not fit in wasm's memory beside it.
const MOST_BYTES_OF_FOUR: u64 = 512 << 20;

pub struct Checkpoint {
    pub step: usize,
    network_state: NetworkState,
    lab_state: LabState,
    /// Where there is no [`Network::checkpoint`], the state can only be looked at, along with these, one for each server.
    read_only: Option<Vec<Snapshot>>,
    /// What the host had made of the outputs by then.
    pub attachment: OnceCell<Box<dyn Any>>,
}

impl Checkpoint {
    pub fn restore(&self, history: History) -> Lab {
        let lab =
            Lab::from_parts(Network::resume(self.network_state.clone()), self.lab_state.clone(), history);
        Lab { read_only: self.read_only.clone(), ..lab }
    }
}

/// In the order of their steps.
#[derive(Clone, Default)]
pub struct Checkpoints {
    kept: Vec<Rc<Checkpoint>>,
    /// For each, what it holds that the one before does not.
    bytes: Vec<u64>,
}

impl Checkpoints {
    pub fn steps(&self) -> Vec<usize> {
        self.kept.iter().map(|checkpoint| checkpoint.step).collect()
    }

    pub fn at(&self, step: usize) -> Option<&Checkpoint> {
        self.nearest(step, true).filter(|checkpoint| checkpoint.step == step)
    }

    pub fn up_to(&self, step: usize) -> Self {
        let count = self.kept.partition_point(|checkpoint| checkpoint.step <= step);
        Self { kept: self.kept[..count].to_vec(), bytes: self.bytes[..count].to_vec() }
    }

    pub fn nearest(&self, step: usize, may_be_read_only: bool) -> Option<&Checkpoint> {
        let fits = |checkpoint: &&Checkpoint| match checkpoint.read_only {
            None => checkpoint.step <= step,
            Some(_) => may_be_read_only && checkpoint.step == step,
        };
        self.kept.iter().map(|checkpoint| &**checkpoint).rfind(fits)
    }

    /// Called at the end of each step, which is the last of `ends`. Returns whether it took a checkpoint.
    pub fn consider(&mut self, network: &mut Network, lab_state: &LabState, ends: &[Moment]) -> bool {
        let step = ends.len() - 1;
        let last = self.nearest(step, false);
        if last.is_some_and(|last| ends[step].fuel_used - ends[last.step].fuel_used <= FUEL_APART) {
            return false;
        }
        let (network_state, read_only) = match network.checkpoint() {
            Some(network_state) => (network_state, None),
            None => {
                (network.state_to_look_at(), Some(network.servers().map(|(_, it)| it.snapshot()).collect()))
            }
        };
        let (lab_state, attachment) = (lab_state.clone(), OnceCell::new());
        self.kept.push(Rc::new(Checkpoint { step, network_state, lab_state, read_only, attachment }));
        self.bytes.push(self.weigh(self.kept.len() - 1));
        while self.kept.len() > self.most() {
            let at = self.least_missed(ends);
            self.kept.remove(at);
            self.bytes.remove(at);
            self.bytes[at] = self.weigh(at);
        }
        true
    }

    fn most(&self) -> usize {
        match self.bytes.iter().sum() {
            0..=MOST_BYTES => MOST,
            bytes if bytes <= MOST_BYTES_OF_FOUR => 4,
            _ => 2,
        }
    }

    fn weigh(&self, at: usize) -> u64 {
        let [.., before, checkpoint] = &self.kept[..=at] else { return 0 };
        checkpoint.network_state.bytes_apart_from(&before.network_state) + checkpoint.lab_state.bytes()
    }

    /// The one without which the longest replay to any of its steps is shortest. So those after a runaway stay.
    fn least_missed(&self, ends: &[Moment]) -> usize {
        let mut base = 0;
        let mut least = (u64::MAX, 1);
        for (at, pair) in self.kept.windows(2).enumerate().skip(1) {
            let is_read_only = pair[0].read_only.is_some();
            let last_served = if is_read_only { pair[0].step } else { pair[1].step - 1 };
            least = least.min((ends[last_served].fuel_used - ends[base].fuel_used, at));
            if !is_read_only {
                base = pair[0].step;
            }
        }
        least.1
    }
}
