//! The arguments of GEOSEARCH and of the older GEORADIUS commands.

use super::earth::{Point, Shape};
use super::locate;
use crate::commands::prelude::*;
use crate::table::Flags;
use crate::value::SortedSet;

/// Where a command takes its center and its shape from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    AroundPoint,
    AroundMember,
    Options,
}

#[derive(Default)]
pub struct Query<'a> {
    pub center: Point,
    /// Absent only when the key is missing too.
    pub shape: Option<Shape>,
    pub with_distance: bool,
    pub with_hash: bool,
    pub with_point: bool,
    /// True for ASC, and false for DESC.
    pub nearest_first: Option<bool>,
    pub count: Option<usize>,
    /// ANY: the search stops at `count` places, though nearer ones may be left.
    pub takes_any: bool,
    pub destination: Option<&'a Bytes>,
    pub stores_distance: bool,
}

impl<'a> Query<'a> {
    /// Reads what follows the key, which holds `set`.
    pub fn read(mut args: Args<'a>, form: Form, set: Option<&SortedSet>, argv: &'a [Bytes]) -> Result<Self> {
        let (typed_name, destination) = (&argv[0], (args.command.name == "geosearchstore").then(|| &argv[1]));
        let mut query = Self { destination, ..Self::default() };
        match form {
            Form::AroundPoint => query.center = Point::read(&mut args)?,
            Form::AroundMember => query.center = read_member(&mut args, set)?,
            Form::Options => {}
        }
        if form == Form::AroundMember && set.is_none() {
            args.take(2)?;
        } else if form != Form::Options {
            query.shape = Some(Shape::read_circle(&mut args)?);
        }
        let mut is_from_member = None;
        while !args.is_empty() {
            let is_known = query.read_output_option(&mut args, form)?
                || (form == Form::Options && query.read_area_option(&mut args, set, &mut is_from_member)?);
            if !is_known {
                return Err(Error::SYNTAX);
            }
        }
        query.check(form, is_from_member.is_some(), typed_name).and(Ok(query))
    }

    /// Returns whether the next word was such an option.
    fn read_output_option(&mut self, args: &mut Args<'a>, form: Form) -> Result<bool> {
        let may_store = args.command.flags.contains(Flags::WRITE);
        if args.keyword("WITHDIST") {
            self.with_distance = true;
        } else if args.keyword("WITHHASH") {
            self.with_hash = true;
        } else if args.keyword("WITHCOORD") {
            self.with_point = true;
        } else if args.keyword("ANY") {
            self.takes_any = true;
        } else if let Some(nearest_first) = args.choice(&[("ASC", true), ("DESC", false)]) {
            self.nearest_first = Some(nearest_first);
        } else if args.keyword("COUNT") {
            args.clone().integer()?;
            self.count = Some(args.count(1, Error::new("ERR COUNT must be > 0"))?);
        } else if may_store && form == Form::Options && args.keyword("STOREDIST") {
            self.stores_distance = true;
        } else if may_store
            && form != Form::Options
            && let Some(stores_distance) = args.choice(&[("STORE", false), ("STOREDIST", true)])
        {
            (self.destination, self.stores_distance) = (Some(args.next()?), stores_distance);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Returns whether the next word was such an option. Each may be repeated, but not mixed with its rival.
    fn read_area_option(
        &mut self,
        args: &mut Args,
        set: Option<&SortedSet>,
        is_from_member: &mut Option<bool>,
    ) -> Result<bool> {
        let (values, is_box) = (args.unread().len() - 1, self.shape.map(|shape| shape.is_box));
        if *is_from_member != Some(false) && args.keyword("FROMMEMBER") {
            (self.center, *is_from_member) = (read_member(args, set)?, Some(true));
        } else if values >= 2 && *is_from_member != Some(true) && args.keyword("FROMLONLAT") {
            (self.center, *is_from_member) = (Point::read(args)?, Some(false));
        } else if values >= 2 && is_box != Some(true) && args.keyword("BYRADIUS") {
            self.shape = Some(Shape::read_circle(args)?);
        } else if values >= 3 && is_box != Some(false) && args.keyword("BYBOX") {
            self.shape = Some(Shape::read_box(args)?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn check(&self, form: Form, has_center: bool, typed_name: &[u8]) -> Result<()> {
        if self.destination.is_some() && self.has_details() {
            let what = if form == Form::Options { "GEOSEARCHSTORE" } else { "STORE option in GEORADIUS" };
            return Err(format!(
                "ERR {what} is not compatible with WITHDIST, WITHHASH and WITHCOORD options"
            )
            .into());
        }
        if form == Form::Options && !has_center {
            return Err(Error::quoting(
                "ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for ",
                typed_name,
                "",
            ));
        }
        if form == Form::Options && self.shape.is_none() {
            return Err(Error::quoting(
                "ERR exactly one of BYRADIUS and BYBOX can be specified for ",
                typed_name,
                "",
            ));
        }
        if self.takes_any && self.count.is_none() {
            return Err(Error::new("ERR the ANY argument requires COUNT argument"));
        }
        Ok(())
    }

    pub fn has_details(&self) -> bool {
        self.with_distance || self.with_hash || self.with_point
    }
}

/// In a missing key any member will do, as the search finds nothing anyway.
fn read_member(args: &mut Args, set: Option<&SortedSet>) -> Result<Point> {
    let found = locate(set, args.next()?).or(set.is_none().then(Point::default));
    found.ok_or(Error::new("ERR could not decode requested zset member"))
}
