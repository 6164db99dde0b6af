//! The letters of `notify-keyspace-events`.

use crate::server::keyspace::EventClasses;

/// In the order that CONFIG GET writes them.
const LETTERS: [(u8, EventClasses); 21] = [
    (b'g', EventClasses::GENERIC),
    (b'$', EventClasses::STRING),
    (b'l', EventClasses::LIST),
    (b's', EventClasses::SET),
    (b'h', EventClasses::HASH),
    (b'z', EventClasses::SORTED_SET),
    (b'x', EventClasses::EXPIRED),
    (b'e', EventClasses::EVICTED),
    (b't', EventClasses::STREAM),
    (b'd', EventClasses::MODULE),
    (b'a', EventClasses::ARRAY),
    (b'n', EventClasses::NEW),
    (b'o', EventClasses::OVERWRITTEN),
    (b'c', EventClasses::TYPE_CHANGED),
    (b'K', EventClasses::KEYSPACE),
    (b'E', EventClasses::KEYEVENT),
    (b'm', EventClasses::KEY_MISS),
    (b'S', EventClasses::SUBKEYSPACE),
    (b'T', EventClasses::SUBKEYEVENT),
    (b'I', EventClasses::SUBKEYSPACE_ITEM),
    (b'V', EventClasses::SUBKEYSPACE_EVENT),
];

/// What `A` stands for.
const ALL: &str = "g$lshzxetda";

impl EventClasses {
    pub(super) fn from_letters(letters: &[u8]) -> Option<Self> {
        let class = |&letter: &u8| match letter {
            b'A' => Self::from_letters(ALL.as_bytes()),
            _ => LETTERS.iter().find(|(known, _)| *known == letter).map(|(_, class)| *class),
        };
        letters.iter().map(class).collect()
    }

    pub(super) fn letters(self) -> String {
        LETTERS
            .iter()
            .filter(|(_, class)| self.contains(*class))
            .map(|(letter, _)| char::from(*letter))
            .collect()
    }

    /// Next to `A`, Redis does not report `n`, `o` and `c`, though they stay switched on.
    pub(super) fn reported_letters(self) -> String {
        let letters = self.letters();
        match letters.strip_prefix(ALL) {
            Some(others) => format!("A{}", others.trim_start_matches(['n', 'o', 'c'])),
            None => letters,
        }
    }
}
