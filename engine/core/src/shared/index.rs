//! From the hash of a name to its place: a table with linear probing.

use super::pages::Pages;

#[derive(Clone, Copy, Debug)]
struct Slot {
    hash: u32,
    place: u32,
}

/// From here on room is asked for ahead, which can double what a table takes.
const MANY_SLOTS: usize = 1 << 20;
/// About what a slot takes, with its share of the rows that are yet to come.
const BYTES_PER_SLOT: usize = 24;

const VACANT: Slot = Slot { hash: 0, place: u32::MAX };

impl Slot {
    fn is_vacant(self) -> bool {
        self.place == VACANT.place
    }
}

/// Its length is a power of two, and at least a third of it is vacant.
#[derive(Clone, Debug, Default)]
pub struct Index(Pages<Slot, 64>);

impl Index {
    /// Whether it has room for so many names, and not far too much.
    pub fn suits(&self, names: usize) -> bool {
        (self.0.len() / 8..=self.0.len() / 3 * 2).contains(&names)
    }

    /// A copy with room for so many names. Slots keep their order, so making it does not jump about in memory.
    pub fn resized(&self, names: usize) -> Self {
        let (mut index, slots) = (Self::default(), (names / 2 * 3 + 4).next_power_of_two());
        if slots >= MANY_SLOTS {
            // Asked for page by page, wasm's memory grows in small steps, which take as long as all the other work.
            std::hint::black_box(Vec::<u8>::with_capacity(slots * BYTES_PER_SLOT));
        }
        (0..slots).for_each(|_| index.0.push(VACANT));
        for at in 0..self.0.len() {
            let slot = *self.0.at(at);
            if !slot.is_vacant() {
                index.add(slot.hash, slot.place as usize);
            }
        }
        index
    }

    /// The first place with this hash that `is_wanted`.
    #[inline]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let (_, slot) = self.probe(hash, |slot| slot.hash == hash && is_wanted(slot.place as usize));
        (!slot.is_vacant()).then_some(slot.place as usize)
    }

    pub fn add(&mut self, hash: u32, place: usize) {
        *self.0.at_mut(self.slot_of(hash, usize::MAX)) = Slot { hash, place: place as u32 };
    }

    pub fn relocate(&mut self, hash: u32, from: usize, to: usize) {
        self.0.at_mut(self.slot_of(hash, from)).place = to as u32;
    }

    /// Moves every place from `first` on.
    pub fn shift(&mut self, first: usize, by: i32) {
        self.0.change_all(|slot| {
            if (first as u32..VACANT.place).contains(&slot.place) {
                slot.place = slot.place.wrapping_add_signed(by);
            }
        });
    }

    /// Closes the gap with whatever had to probe past it.
    pub fn remove(&mut self, hash: u32, place: usize) {
        let mask = self.0.len() - 1;
        let mut gap = self.slot_of(hash, place);
        let mut at = (gap + 1) & mask;
        while let slot = *self.0.at(at)
            && !slot.is_vacant()
        {
            if at.wrapping_sub(slot.hash as usize) & mask >= at.wrapping_sub(gap) & mask {
                *self.0.at_mut(gap) = slot;
                gap = at;
            }
            at = (at + 1) & mask;
        }
        *self.0.at_mut(gap) = VACANT;
    }

    fn slot_of(&self, hash: u32, place: usize) -> usize {
        self.probe(hash, |slot| slot.place == place as u32).0
    }

    /// Stops at the slot that `is_wanted`, or else at a vacant one.
    #[inline]
    fn probe(&self, hash: u32, is_wanted: impl Fn(Slot) -> bool) -> (usize, Slot) {
        let mask = self.0.len() - 1;
        let mut at = hash as usize & mask;
        loop {
            let slot = *self.0.at(at);
            if slot.is_vacant() || is_wanted(slot) {
                return (at, slot);
            }
            at = (at + 1) & mask;
        }
    }
}
