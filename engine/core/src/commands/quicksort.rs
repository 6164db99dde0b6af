//! Bentley and McIlroy's quicksort ("Engineering a Sort Function", 1993).
//!
//! As in Redis, it serves SORT with BY and LIMIT and geo searches with COUNT, because the algorithm decides
//! the order of equal weights and distances.

use std::cmp::Ordering::{self, Equal, Greater, Less};

/// Only input that is built to be slow goes this deep.
const MAX_DEPTH: u32 = 48;

pub fn quicksort<T>(items: &mut [T], compare: &impl Fn(&T, &T) -> Ordering) {
    sort(items, compare, 0);
}

fn sort<T>(items: &mut [T], compare: &impl Fn(&T, &T) -> Ordering, depth: u32) {
    let len = items.len();
    if len < 7 || depth > MAX_DEPTH {
        return items.sort_by(compare);
    }
    items.swap(0, pivot(items, compare));
    // Items that equal the pivot gather at both ends, below `left` and above `right`.
    let (mut left, mut low, mut high, mut right) = (1, 1, len - 1, len - 1);
    loop {
        while low <= high
            && let order @ (Less | Equal) = compare(&items[low], &items[0])
        {
            if order == Equal {
                items.swap(left, low);
                left += 1;
            }
            low += 1;
        }
        while low <= high
            && let order @ (Greater | Equal) = compare(&items[high], &items[0])
        {
            if order == Equal {
                items.swap(high, right);
                right -= 1;
            }
            high -= 1;
        }
        if low > high {
            break;
        }
        items.swap(low, high);
        (low, high) = (low + 1, high - 1);
    }
    let (smaller, larger) = (low - left, right - high);
    for (start, end, count) in [(0, low, left.min(smaller)), (low, len, larger.min(len - 1 - right))] {
        (0..count).for_each(|step| items.swap(start + step, end - count + step));
    }
    sort(&mut items[..smaller], compare, depth + 1);
    sort(&mut items[len - larger..], compare, depth + 1);
}

fn pivot<T>(items: &[T], compare: &impl Fn(&T, &T) -> Ordering) -> usize {
    let median = |[a, b, c]: [usize; 3]| {
        let order = |first: usize, second: usize| compare(&items[first], &items[second]);
        match (order(a, b), order(b, c), order(a, c)) {
            (Less, Less, _) | (Equal | Greater, Greater, _) => b,
            (Less, _, Less) | (Equal | Greater, _, Equal | Greater) => c,
            _ => a,
        }
    };
    let (middle, last, gap) = (items.len() / 2, items.len() - 1, items.len() / 8);
    match items.len() {
        ..=7 => middle,
        8..=40 => median([0, middle, last]),
        _ => median([gap, middle, last - gap].map(|at| median([at - gap, at, at + gap]))),
    }
}
