//! The lab's clock, which follows the host's from one deadline to the next.
//!
//! It moves only while the lab has nothing else to do, and stops wherever something is due. So an hour gives the
//! same outputs whether it comes at once or by the millisecond, and the journal need not hold the ticks.

use resplay_core::Millis;

use super::Lab;

impl Lab {
    /// Lets the clock go on to `now` as the lab runs. An earlier `now` than before is ignored.
    pub fn set_time(&mut self, now: Millis) {
        self.state.target_time = self.state.target_time.max(now);
        self.advance_idle_clock();
    }

    /// Gives up the time that simulated clients have not got through yet.
    pub fn stop_catching_up(&mut self) {
        self.state.target_time = self.now();
    }

    /// The time at which an input would be taken. It lags behind the host's while simulated clients catch up.
    /// They stand still during a script, and what they miss during a BUSY one is lost.
    pub fn now(&self) -> Millis {
        // One that is in the middle of a round has no next round yet, but must not be left behind.
        let repeaters = self.state.terminals.iter().filter_map(|terminal| terminal.repeater.as_ref());
        let rounds = repeaters.filter(|_| self.is_working()).map(|repeater| repeater.interval.next);
        // Linked servers must not run ahead of each other's messages.
        let of_network = if self.network.is_plain() { None } else { self.network.next_deadline() };
        let is_busy = || self.network.servers().any(|(_, server)| server.is_busy());
        let due = rounds.chain(self.next_simulated_action()).chain(of_network).min().filter(|_| !is_busy());
        due.unwrap_or(Millis::MAX).clamp(self.state.now, self.state.target_time)
    }

    /// The time of the last piece of work, or of the pause after it.
    pub(crate) fn clock(&self) -> Millis {
        self.state.now
    }

    /// The time that the clock is on its way to.
    pub fn target_time(&self) -> Millis {
        self.state.target_time
    }

    /// When time alone next gives the server or a simulated client something to do.
    pub fn next_deadline(&self) -> Option<Millis> {
        self.network.next_deadline().into_iter().chain(self.next_simulated_action()).min()
    }

    /// Moves the clock as far as it can go without any work.
    pub(super) fn advance_idle_clock(&mut self) {
        if self.is_working() {
            return;
        }
        let due = self.next_deadline().unwrap_or(Millis::MAX);
        if let Some(end) = self.state.step_ends_at.filter(|&end| end < due && end <= self.state.target_time) {
            self.move_clock(end);
            self.end_step();
        }
        self.move_clock(due.min(self.state.target_time));
    }

    pub(super) fn move_clock(&mut self, now: Millis) {
        if now > self.state.now {
            self.note_time(now);
            self.state.now = now;
            self.network.set_time(now);
        }
    }
}
