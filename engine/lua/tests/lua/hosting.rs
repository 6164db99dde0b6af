//! Starting runs, answering their calls and stopping them.

use resplay_lua::{Location, Status, Table, Value};

use crate::{evaluate, start, values, vm};

fn failed_on_line(line: i32) -> Status {
    Status::Failed(Some(Location { source: b"@test".to_vec(), line }))
}

#[test]
fn a_host_call_waits_for_its_answer() {
    let mut vm = vm();
    start(&mut vm, "local a, b = ask('x', 2) return b, a");
    assert_eq!(vm.run(1000), Status::HostCall(7));
    assert_eq!(vm.run(1000), Status::HostCall(7));
    assert_eq!(values(&mut vm), "x 2");
    vm.enter(|ctx| ctx.answer(&[Value::Boolean(true), Value::Number(0.5)]));
    assert_eq!(vm.run(1000), Status::Finished);
    assert_eq!(values(&mut vm), "0.5 true");
}

#[test]
fn a_host_call_comes_out_of_coroutines_and_metamethods() {
    let mut vm = vm();
    start(&mut vm, "return coroutine.wrap(function() return setmetatable({}, {__index = ask}).key end)()");
    assert_eq!(vm.run(1000), Status::HostCall(7));
    vm.enter(|ctx| ctx.answer(&ctx.values()[1..]));
    assert_eq!(vm.run(1000), Status::Finished);
    assert_eq!(values(&mut vm), "key");
}

#[test]
fn the_host_raises_with_or_without_a_position() {
    let mut vm = vm();
    start(&mut vm, "local _, first = pcall(function() ask() end)\nreturn ask(first)");
    vm.run(1000);
    vm.enter(|ctx| ctx.raise_message("no"));
    vm.run(1000);
    assert_eq!(values(&mut vm), "test:1: no");
    vm.enter(|ctx| ctx.raise(Value::Number(5.0)));
    assert_eq!(vm.run(1000), failed_on_line(2));
    assert_eq!(values(&mut vm), "5");
}

#[test]
fn a_kept_function_outlives_its_run_with_its_upvalues() {
    let mut vm = vm();
    start(&mut vm, "local total = 1 ask(function(n) total = total + n return total end)");
    vm.run(1000);
    let handle = vm.enter(|ctx| match ctx.values()[0] {
        Value::Function(function) => ctx.keep(function),
        other => panic!("{other:?}"),
    });
    vm.stop();
    evaluate(&mut vm, "for i = 1, 2e4 do local garbage = {i} end");
    for expected in ["11", "21"] {
        vm.enter(|ctx| ctx.start(ctx.fetch(&handle), &[Value::Number(10.0)]));
        assert_eq!(vm.run(1000), Status::Finished);
        assert_eq!(values(&mut vm), expected);
    }
}

#[test]
fn compiled_code_follows_a_switch_of_globals() {
    let mut vm = vm();
    let handle = vm.enter(|ctx| {
        let few = Table::from_fields(ctx, [("only", Value::Number(1.0))]);
        ctx.seal(few);
        ctx.use_globals(few);
        ctx.keep(ctx.compile(b"return _VERSION", b"@test").unwrap())
    });
    assert_eq!(evaluate(&mut vm, "return only"), "1");
    for expected in ["test:1: no global _VERSION", "Lua 5.1"] {
        vm.enter(|ctx| ctx.start(ctx.fetch(&handle), &[]));
        vm.run(1000);
        assert_eq!(values(&mut vm), expected);
        vm.enter(|ctx| ctx.use_globals(ctx.globals()));
    }
}

#[test]
fn a_global_can_be_replaced_and_removed() {
    let mut vm = vm();
    for (value, expected) in
        [(Some(1), "1 1"), (Some(2), "2 2"), (None, "test:1: no global x"), (Some(3), "3 3")]
    {
        vm.enter(|ctx| ctx.set_global("x", value));
        assert_eq!(evaluate(&mut vm, "return x, _G.x"), expected);
    }
}

#[test]
fn stopping_passes_through_pcall_and_kills_the_coroutines_under_way() {
    let mut vm = vm();
    start(
        &mut vm,
        "local outer
        ask(function() return coroutine.status(outer), coroutine.running() end)
        outer = coroutine.create(function()
            while true do pcall(coroutine.wrap(function() while true do end end)) end
        end)
        coroutine.resume(outer)",
    );
    vm.run(1000);
    let report = vm.enter(|ctx| {
        let Value::Function(function) = ctx.values()[0] else { panic!("not a function") };
        ctx.answer(&[]);
        ctx.keep(function)
    });
    assert_eq!(vm.run(100_000), Status::OutOfFuel);
    vm.stop();
    vm.enter(|ctx| ctx.start(ctx.fetch(&report), &[]));
    assert_eq!(vm.run(1000), Status::Finished);
    assert_eq!(values(&mut vm), "dead nil");
}

#[test]
fn the_carryover_moves_to_another_vm() {
    let (mut first, mut second) = (vm(), vm());
    evaluate(&mut first, "collectgarbage('setpause', 123)");
    let carryover = first.enter(|ctx| ctx.carryover().clone());
    second.enter(|ctx| *ctx.carryover() = carryover);
    assert_eq!(evaluate(&mut second, "return collectgarbage('setpause', 1)"), "123");
}
