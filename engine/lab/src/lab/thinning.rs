//! Leaves out of a flood of outputs what no view would show. A script can call Redis a million times within its budget.

use resplay_core::Event;

use super::{Lab, LabOutput};

/// The Scripts view lists no more than these.
const LATEST_CALLS: u32 = 30;

impl Lab {
    /// As [`Self::drain`], but with only the latest calls of each script, and a change that it repeats said once.
    pub fn drain_for_views(&mut self) -> Vec<LabOutput> {
        let (mut kept, mut later_calls) = (Vec::new(), 0);
        let (mut count_at, mut change_at) = (None, None);
        for output in self.drain().into_iter().rev() {
            match &output {
                LabOutput::Event { event: Event::ScriptCalled { .. }, .. } => {
                    later_calls += 1;
                    if later_calls > LATEST_CALLS {
                        let left_out = LabOutput::CallsLeftOut { count: later_calls - LATEST_CALLS };
                        match count_at {
                            Some(at) => kept[at] = left_out,
                            None => {
                                count_at = Some(kept.len());
                                kept.push(left_out);
                            }
                        }
                        continue;
                    }
                }
                LabOutput::Event { event: Event::KeyChanged { .. }, .. } if later_calls > 0 => {
                    if change_at.is_some_and(|at| kept[at] == output) {
                        continue;
                    }
                    change_at = Some(kept.len());
                }
                LabOutput::Event { event: Event::ScriptStarted { .. }, .. }
                | LabOutput::Checkpoint { .. } => {
                    (later_calls, count_at, change_at) = (0, None, None);
                }
                _ => {}
            }
            kept.push(output);
        }
        kept.reverse();
        kept
    }
}
