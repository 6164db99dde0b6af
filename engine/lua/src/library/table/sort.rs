//! `table.sort`: a quicksort on the median of three, written as one state for each comparison.
//!
//! It compares and swaps in exactly 5.1's order. That order decides where equal items end up, and what
//! an inconsistent order function does.

use gc_arena::Collect;

use crate::{
    Context, Function, Table, Value,
    native::{Call, Error, Flow, Outcome, Result, Task},
    runtime::operators::{self, Answer},
};

pub fn sort<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (table, order) = (call.table(1)?, call.optional(2, Call::function)?);
    let unsorted = vec![(1, super::length(call.ctx, table).into())];
    let mut sorting = Sorting {
        table,
        order,
        unsorted,
        low: 0,
        high: 0,
        question: Question::Done,
        operands: [Value::Nil; 2],
        has_asked_lua: false,
    };
    sorting.take_next_range(call.ctx);
    call.start(sorting)
}

/// The comparison that is due.
#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
enum Question<'gc> {
    LastBelowFirst,
    MiddleBelowFirst,
    LastBelowMiddle,
    /// Scanning upwards, at `up`. The downward scan rests at `down`.
    ItemBelowPivot {
        up: i64,
        down: i64,
    },
    /// Scanning downwards, at `down`. The upward scan stopped at `up`, on `held`.
    PivotBelowItem {
        up: i64,
        down: i64,
        held: Value<'gc>,
    },
    Done,
}

#[derive(Collect)]
#[collect(no_drop)]
struct Sorting<'gc> {
    table: Table<'gc>,
    order: Option<Function<'gc>>,
    unsorted: Vec<(i64, i64)>,
    /// The first and last index of the range in hand.
    low: i64,
    high: i64,
    question: Question<'gc>,
    /// Swaps write these, not what the table holds by then: an order function may have changed it.
    operands: [Value<'gc>; 2],
    has_asked_lua: bool,
}

impl<'gc> Task<'gc> for Sorting<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        if std::mem::take(&mut self.has_asked_lua) {
            self.proceed(call.ctx, call.get(1).is_truthy())?;
        }
        while !matches!(self.question, Question::Done) {
            if call.should_pause() {
                return Ok(Flow::Pause);
            }
            call.ctx.charge(2);
            let answer = match self.order {
                Some(order) => Answer::Ask(Value::Function(order), self.operands),
                None => operators::less_than(call, self.operands[0], self.operands[1])?,
            };
            match answer {
                Answer::Ready(is_below) => self.proceed(call.ctx, is_below)?,
                Answer::Ask(function, arguments) => {
                    self.has_asked_lua = true;
                    return call.call(function, arguments);
                }
            }
        }
        call.give_all([])
    }
}

impl<'gc> Sorting<'gc> {
    /// Acts on the answer to the question, and sets up the next one.
    fn proceed(&mut self, ctx: Context<'gc>, is_below: bool) -> Result<'gc, ()> {
        let (table, low, high, [left, right]) = (self.table, self.low, self.high, self.operands);
        let (middle, item) = ((low + high) / 2, |index: i64| table.get(ctx, index));
        match self.question {
            Question::LastBelowFirst => {
                if is_below {
                    self.store(ctx, [(low, left), (high, right)])?;
                }
                if high - low == 1 {
                    self.take_next_range(ctx);
                } else {
                    self.ask(Question::MiddleBelowFirst, item(middle), item(low));
                }
            }
            Question::MiddleBelowFirst if is_below => {
                self.store(ctx, [(middle, right), (low, left)])?;
                self.begin_partition(ctx, middle)?;
            }
            Question::MiddleBelowFirst => self.ask(Question::LastBelowMiddle, item(high), left),
            Question::LastBelowMiddle => {
                if is_below {
                    self.store(ctx, [(middle, left), (high, right)])?;
                }
                self.begin_partition(ctx, middle)?;
            }
            Question::ItemBelowPivot { up, .. } if is_below && up > high => return Err(invalid_order()),
            Question::ItemBelowPivot { up, down } if is_below => self.scan_up(ctx, up, down, right),
            Question::ItemBelowPivot { up, down } => self.scan_down(ctx, up, down, right, left),
            Question::PivotBelowItem { down, .. } if is_below && down < low => return Err(invalid_order()),
            Question::PivotBelowItem { up, down, held } if is_below => {
                self.scan_down(ctx, up, down, left, held)
            }
            Question::PivotBelowItem { up, down, .. } if down < up => self.end_partition(ctx, up)?,
            Question::PivotBelowItem { up, down, held } => {
                self.store(ctx, [(up, right), (down, held)])?;
                self.scan_up(ctx, up, down, left);
            }
            Question::Done => {}
        }
        Ok(())
    }

    fn ask(&mut self, question: Question<'gc>, left: Value<'gc>, right: Value<'gc>) {
        (self.question, self.operands) = (question, [left, right]);
    }

    fn store(&self, ctx: Context<'gc>, items: [(i64, Value<'gc>); 2]) -> Result<'gc, ()> {
        Ok(items.into_iter().try_for_each(|(index, item)| self.table.set(ctx, index, item))?)
    }

    fn take_next_range(&mut self, ctx: Context<'gc>) {
        self.question = Question::Done;
        while let Some((low, high)) = self.unsorted.pop() {
            if low < high {
                (self.low, self.high) = (low, high);
                return self.ask(
                    Question::LastBelowFirst,
                    self.table.get(ctx, high),
                    self.table.get(ctx, low),
                );
            }
        }
    }

    /// The ends and the middle are in order. The middle is the pivot, and waits next to the end.
    fn begin_partition(&mut self, ctx: Context<'gc>, middle: i64) -> Result<'gc, ()> {
        if self.high - self.low == 2 {
            self.take_next_range(ctx);
            return Ok(());
        }
        let (pivot, parking) = (self.table.get(ctx, middle), self.high - 1);
        self.store(ctx, [(middle, self.table.get(ctx, parking)), (parking, pivot)])?;
        self.scan_up(ctx, self.low, parking, pivot);
        Ok(())
    }

    fn scan_up(&mut self, ctx: Context<'gc>, up: i64, down: i64, pivot: Value<'gc>) {
        self.ask(Question::ItemBelowPivot { up: up + 1, down }, self.table.get(ctx, up + 1), pivot);
    }

    fn scan_down(&mut self, ctx: Context<'gc>, up: i64, down: i64, pivot: Value<'gc>, held: Value<'gc>) {
        self.ask(Question::PivotBelowItem { up, down: down - 1, held }, pivot, self.table.get(ctx, down - 1));
    }

    /// Puts the pivot in its place. The smaller side is sorted first, which keeps `unsorted` short.
    fn end_partition(&mut self, ctx: Context<'gc>, place: i64) -> Result<'gc, ()> {
        let parking = self.high - 1;
        self.store(ctx, [(parking, self.table.get(ctx, place)), (place, self.table.get(ctx, parking))])?;
        let (below, above) = ((self.low, place - 1), (place + 1, self.high));
        self.unsorted.extend(if place - self.low < self.high - place {
            [above, below]
        } else {
            [below, above]
        });
        self.take_next_range(ctx);
        Ok(())
    }
}

fn invalid_order<'gc>() -> Error<'gc> {
    Error::message("invalid order function for sorting")
}
