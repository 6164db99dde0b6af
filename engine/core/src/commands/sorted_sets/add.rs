//! Adding members to a sorted set, and changing their scores.

use crate::commands::prelude::*;
use crate::value::SortedSet;

pub const COMMANDS: &[Command] = &[
    Command::new("zadd", -4, "write denyoom fast", |ctx, args| zadd(ctx, args, Options::empty())).key().help(
        "key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]",
        "Adds members to a sorted set or gives them new scores, and counts the new members.",
    ),
    Command::new("zincrby", 4, "write denyoom fast", |ctx, args| zadd(ctx, args, Options::INCR))
        .key()
        .help("key increment member", "Adds a number to a member's score, which starts at 0."),
];

bitflags::bitflags! {
    /// Named as the user types them.
    #[derive(Clone, Copy)]
    pub struct Options: u8 {
        const NX = 1;
        const XX = 1 << 1;
        const GT = 1 << 2;
        const LT = 1 << 3;
        const CH = 1 << 4;
        const INCR = 1 << 5;
    }
}

impl Options {
    /// Reads any number of these options, in any order.
    pub fn read_among(self, args: &mut Args) -> Self {
        std::iter::from_fn(|| {
            self.iter_names().find(|(name, _)| args.keyword(name)).map(|(_, option)| option)
        })
        .collect()
    }

    fn check(self, pairs: usize) -> Result<()> {
        let complaint = if pairs == 0 {
            return Err(Error::SYNTAX);
        } else if self.contains(Self::NX | Self::XX) {
            "ERR XX and NX options at the same time are not compatible"
        } else if self.intersection(Self::NX | Self::GT | Self::LT).bits().count_ones() > 1 {
            "ERR GT, LT, and/or NX options at the same time are not compatible"
        } else if self.contains(Self::INCR) && pairs > 1 {
            "ERR INCR option supports a single increment-element pair"
        } else {
            return Ok(());
        };
        Err(Error::new(complaint))
    }

    /// The score that a member gets, unless an option rules it out.
    fn new_score(self, old: Option<f64>, given: f64) -> Result<Option<f64>> {
        let Some(old) = old else { return Ok((!self.contains(Self::XX)).then_some(given)) };
        if self.contains(Self::NX) {
            return Ok(None);
        }
        let new = if self.contains(Self::INCR) { old + given } else { given };
        if new.is_nan() {
            return Err(Error::new("ERR resulting score is not a number (NaN)"));
        }
        let is_refused = (self.contains(Self::GT) && new <= old) || (self.contains(Self::LT) && new >= old);
        Ok((!is_refused).then_some(new))
    }
}

fn zadd(ctx: &mut Context, mut args: Args, implied: Options) -> Result<Reply> {
    let key = args.next()?;
    let options = implied | Options::all().read_among(&mut args);
    if !args.unread().len().is_multiple_of(2) {
        return Err(Error::SYNTAX);
    }
    options.check(args.unread().len() / 2)?;
    let mut members = Vec::new();
    while !args.is_empty() {
        members.push((args.float()?, args.next()?));
    }
    add(ctx, key, options, &members)
}

pub fn add(ctx: &mut Context, key: &Bytes, options: Options, members: &[(f64, &Bytes)]) -> Result<Reply> {
    ctx.upsert(key, |set: &mut SortedSet, edit| {
        set.make_room(members.len(), edit.config);
        let (old_len, mut changed, mut score) = (set.len(), 0, None);
        for &(given, member) in members {
            let old = set.score(member);
            score = options.new_score(old, given)?;
            if let Some(new) = score.filter(|_| score != old) {
                set.insert(member, new, edit.config);
                changed += 1;
            }
        }
        if options.contains(Options::INCR) {
            edit.changed("zincr", changed);
            return Ok(score.into());
        }
        edit.changed("zadd", changed);
        Ok(if options.contains(Options::CH) { changed } else { set.len() - old_len }.into())
    })
}
