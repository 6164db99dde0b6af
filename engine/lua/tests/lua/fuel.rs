//! A run is the same however it is sliced, and whatever ran before it.

use resplay_lua::{Status, Vm};

use crate::{evaluate, start, values, vm};

const BUSY_SCRIPT: &str = "
    local keyed, text = {}, ''
    local numbers = coroutine.wrap(function() for i = 1, 1e9 do coroutine.yield(i) end end)
    for i = 1, 600 do
        keyed[{}], keyed[function() return i end], keyed['k' .. i] = i, i, numbers()
        text = text .. select(2, pcall(function() return keyed.missing.field end))
        if i % 100 == 0 then ask(tostring({}), tostring(keyed), next(keyed)) end
    end
    return loadstring('return ...')(#text), tostring(pairs), tostring(_G), collectgarbage('count')";

/// The fuel used and the values at each host call, and at the end.
fn history(vm: &mut Vm, slice: u64) -> Vec<(u64, String)> {
    let mut history = Vec::new();
    start(vm, BUSY_SCRIPT);
    loop {
        let status = vm.run(slice);
        if status != Status::OutOfFuel {
            history.push((vm.fuel_used(), values(vm)));
        }
        match status {
            Status::OutOfFuel => {}
            Status::HostCall(_) => vm.enter(|ctx| ctx.answer(&[])),
            Status::Finished => return history,
            Status::Failed(_) => panic!("{history:?}"),
        }
    }
}

#[test]
fn slices_and_warmth_change_neither_fuel_nor_results() {
    let expected = history(&mut vm(), u64::MAX);
    assert_eq!(expected.len(), 7);
    let mut warm = vm();
    evaluate(&mut warm, "return tostring(_G), tostring({}), tostring(next), tostring(pairs({}))");
    for slice in [1, 97, 5000, u64::MAX] {
        assert_eq!(history(&mut warm, slice), expected, "in slices of {slice}");
    }
}

#[test]
fn a_limit_is_met_at_the_same_fuel_in_any_slices() {
    const LIMIT: u64 = 50_000;
    let stops = [1, 64, 1234, LIMIT].map(|slice| {
        let mut vm = vm();
        start(&mut vm, "local t = {} while true do t[#t + 1] = 'item ' .. #t end");
        while let Some(left @ 1..) = LIMIT.checked_sub(vm.fuel_used()) {
            vm.run(slice.min(left));
        }
        vm.fuel_used()
    });
    assert_eq!(stops, [stops[0]; 4]);
}

#[test]
fn work_on_long_strings_is_paid_for() {
    let mut vm = vm();
    let mut cost = |statement: &str| {
        let setup = "local a = '0' for i = 1, 16 do a = a .. a end local b, t = a .. '', {x = 1} ";
        evaluate(&mut vm, &format!("{setup} {statement}"));
        vm.fuel_used()
    };
    let base = cost("");
    for expression in
        ["a == b", "a < b", "a <= b", "t[a]", "a + 1", "a .. 1", "rawequal(a, b)", "loadstring(a)"]
    {
        assert!(cost(&format!("local _ = {expression}")) > base + 2000, "{expression}");
    }
}
