//! Geohashes. The map is halved 26 times each way, and a place's score is its column and its row with their
//! bits interleaved. So each larger cell is one range of scores.

use std::ops::Range;

use super::earth::{MAX_LATITUDE, MAX_LONGITUDE, Point, Shape};

const FINEST: u32 = 26;
/// Half the equator on the Mercator map, in meters.
const HALF_MAP: f64 = 20_037_726.37;

/// East and north of a cell, in the order in which Redis searches, which is the order of unsorted results.
const NEIGHBORS: [(i32, i32); 9] =
    [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    column: u32,
    row: u32,
    /// How often the map was halved.
    depth: u32,
}

impl Cell {
    fn containing(point: Point, depth: u32, max_latitude: f64) -> Self {
        let index = |degrees: f64, max: f64| ((degrees + max) / (2.0 * max) * f64::from(1 << depth)) as u32;
        Self {
            column: index(point.longitude, MAX_LONGITUDE),
            row: index(point.latitude, max_latitude),
            depth,
        }
    }

    fn bits(self) -> u64 {
        let pair = |bit: u32| u64::from((self.column >> bit & 1) << 1 | self.row >> bit & 1) << (2 * bit);
        (0..32).map(pair).sum()
    }

    pub fn scores(self) -> Range<f64> {
        let score = |bits: u64| (bits << (2 * (FINEST - self.depth))) as f64;
        score(self.bits())..score(self.bits() + 1)
    }

    /// South-west and north-east.
    fn corners(self) -> [Point; 2] {
        let degrees =
            |index: u32, max: f64| -max + f64::from(index) / f64::from(1 << self.depth) * (2.0 * max);
        [0, 1].map(|far| Point {
            longitude: degrees(self.column.wrapping_add(far), MAX_LONGITUDE),
            latitude: degrees(self.row.wrapping_add(far), MAX_LATITUDE),
        })
    }

    /// The map wraps around both ways.
    fn neighbor(self, east: i32, north: i32) -> Self {
        let moved =
            |index: u32, by| if by == 0 { index } else { index.wrapping_add_signed(by) % (1 << self.depth) };
        Self { column: moved(self.column, east), row: moved(self.row, north), ..self }
    }
}

pub fn score_of(point: Point) -> f64 {
    Cell::containing(point, FINEST, MAX_LATITUDE).scores().start
}

/// The middle of the cell that a score names. Any score names one, since ZADD can store anything.
pub fn point_of(score: f64) -> Point {
    // What C's cast to an unsigned integer gives on x86-64.
    let bits = match score {
        ..0.0 => score as i64 as u64,
        _ if score >= u64::MAX as f64 => 0,
        _ => score as u64,
    };
    let every_other = |bits: u64| (0..32).map(|bit| ((bits >> (2 * bit) & 1) as u32) << bit).sum();
    let [low, high] =
        Cell { column: every_other(bits >> 1), row: every_other(bits), depth: FINEST }.corners();
    Point {
        longitude: ((low.longitude + high.longitude) / 2.0).clamp(-MAX_LONGITUDE, MAX_LONGITUDE),
        latitude: ((low.latitude + high.latitude) / 2.0).clamp(-MAX_LATITUDE, MAX_LATITUDE),
    }
}

/// The usual geohash, whose map goes up to the poles. The bits fill ten letters, and Redis adds a zero.
pub fn text_of(point: Point) -> String {
    const LETTERS: &[u8; 32] = b"0123456789bcdefghjkmnpqrstuvwxyz";
    let bits = Cell::containing(point, FINEST, 90.0).bits();
    (1..=10).map(|place| char::from(LETTERS[(bits >> (52 - 5 * place) & 31) as usize])).chain(['0']).collect()
}

/// Up to nine cells that together cover the shape.
pub fn cells_covering(shape: Shape, center: Point) -> Vec<Cell> {
    let [south_west, north_east] = shape.frame(center);
    let mut middle = Cell::containing(center, depth_for(shape.reach(), center.latitude), MAX_LATITUDE);
    let falls_short = middle.neighbor(0, 1).corners()[1].latitude < north_east.latitude
        || middle.neighbor(0, -1).corners()[0].latitude > south_west.latitude
        || middle.neighbor(1, 0).corners()[1].longitude < north_east.longitude
        || middle.neighbor(-1, 0).corners()[0].longitude > south_west.longitude;
    if falls_short && middle.depth > 1 {
        middle = Cell::containing(center, middle.depth - 1, MAX_LATITUDE);
    }
    let [low, high] = middle.corners();
    let is_needless = |east, north| {
        (north < 0 && low.latitude < south_west.latitude)
            || (north > 0 && high.latitude > north_east.latitude)
            || (east < 0 && low.longitude < south_west.longitude)
            || (east > 0 && high.longitude > north_east.longitude)
    };
    let needed = NEIGHBORS.into_iter().filter(|&(east, north)| middle.depth < 2 || !is_needless(east, north));
    let mut cells: Vec<_> = needed.map(|(east, north)| middle.neighbor(east, north)).collect();
    // On a map of few cells, the way east and the way west lead to the same one.
    cells.dedup();
    cells
}

/// The depth at which a cell is about as large as the search. Cells narrow towards the poles.
fn depth_for(mut meters: f64, latitude: f64) -> u32 {
    if meters == 0.0 {
        return FINEST;
    }
    let mut doublings = 0_u32;
    while meters < HALF_MAP {
        meters *= 2.0;
        doublings += 1;
    }
    let margin = 1 + u32::from(latitude.abs() > 66.0) + u32::from(latitude.abs() > 80.0);
    doublings.saturating_sub(margin).clamp(1, FINEST)
}
