//! The types that a key can hold. Each sits behind an `Rc`, so a cloned state shares it until one side writes.

pub mod hash;
mod list;
pub mod listpack;
pub mod set;
pub mod sorted_set;
pub mod stream;
mod text;

use std::rc::Rc;

pub use hash::Hash;
pub use list::{End, List, listpack_limits};
pub use set::{Set, SetEncoding};
pub use sorted_set::{Scored, SortedSet};
pub use stream::Stream;
pub use text::Text;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::Millis;
use crate::server::keyspace::{Edit, EventClasses};

/// What the keyspace needs to know about a type.
pub trait Kind: Clone + Default {
    /// As TYPE reports it.
    const NAME: &'static str;
    const EVENTS: EventClasses;
    /// The edits that a blocked client may be waiting for. A key that comes or goes always counts.
    const WAKING_EVENTS: &[&str] = &[];

    /// As OBJECT ENCODING reports it.
    fn encoding(&self) -> &'static str;

    /// Roughly the bytes that it takes, the same on every target. Called on each write, so it must not loop.
    fn size(&self) -> u64;

    /// At most how much of [`Self::size`] it does not share with a clone that has gone its own way.
    fn bytes_apart_from(&self, _other: &Self) -> u64 {
        self.size()
    }

    /// Whether the key should go. Strings and streams stay even when there is nothing in them.
    fn is_spent(&self) -> bool {
        false
    }

    /// When a part of the value, such as a hash field, next expires.
    fn next_deadline(&self) -> Option<Millis> {
        None
    }

    /// Drops every part that is due at `edit.now`.
    fn expire_parts(&mut self, _edit: &mut Edit) {}
}

/// Whether so many elements may have a compact encoding, under a setting such as `set-max-intset-entries`.
fn fits_compactly(elements: usize, max_entries: u64) -> bool {
    elements as u64 <= max_entries.min(crate::limits::COMPACT_ELEMENTS)
}

/// Gets a type into and out of a [`Value`].
pub trait Stored: Kind + Into<Value> {
    fn of(value: &Value) -> Option<&Self>;
    fn of_mut(value: &mut Value) -> Option<&mut Self>;
}

macro_rules! values {
    ($($kind:ident),* $(,)?) => {
        #[derive(Clone, Debug, Hash, BorshSerialize, BorshDeserialize)]
        pub enum Value {
            $($kind(Rc<$kind>),)*
        }

        impl Value {
            pub fn type_name(&self) -> &'static str {
                match self { $(Self::$kind(_) => $kind::NAME,)* }
            }

            pub fn events(&self) -> EventClasses {
                match self { $(Self::$kind(_) => $kind::EVENTS,)* }
            }

            pub fn waking_events(&self) -> &'static [&'static str] {
                match self { $(Self::$kind(_) => $kind::WAKING_EVENTS,)* }
            }

            pub fn encoding(&self) -> &'static str {
                match self { $(Self::$kind(value) => value.encoding(),)* }
            }

            pub fn size(&self) -> u64 {
                match self { $(Self::$kind(value) => value.size(),)* }
            }

            pub fn bytes_apart_from(&self, other: &Self) -> u64 {
                match (self, other) {
                    $((Self::$kind(own), Self::$kind(other)) => {
                        if Rc::ptr_eq(own, other) { 0 } else { own.bytes_apart_from(other) }
                    })*
                    _ => self.size(),
                }
            }

            pub fn is_spent(&self) -> bool {
                match self { $(Self::$kind(value) => value.is_spent(),)* }
            }

            pub fn next_deadline(&self) -> Option<Millis> {
                match self { $(Self::$kind(value) => value.next_deadline(),)* }
            }

            pub fn expire_parts(&mut self, edit: &mut Edit) {
                match self { $(Self::$kind(value) => Rc::make_mut(value).expire_parts(edit),)* }
            }
        }

        $(impl From<$kind> for Value {
            fn from(value: $kind) -> Self {
                Self::$kind(Rc::new(value))
            }
        }

        impl Stored for $kind {
            fn of(value: &Value) -> Option<&Self> {
                if let Value::$kind(value) = value { Some(value) } else { None }
            }

            fn of_mut(value: &mut Value) -> Option<&mut Self> {
                if let Value::$kind(value) = value { Some(Rc::make_mut(value)) } else { None }
            }
        })*
    };
}

values! {
    Hash,
    List,
    Stream,
    Set,
    SortedSet,
    Text,
}
