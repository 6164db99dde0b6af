//! The lab's clock, which follows the host's from one deadline to the next.
//!
//! It moves only while the lab has nothing else to do, and stops wherever something is due. So an hour gives the
//! same outputs whether it comes at once or by the millisecond, and the journal need not hold the ticks.

use resplay_core::Millis;

use super::Lab;

impl Lab {
    /// Lets the clock go on to `now` as the lab runs. An earlier `now` than before is ignored.
    pub fn set_time(&mut self, now: Millis) {
        self.desk.horizon = self.desk.horizon.max(now);
        self.coast();
    }

    /// Gives up the time that simulated clients have not got through yet.
    pub fn stop_catching_up(&mut self) {
        self.desk.horizon = self.now();
    }

    /// The time at which an input would be taken. It lags behind the host's while simulated clients catch up.
    /// They stand still during a script, and what they miss during a BUSY one is lost.
    pub fn now(&self) -> Millis {
        // One that is in the middle of a round has no next beat yet, but must not be left behind.
        let repeaters = self.desk.terminals.iter().filter_map(|terminal| terminal.repeater.as_ref());
        let rounds = repeaters.filter(|_| self.is_working()).map(|repeater| repeater.rhythm.next);
        let beat = rounds.chain(self.next_beat()).min().filter(|_| !self.server.is_busy());
        beat.unwrap_or(Millis::MAX).clamp(self.desk.now, self.desk.horizon)
    }

    /// The time of the last piece of work, or of the pause after it.
    pub(crate) fn clock(&self) -> Millis {
        self.desk.now
    }

    /// The time that the clock is on its way to.
    pub fn horizon(&self) -> Millis {
        self.desk.horizon
    }

    /// When time alone next gives the server or a simulated client something to do.
    pub fn next_deadline(&self) -> Option<Millis> {
        self.server.next_deadline().into_iter().chain(self.next_beat()).min()
    }

    /// Moves the clock as far as it can go without any work.
    pub(super) fn coast(&mut self) {
        if self.is_working() {
            return;
        }
        let due = self.next_deadline().unwrap_or(Millis::MAX);
        if let Some(end) = self.desk.step_ends_at.filter(|&end| end < due && end <= self.desk.horizon) {
            self.move_clock(end);
            self.end_step();
        }
        self.move_clock(due.min(self.desk.horizon));
    }

    pub(super) fn move_clock(&mut self, now: Millis) {
        if now > self.desk.now {
            self.note_time(now);
            self.desk.now = now;
            self.server.set_time(now);
        }
    }
}
