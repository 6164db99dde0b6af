//! Points, distances and shapes on a round Earth.
//!
//! The order of the arithmetic is Redis's, since the last digit shows in replies. Sines come from `libm` so
//! that every target agrees.

use std::f64::consts::PI;

use libm::{asin, cos, sin};

use crate::commands::prelude::*;

const RADIUS: f64 = 6_372_797.560_856;
const RADIANS_PER_DEGREE: f64 = PI / 180.0;

pub const MAX_LONGITUDE: f64 = 180.0;
/// Where the square Mercator map ends.
pub const MAX_LATITUDE: f64 = 85.051_128_78;

/// In degrees.
#[derive(Clone, Copy, Default)]
pub struct Point {
    pub longitude: f64,
    pub latitude: f64,
}

impl Point {
    pub fn read(args: &mut Args) -> Result<Self> {
        let (longitude, latitude) = (args.float()?, args.float()?);
        if longitude.abs() > MAX_LONGITUDE || latitude.abs() > MAX_LATITUDE {
            return Err(format!("ERR invalid longitude,latitude pair {longitude:.6},{latitude:.6}").into());
        }
        Ok(Self { longitude, latitude })
    }

    /// By the haversine formula.
    pub fn meters_to(self, other: Self) -> f64 {
        let across = sin((radians(other.longitude) - radians(self.longitude)) / 2.0);
        if across == 0.0 {
            return self.meters_along_meridian(other);
        }
        let (from, to) = (radians(self.latitude), radians(other.latitude));
        let along = sin((to - from) / 2.0);
        2.0 * RADIUS * asin((along * along + cos(from) * cos(to) * across * across).sqrt().min(1.0))
    }

    fn meters_along_meridian(self, other: Self) -> f64 {
        RADIUS * (radians(other.latitude) - radians(self.latitude)).abs()
    }
}

impl From<Point> for Reply {
    fn from(point: Point) -> Self {
        Self::array([point.longitude, point.latitude])
    }
}

fn radians(degrees: f64) -> f64 {
    degrees * RADIANS_PER_DEGREE
}

/// The meters in the unit that the user named.
pub fn read_unit(args: &mut Args) -> Result<f64> {
    args.choice(&[("M", 1.0), ("KM", 1000.0), ("FT", 0.3048), ("MI", 1609.34)])
        .ok_or(Error::new("ERR unsupported unit provided. please use M, KM, FT, MI"))
}

/// A circle or a box around some center.
#[derive(Clone, Copy)]
pub struct Shape {
    pub is_box: bool,
    half_width: f64,
    half_height: f64,
    /// In meters.
    pub unit: f64,
}

impl Shape {
    pub fn read_circle(args: &mut Args) -> Result<Self> {
        let radius = args.float().or(Err(Error::new("ERR need numeric radius")))?;
        if radius < 0.0 {
            return Err(Error::new("ERR radius cannot be negative"));
        }
        Ok(Self { is_box: false, half_width: radius, half_height: radius, unit: read_unit(args)? })
    }

    pub fn read_box(args: &mut Args) -> Result<Self> {
        let width = args.float().or(Err(Error::new("ERR need numeric width")))?;
        let height = args.float().or(Err(Error::new("ERR need numeric height")))?;
        if width < 0.0 || height < 0.0 {
            return Err(Error::new("ERR height or width cannot be negative"));
        }
        Ok(Self { is_box: true, half_width: width / 2.0, half_height: height / 2.0, unit: read_unit(args)? })
    }

    /// The meters from the center to the farthest point.
    pub fn reach(self) -> f64 {
        let (width, height) = (self.half_width, self.half_height);
        self.unit * if self.is_box { (width * width + height * height).sqrt() } else { width }
    }

    /// The south-west and north-east corners of a frame around it, which may lie off the map.
    pub fn frame(self, center: Point) -> [Point; 2] {
        let up = self.unit * self.half_height / RADIUS / RADIANS_PER_DEGREE;
        let widest_at = if center.latitude < 0.0 { center.latitude - up } else { center.latitude + up };
        let across = self.unit * self.half_width / RADIUS / cos(radians(widest_at)) / RADIANS_PER_DEGREE;
        [-1.0, 1.0].map(|sign| Point {
            longitude: center.longitude + sign * across,
            latitude: center.latitude + sign * up,
        })
    }

    /// The meters from the center to a point, if that is inside.
    pub fn meters_if_inside(self, center: Point, point: Point) -> Option<f64> {
        let meters = center.meters_to(point);
        let is_inside = if self.is_box {
            point.meters_along_meridian(center) <= self.half_height * self.unit
                && point.meters_to(Point { latitude: point.latitude, ..center })
                    <= self.half_width * self.unit
        } else {
            meters <= self.half_width * self.unit
        };
        is_inside.then_some(meters)
    }
}
