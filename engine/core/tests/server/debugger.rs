//! The script debugger: where it stops, what it shows there, and that the server stays as it was.

use resplay_core::debugger::{DebugMove, DebugMove::*, DebugPhase, DebugView, Debugger};
use resplay_core::{Bytes, Event, Options};

use crate::{ANN, Bench};

const ORDER: &str = "\
local total, prices = 0, {tea = 3, 10}
local function add(amount)
  total = total + amount
  return total
end
for i = 1, 2 do
  redis.call('SET', KEYS[1], add(i))
end

return total";

struct Session(Debugger);

impl Session {
    fn on(bench: &Bench, command: &[&str]) -> Self {
        let command: Vec<Bytes> = command.iter().map(|&word| word.into()).collect();
        Self(bench.server.debug(Some(ANN), &command).unwrap())
    }

    fn of(source: &str) -> Self {
        Self::on(&Bench::start(), &["EVAL", source, "1", "k"])
    }

    fn make(&mut self, wish: DebugMove) -> DebugView {
        self.0.make(wish);
        while self.0.run(100_000) {}
        self.0.view(0, &[])
    }

    /// The line of each stop, and 0 for the end.
    fn lines(&mut self, wishes: &[DebugMove]) -> Vec<u32> {
        wishes.iter().map(|&wish| self.make(wish).stack.first().map_or(0, |frame| frame.line)).collect()
    }

    fn stop_at(source: &str, line: u32) -> Self {
        let mut session = Self::of(source);
        session.0.set_breakpoints(vec![line]);
        assert_eq!(session.lines(&[Continue]), [line]);
        session
    }

    fn variables(&mut self, frame: usize, opened: &[&str]) -> Vec<String> {
        let opened: Vec<String> = opened.iter().map(|&path| path.into()).collect();
        let rows = self.0.view(frame, &opened).variables.into_iter().filter(|row| row.kind != "global");
        rows.map(|row| format!("{} {} = {}", row.kind, row.name, row.value)).collect()
    }
}

#[test]
fn steps_go_into_over_out_and_back() {
    assert_eq!(Session::of(ORDER).lines(&[Into; 13]), [1, 2, 6, 7, 3, 4, 6, 7, 3, 4, 6, 10, 0]);
    assert_eq!(
        Session::of(ORDER).lines(&[Into, Over, Over, Over, Over, Over, Over, Over]),
        [1, 2, 6, 7, 6, 7, 6, 10]
    );
    assert_eq!(
        Session::stop_at(ORDER, 4).lines(&[Out, Back, Back, Over, Out, Out, Out]),
        [6, 4, 3, 4, 6, 4, 6]
    );
    assert_eq!(Session::of(ORDER).lines(&[Continue, Back, Into, Into]), [0, 10, 0, 0]);
    assert_eq!(Session::of(ORDER).lines(&[Into, Back]), [1, 1]);
}

#[test]
fn every_round_of_a_loop_and_every_condition_is_a_step() {
    let source = "local n = 0\nwhile n < 2 do n = n + 1 end\nrepeat\nn = n - 1\nuntil n == 0\n\
                  if n > 0 then\nelseif n == 0 then\nn = 1\nend";
    assert_eq!(Session::of(source).lines(&[Into; 12]), [1, 2, 2, 2, 4, 5, 4, 5, 6, 7, 8, 0]);
}

#[test]
fn a_breakpoint_on_an_empty_line_stops_at_the_next_statement() {
    let mut session = Session::of(ORDER);
    session.0.set_breakpoints(vec![3, 9, 99]);
    assert_eq!(session.lines(&[Continue; 4]), [3, 3, 10, 0]);
}

#[test]
fn each_frame_shows_its_variables_as_they_are_now() {
    let mut session = Session::stop_at(ORDER, 4);
    let stack: Vec<_> = session.0.view(0, &[]).stack.into_iter().map(|it| (it.name, it.line)).collect();
    assert_eq!(stack, [(Some("add".into()), 4), (None, 7)]);
    assert_eq!(session.variables(0, &[]), ["local amount = 1", "upvalue total = 1"]);
    assert_eq!(
        session.variables(1, &["local prices"]),
        [
            "local total = 1",
            "local prices = {10, tea = 3}",
            "field [1] = 10",
            "field tea = 3",
            "local add = function",
            "local i = 1"
        ]
    );
}

#[test]
fn a_table_may_be_large_or_hold_itself_and_a_look_calls_no_metamethod() {
    let source = "local t = setmetatable({}, {__index = error, __tostring = error}) t.me = t\n\
                  local big = {} for i = 1, 1000 do big[i] = i end\nreturn 1";
    let mut session = Session::stop_at(source, 3);
    assert_eq!(
        session.variables(0, &["local t", "local t me"]).iter().filter(|row| row.contains("me = ")).count(),
        3
    );
    let rows = session.variables(0, &["local big"]);
    assert_eq!((rows.len(), &rows[102][..4]), (103, "more"));
}

#[test]
fn frames_that_are_gone_or_not_traced_are_not_shown() {
    for call in ["return pcall(f)", "return loadstring('local g = ... g()')(f)", "coroutine.wrap(f)()"] {
        let source = format!("local function f()\nlocal x\nend\nlocal function g(a, b, c) {call} end\ng()");
        let view = Session::stop_at(&source, 2).0.view(0, &[]);
        let lines: Vec<_> = view.stack.iter().map(|frame| frame.line).collect();
        assert_eq!(lines, if call.starts_with("return") { &[2, 5][..] } else { &[2] }, "{call}");
    }
}

#[test]
fn stepping_over_a_resume_skips_the_coroutine_and_over_a_yield_leaves_it() {
    let source = "local co = coroutine.wrap(function()\ncoroutine.yield()\nlocal a\nend)\nco()\nco()\nreturn";
    assert_eq!(Session::of(source).lines(&[Into, Over, Over, Over]), [1, 5, 6, 7]);
    assert_eq!(Session::of(source).lines(&[Into, Into, Into, Over, Into]), [1, 5, 2, 6, 3]);
}

#[test]
fn calls_show_their_effects_on_a_copy() {
    let mut bench = Bench::start();
    bench.call(ANN, "SELECT 3");
    bench.call(ANN, "MSET n 5 old 1");
    let source = "redis.call('INCR', 'n')\nredis.call('RENAME', 'old', 'new')\nreturn redis.call('GET', 'n')";
    let view = Session::on(&bench, &["EVAL", source, "0"]).make(Continue);
    let changes = |call: usize| {
        let changes = view.calls[call].changes.iter();
        changes.map(|it| format!("{:?} {}", it.effect, it.key.as_ref().unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(view.calls.iter().map(|call| call.line).collect::<Vec<_>>(), [3, 2, 1]);
    assert_eq!(
        [changes(0), changes(1), changes(2)],
        [&[][..], &["Removed old", "Created new"], &["Changed n"]]
    );
    assert!(format!("{:?}", view.calls[2].changes[0].after).contains("text: \"6\""));
    assert_eq!(view.reply.unwrap().text, "\"6\"");
    assert_eq!(bench.call(ANN, "MGET n old"), "*2 $1 5 $1 1");
}

#[test]
fn the_lines_add_up_to_what_an_ordinary_run_uses() {
    let mut bench = Bench::start();
    bench.send(ANN, &format!("EVAL {ORDER:?} 1 k"));
    bench.run(u64::MAX);
    let ordinary = bench.events().into_iter().find_map(|event| match event {
        Event::ScriptEnded { instructions, .. } => Some(instructions as f64),
        _ => None,
    });
    let mut stepped = Session::of(ORDER);
    stepped.lines(&[Into; 13]);
    for view in [Session::of(ORDER).make(Continue), stepped.make(Into)] {
        let by_line = &view.instructions_by_line;
        assert_eq!([view.instructions, by_line.iter().sum()].map(Some), [ordinary; 2]);
        assert!(by_line[7] > by_line[3] + by_line[4] + by_line[6], "the commands are billed to their line");
    }
}

#[test]
fn a_step_back_from_an_error_shows_what_caused_it() {
    let mut session = Session::of("local t = {}\nlocal x = t.a\nreturn x.b");
    assert_eq!(session.make(Continue).failed_line, Some(3));
    assert_eq!(session.lines(&[Back]), [3]);
    assert_eq!(session.variables(0, &[]), ["local t = {}", "local x = nil"]);
    assert!(Session::of("return +").make(Into).reply.unwrap().is_error);
}

#[test]
fn an_endless_script_stops_at_the_budget_and_ends_at_the_ceiling() {
    let mut bench = Bench::new(Options { script_ceiling: Some(4), ..Options::default() });
    bench.call(ANN, "CONFIG SET lua-time-limit 2");
    for (start, end) in [("", DebugPhase::Ended), ("redis.call('SET', 'k', 1)", DebugPhase::Stuck)] {
        let mut session = Session::on(&bench, &["EVAL", &format!("{start} while true do end"), "0"]);
        let view = session.make(Continue);
        assert_eq!((view.phase, view.is_over_budget), (DebugPhase::Stopped, true));
        assert_eq!(session.make(Back).steps, view.steps - 1.0);
        session.make(Continue);
        assert_eq!(session.make(Continue).phase, end);
        assert_eq!(session.make(Back).phase, DebugPhase::Stopped);
    }
}

#[test]
fn a_function_is_stepped_through_without_its_librarys_top_level() {
    let mut bench = Bench::start();
    let source =
        "#!lua name=l\nlocal step = 2\nredis.register_function('f', function(keys)\nreturn step\nend)";
    bench.call(ANN, &format!("FUNCTION LOAD {source:?}"));
    let mut session = Session::on(&bench, &["FCALL", "f", "1", "k"]);
    assert_eq!(session.lines(&[Into]), [4]);
    assert_eq!(session.variables(0, &[]), ["local keys = {\"k\"}", "upvalue step = 2"]);
    assert_eq!(session.make(Over).reply.unwrap().text, "(integer) 2");
}

#[test]
fn a_function_at_the_compilers_limits_is_traced_too() {
    let locals: String = (0..199).map(|n| format!("local a{n} = {n} ")).collect();
    for children in [255, 256, 257] {
        let source =
            format!("{locals} local f {}\nreturn f()", "f = function() return a198 end ".repeat(children));
        let mut session = Session::stop_at(&source, 2);
        assert_eq!(session.variables(0, &[])[198], "local a198 = 198");
        assert_eq!(session.make(Continue).reply.unwrap().text, "(integer) 198");
    }
}
