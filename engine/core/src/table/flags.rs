//! A command's flags, under the names and in the order that COMMAND INFO gives them.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u32 {
        const WRITE = 1;
        const READONLY = 1 << 1;
        const DENYOOM = 1 << 2;
        const ADMIN = 1 << 3;
        const PUBSUB = 1 << 4;
        const NOSCRIPT = 1 << 5;
        const BLOCKING = 1 << 6;
        const LOADING = 1 << 7;
        const STALE = 1 << 8;
        const SKIP_MONITOR = 1 << 9;
        const SKIP_SLOWLOG = 1 << 10;
        const ASKING = 1 << 11;
        const FAST = 1 << 12;
        const NO_AUTH = 1 << 13;
        const NO_MANDATORY_KEYS = 1 << 14;
        const NO_ASYNC_LOADING = 1 << 15;
        const NO_MULTI = 1 << 16;
        const MOVABLEKEYS = 1 << 17;
        const ALLOW_BUSY = 1 << 18;

        // Redis has these rules too, but does not report them as flags.
        /// Runs at once inside MULTI.
        const UNQUEUED = 1 << 24;
        const ALLOW_SUBSCRIBED = 1 << 25;
        /// Counts as a write for read-only scripts and CLIENT PAUSE, as PUBLISH does.
        const MAY_REPLICATE = 1 << 26;
        /// Refused unless the configuration file allows it, as DEBUG is.
        const PROTECTED = 1 << 27;
        /// Can add to the data though it is not `denyoom`, as RENAME does with a longer name.
        const MAY_GROW = 1 << 28;
    }
}

impl Flags {
    /// The names that COMMAND INFO lists.
    pub fn reported(self) -> impl Iterator<Item = String> {
        let unreported =
            Self::UNQUEUED | Self::ALLOW_SUBSCRIBED | Self::MAY_REPLICATE | Self::PROTECTED | Self::MAY_GROW;
        self.difference(unreported).iter_names().map(|(name, _)| name.to_ascii_lowercase())
    }

    /// Reads names with spaces between them. Rows are constants, so a misspelt name fails the build.
    pub(super) const fn parse(names: &str) -> Self {
        let mut flags = Self::empty();
        let mut rest = names.as_bytes();
        while !rest.is_empty() {
            let mut length = 0;
            while length < rest.len() && rest[length] != b' ' {
                length += 1;
            }
            let (name, after) = rest.split_at(length);
            let mut known = <Self as bitflags::Flags>::FLAGS;
            flags = loop {
                match known {
                    [] => panic!("unknown command flag"),
                    [flag, ..] if flag.name().as_bytes().eq_ignore_ascii_case(name) => {
                        break flags.union(*flag.value());
                    }
                    [_, others @ ..] => known = others,
                }
            };
            rest = after.trim_ascii_start();
        }
        flags
    }
}
