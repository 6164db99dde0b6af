//! Bentley and McIlroy's quicksort ("Engineering a Sort Function", 1993).
//!
//! As in Redis, it serves SORT with BY and LIMIT and geo searches with COUNT, because the algorithm decides
//! the order of equal weights and distances.

use std::cmp::Ordering::{Equal, Greater, Less};

use crate::sorting::{ComparePlaces, stable_sort};

/// Only input that is built to be slow goes this deep.
const MAX_DEPTH: u32 = 48;

pub fn quicksort(places: &mut [usize], compare: ComparePlaces) {
    sort(places, compare, 0);
}

fn sort(places: &mut [usize], compare: ComparePlaces, depth: u32) {
    let len = places.len();
    if len < 7 || depth > MAX_DEPTH {
        return stable_sort(places, compare);
    }
    places.swap(0, pivot(places, compare));
    // Items that equal the pivot gather at both ends, below `left` and above `right`.
    let (mut left, mut low, mut high, mut right) = (1, 1, len - 1, len - 1);
    loop {
        while low <= high
            && let order @ (Less | Equal) = compare(places[low], places[0])
        {
            if order == Equal {
                places.swap(left, low);
                left += 1;
            }
            low += 1;
        }
        while low <= high
            && let order @ (Greater | Equal) = compare(places[high], places[0])
        {
            if order == Equal {
                places.swap(high, right);
                right -= 1;
            }
            high -= 1;
        }
        if low > high {
            break;
        }
        places.swap(low, high);
        (low, high) = (low + 1, high - 1);
    }
    let (smaller, larger) = (low - left, right - high);
    for (start, end, count) in [(0, low, left.min(smaller)), (low, len, larger.min(len - 1 - right))] {
        (0..count).for_each(|step| places.swap(start + step, end - count + step));
    }
    sort(&mut places[..smaller], compare, depth + 1);
    sort(&mut places[len - larger..], compare, depth + 1);
}

fn pivot(places: &[usize], compare: ComparePlaces) -> usize {
    let median = |[a, b, c]: [usize; 3]| {
        let order = |first: usize, second: usize| compare(places[first], places[second]);
        match (order(a, b), order(b, c), order(a, c)) {
            (Less, Less, _) | (Equal | Greater, Greater, _) => b,
            (Less, _, Less) | (Equal | Greater, _, Equal | Greater) => c,
            _ => a,
        }
    };
    let (middle, last, gap) = (places.len() / 2, places.len() - 1, places.len() / 8);
    match places.len() {
        ..=7 => middle,
        8..=40 => median([0, middle, last]),
        _ => median([gap, middle, last - gap].map(|at| median([at - gap, at, at + gap]))),
    }
}
