//! The engine's one sort.
//!
//! The standard library compiles 5 KB of sort anew for each type and comparison. This sorts positions, so the
//! download holds it once.

use std::cmp::Ordering;

/// Compares the items at two places.
pub type ComparePlaces<'a> = &'a dyn Fn(usize, usize) -> Ordering;

pub type Algorithm = fn(&mut [usize], ComparePlaces);

/// Equal items keep their order.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    sort_with(stable_sort, items, compare);
}

pub fn sort_with<T>(algorithm: Algorithm, items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = sorted_places(algorithm, items.len(), &|a, b| compare(&items[a], &items[b]));
    // Each cycle of the permutation is walked once. A place that has its item is marked as its own source.
    for start in 0..items.len() {
        let mut place = start;
        while let source = std::mem::replace(&mut sources[place], place)
            && source != start
        {
            items.swap(place, source);
            place = source;
        }
    }
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

pub fn stable_sort(places: &mut [usize], compare: ComparePlaces) {
    places.sort_by(|&a, &b| compare(a, b));
}

fn sorted_places(algorithm: Algorithm, len: usize, compare: ComparePlaces) -> Vec<usize> {
    let mut places: Vec<usize> = (0..len).collect();
    algorithm(&mut places, compare);
    places
}

#[cfg(test)]
mod tests {
    use crate::random::Random;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let mut random = Random::new(1);
        for len in 0..200 {
            let mut items: Vec<_> = (0..len).map(|place| (random.below(20), place)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
