//! The two records of slow commands: the slow log keeps the commands, the latency monitor only how long they took.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::secrets::redacted;
use crate::table::{Flags, Request};
use crate::{Bytes, ClientId, State, limits, memory};

const SPIKES_KEPT: usize = 160;

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct SlowCommands {
    /// Newest first.
    pub log: VecDeque<Rc<SlowEntry>>,
    log_bytes: u64,
    next_id: u64,
    /// By the name of the latency event.
    #[borsh(deserialize_with = "crate::image::by_name")]
    pub spikes: BTreeMap<&'static str, Spikes>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct SlowEntry {
    pub id: u64,
    pub second: i64,
    pub micros: u64,
    pub words: Vec<Bytes>,
    pub client_address: Bytes,
    pub client_name: Bytes,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Spikes {
    /// The Unix second and the longest duration in it, in milliseconds. Oldest first.
    pub samples: VecDeque<(i64, u64)>,
    pub longest: u64,
}

impl State {
    pub(super) fn note_duration(&mut self, client: ClientId, request: &Request, micros: u64) {
        let (config, flags, second) = (&self.config, request.command.flags, self.clock.now / 1000);
        if (1..=micros / 1000).contains(&config.latency_monitor_threshold) {
            let event = if flags.contains(Flags::FAST) { "fast-command" } else { "command" };
            self.slow.spikes.entry(event).or_default().add(second, micros / 1000);
        }
        if (0..=micros as i64).contains(&config.slowlog_log_slower_than)
            && !flags.contains(Flags::SKIP_SLOWLOG)
        {
            let words = abridged(request, config.slowlog_entry_max_argc, config.slowlog_entry_max_string_len);
            let (id, client) = (self.slow.next_id, &self.clients[&client]);
            let (client_address, client_name) = (client.address.clone(), client.name.clone());
            self.stats.command(request.command).slow.add(micros);
            self.slow.next_id += 1;
            self.slow.add_to_log(
                SlowEntry { id, second, micros, words, client_address, client_name },
                config.slowlog_max_len,
            );
        }
    }
}

impl SlowCommands {
    fn add_to_log(&mut self, entry: SlowEntry, max_len: u64) {
        self.log_bytes += entry.size();
        self.log.push_front(Rc::new(entry));
        while self.log.len() as u64 > max_len.min(limits::SLOWLOG_ENTRIES)
            || self.log_bytes > limits::SLOWLOG_BYTES
        {
            self.log_bytes -= self.log.pop_back().map_or(0, |oldest| oldest.size());
        }
    }

    pub fn clear_log(&mut self) {
        (self.log, self.log_bytes) = Default::default();
    }
}

impl SlowEntry {
    fn size(&self) -> u64 {
        (memory::command_size(&self.words) + memory::word_size(&self.client_name)) as u64
    }
}

impl Spikes {
    fn add(&mut self, second: i64, millis: u64) {
        self.longest = self.longest.max(millis);
        match self.samples.back_mut() {
            Some((last, longest)) if *last == second => *longest = millis.max(*longest),
            _ => self.samples.push_back((second, millis)),
        }
        if self.samples.len() > SPIKES_KEPT {
            self.samples.pop_front();
        }
    }
}

fn abridged(request: &Request, max_words: u64, max_bytes: u64) -> Vec<Bytes> {
    let count = request.argv.len();
    let kept = if count as u64 > max_words { max_words as usize - 1 } else { count };
    let words =
        redacted(&request.argv).take(kept).map(|word| match (word.len() as u64).saturating_sub(max_bytes) {
            0 => word,
            more => {
                [&word[..max_bytes as usize], format!("... ({more} more bytes)").as_bytes()].concat().into()
            }
        });
    words.chain((kept < count).then(|| format!("... ({} more arguments)", count - kept).into())).collect()
}
