//! Keyspace notifications: the messages that `notify-keyspace-events` switches on.

use crate::Bytes;
use crate::server::context::Context;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct EventClasses: u32 {
        const KEYSPACE = 1;
        const KEYEVENT = 1 << 1;
        const GENERIC = 1 << 2;
        const STRING = 1 << 3;
        const LIST = 1 << 4;
        const SET = 1 << 5;
        const HASH = 1 << 6;
        const SORTED_SET = 1 << 7;
        const STREAM = 1 << 8;
        const EXPIRED = 1 << 9;
        const EVICTED = 1 << 10;
        const KEY_MISS = 1 << 11;
        const NEW = 1 << 12;
        const OVERWRITTEN = 1 << 13;
        const TYPE_CHANGED = 1 << 14;
        const MODULE = 1 << 15;
        const ARRAY = 1 << 16;
        const SUBKEYSPACE = 1 << 17;
        const SUBKEYEVENT = 1 << 18;
        const SUBKEYSPACE_ITEM = 1 << 19;
        const SUBKEYSPACE_EVENT = 1 << 20;
    }
}

impl Context<'_> {
    /// Only sends the notification. The methods that write call it themselves.
    pub fn notify(&mut self, class: EventClasses, event: &str, key: &Bytes) {
        let enabled = self.config().notify_keyspace_events;
        if !enabled.intersects(class) {
            return;
        }
        if enabled.contains(EventClasses::KEYSPACE) {
            let channel = [format!("__keyspace@{}__:", self.db).as_bytes(), key].concat();
            self.announce(&channel.into(), &event.into());
        }
        if enabled.contains(EventClasses::KEYEVENT) {
            self.announce(&format!("__keyevent@{}__:{event}", self.db).into(), key);
        }
    }

    /// Sends the notifications that name the fields as well as the key.
    pub(super) fn notify_fields(&mut self, class: EventClasses, event: &str, key: &Bytes, fields: &[Bytes]) {
        let enabled = self.config().notify_keyspace_events;
        if fields.is_empty() || !enabled.intersects(class) {
            return;
        }
        let with_length = |name: &Bytes| [format!("{}:", name.len()).as_bytes(), name].concat();
        let list = fields.iter().map(with_length).collect::<Vec<_>>().join(&b',');
        let event = event.as_bytes();
        let mut send = |form, family: &str, topic: &[&[u8]], message: &[&[u8]]| {
            if enabled.contains(form) {
                let channel = [format!("__{family}@{}__:", self.db).as_bytes(), &topic.concat()].concat();
                self.announce(&channel.into(), &message.concat().into());
            }
        };
        send(EventClasses::SUBKEYSPACE, "subkeyspace", &[key], &[event, b"|", &list]);
        send(EventClasses::SUBKEYEVENT, "subkeyevent", &[event], &[&with_length(key), b"|", &list]);
        // A line break parts the key from the field, so a key that holds one would be ambiguous.
        if !key.contains(&b'\n') {
            for field in fields {
                send(EventClasses::SUBKEYSPACE_ITEM, "subkeyspaceitem", &[key, b"\n", field], &[event]);
            }
        }
        send(EventClasses::SUBKEYSPACE_EVENT, "subkeyspaceevent", &[event, b"|", key], &[&list]);
    }
}

impl EventClasses {
    /// Whether any notification that names fields is on.
    pub(super) fn names_fields(self) -> bool {
        self.intersects(
            Self::SUBKEYSPACE | Self::SUBKEYEVENT | Self::SUBKEYSPACE_ITEM | Self::SUBKEYSPACE_EVENT,
        )
    }
}
