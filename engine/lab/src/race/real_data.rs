//! A starting state with a line such as `@load dump.rdb`, which comes before all its commands.

use super::{Fault, Part};
use crate::snapshots::Opened;
use crate::transcript::{LATEST_START, snapshot_on};

/// The snapshot, and the starting state without that line. The other lines stay where they are.
pub fn split_off(setup: &str) -> Result<(Option<Opened>, String), Fault> {
    let (mut opened, mut rest) = (None, String::new());
    for (line, number) in setup.lines().zip(1..) {
        let fault = |message: &str| Part::Setup.fault(Some(number), message);
        match snapshot_on(line) {
            None => rest += line,
            Some(_) if opened.is_some() => return Err(fault("a race starts from one snapshot at most")),
            Some(name) => {
                let mut found =
                    name.map_err(|usage| fault(&usage))?.find().map_err(|error| fault(&error.to_string()))?;
                found.created_at = found.created_at.min(LATEST_START);
                opened = Some(found);
            }
        }
        rest.push('\n');
    }
    Ok((opened, rest))
}
