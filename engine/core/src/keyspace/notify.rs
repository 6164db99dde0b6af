//! Keyspace notifications: the messages that `notify-keyspace-events` switches on.

use crate::Bytes;
use crate::context::Context;
use crate::event::SubscriptionKind;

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
            self.publish(SubscriptionKind::Channel, &channel.into(), &event.into());
        }
        if enabled.contains(EventClasses::KEYEVENT) {
            self.publish(SubscriptionKind::Channel, &format!("__keyevent@{}__:{event}", self.db).into(), key);
        }
    }
}
