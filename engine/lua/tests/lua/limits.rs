//! Sources and runs that are too big for a transcript, or that would exhaust a real server.

use resplay_lua::Status;

use crate::{OUT_OF_MEMORY, evaluate, on_a_small_stack, start, values, vm};

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (1..=count).map(piece).collect()
}

fn syntax_error(source: &str) -> Option<String> {
    vm().enter(|ctx| ctx.compile(source.as_bytes(), b"@test").err())
        .map(|message| String::from_utf8(message).unwrap())
}

#[test]
fn long_chains_take_no_stack() {
    on_a_small_stack(|| {
        for (link, expected) in [("+a", "100001"), (" and a", "1")] {
            assert_eq!(
                evaluate(&mut vm(), &format!("local a = 1 return a{}", link.repeat(100_000))),
                expected
            );
        }
        let fields = format!("local t = {{}} t.t = t return t == t{}", ".t".repeat(20_000));
        assert_eq!(evaluate(&mut vm(), &fields), "true");
    });
}

#[test]
fn every_kind_of_nesting_ends_in_an_error_before_the_stack_does() {
    on_a_small_stack(|| {
        let openers = ["(", "{", "{x=", "- ", "1^", "t[", "f(", "f{", "function() return "];
        let expressions = openers.map(|opener| format!("return {}", opener.repeat(1000)));
        let openers =
            ["do ", "if x then ", "while x do ", "repeat ", "local function f() ", "function t.f() "];
        for source in expressions.into_iter().chain(openers.map(|opener| opener.repeat(1000))) {
            let message = syntax_error(&source).unwrap();
            assert!(
                message.contains("too many syntax levels") || message.contains("too complex"),
                "{message}"
            );
        }
    });
}

#[test]
fn a_long_chain_of_objects_is_collected_without_recursion() {
    on_a_small_stack(|| {
        let source = "local t for i = 1, 5e4 do local u = t t = {function() return u end} end return #t";
        assert_eq!(evaluate(&mut vm(), source), "1");
    });
}

#[test]
fn jumps_reach_across_long_functions() {
    let source = format!(
        "local n = tonumber('0')
        for i = 1, 3 do
            local j = 0
            while j < 2 do
                j = j + 1
                if i == 2 then break end
                repeat {} until true
            end
        end
        return n",
        "n = n + 1 ".repeat(15_000)
    );
    assert_eq!(evaluate(&mut vm(), &source), "60000");
}

#[test]
fn a_function_may_have_more_constants_than_piccolo_can_index() {
    let items = repeated(70_000, |item| format!("{item},"));
    let source = format!(
        "local t, sum = {{{items}}}, 0
        for _, item in ipairs(t) do sum = sum + item end
        return sum, select('#', unpack(t, 1, 3)), pcall(nil)"
    );
    assert_eq!(evaluate(&mut vm(), &source), "2450035000 3 false attempt to call a nil value");
}

#[test]
fn a_function_may_have_more_inner_functions_than_piccolo_can_index() {
    let body = repeated(400, |n| {
        format!("do local own = {n} t[{n}] = function() own = own + step return own end end ")
    });
    let source = format!(
        "local step = 10
        local function make() local t = {{}} {body} return t end
        local t = make()
        return t[1](), t[1](), t[400]()"
    );
    assert_eq!(evaluate(&mut vm(), &source), "11 21 410");
}

#[test]
fn oversized_chunks_are_refused() {
    assert_eq!(
        syntax_error(&" ".repeat((32 << 20) + 1)).unwrap(),
        "test:1: chunk has more than 33554432 bytes"
    );
    let message = syntax_error(&format!("local a = 1 return a{}", "+a".repeat(1_000_000)));
    assert_eq!(message.unwrap(), "test:1: chunk has more than 1000000 instructions");
}

#[test]
fn running_out_of_memory_ends_the_run_and_spares_the_next() {
    let mut vm = vm();
    let megabyte = "local s = 'x' for i = 1, 20 do s = s .. s end";
    for greedy in [
        "local s = 'x' while true do pcall(function() s = s .. s end) end".to_owned(),
        format!("{megabyte} local t = {{}} while true do t[#t + 1] = s .. #t end"),
        "local function f(...) f(1, ...) end f()".to_owned(),
    ] {
        start(&mut vm, &greedy);
        assert_eq!(vm.run(u64::MAX), Status::Failed(None), "{greedy}");
        assert_eq!(values(&mut vm), OUT_OF_MEMORY);
    }
    let mostly_garbage = format!("{megabyte} local kept for i = 1, 300 do kept = s .. 'y' end return #kept");
    assert_eq!(evaluate(&mut vm, &mostly_garbage), "1048577");
}
